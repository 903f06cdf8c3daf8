package source

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestARepositoryIsTheSameByEveryAddress(t *testing.T) {
	for _, url := range []string{
		"https://example.com/team/repo", "https://bot:word@Example.com:8443/Team/repo.git/", " git@example.com:team/repo.git",
		"git@example.com/team/repo", "ssh://git@example.com:2222/team/repo.git",
	} {
		assert.Equal(t, "example.com/team/repo", identity(url), url)
	}
	assert.Equal(t, "example.com/team/repo-2", identity("https://example.com/team/repo-2"))
}

func TestARevisionBecomesACommitOrNothing(t *testing.T) {
	known := readRefs("aaaaaaa refs/tags/v1.0.0\nbbbbbbb refs/tags/v1.0.0^{}\nccccccc refs/tags/v2.0.0\nddddddd refs/heads/1.x\n")
	for revision, want := range map[string]string{
		"v1.0.0": "bbbbbbb", "1.x": "bbbbbbb", "*": "ccccccc", "refs/heads/1.x": "ddddddd", "3.x": "", "--help": "",
		// These could be versions too.
		"12345678": "12345678", "01234567": "01234567",
	} {
		assert.Equal(t, want, known.resolve(revision), revision)
	}
}
