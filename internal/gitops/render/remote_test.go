package render

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestARemoteBaseIsToldFromAFile(t *testing.T) {
	for entry, want := range map[string][3]string{
		"https://example.com/a/b//c/d?ref=v1&timeout=9":            {"https://example.com/a/b", "c/d", "v1"},
		"https://example.com/group/sub/b.git/c?version=v1":         {"https://example.com/group/sub/b.git", "c", "v1"},
		"https://example.com/org/project/_git/b/c?ref=v1":          {"https://example.com/org/project/_git/b", "c", "v1"},
		"https://github.com/a/b/c":                                 {"https://github.com/a/b", "c", ""},
		"github.com/a/b?ref=main":                                  {"https://github.com/a/b", ".", "main"},
		"git::ssh://git@example.com:2222/a/b.git":                  {"ssh://git@example.com:2222/a/b.git", ".", ""},
		"git@example.com:a/b/c":                                    {"git@example.com:a/b", "c", ""},
		"https://github.com/a/b/releases/download/v1/install.yaml": {},
		"https://example.com/install/latest":                       {},
		"../base":                                                  {},
	} {
		got, isRemote := parseRemote(entry)
		assert.Equal(t, want, [3]string{got.RepoURL, got.Path, got.TargetRevision}, entry)
		assert.Equal(t, want[0] != "", isRemote, entry)
	}
}
