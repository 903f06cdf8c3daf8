package input_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/internal/yamlfile/input"
)

// layOut makes empty files, and links that are written as "name>target".
func layOut(t *testing.T, layout string) {
	t.Chdir(t.TempDir())
	for item := range strings.FieldsSeq(layout) {
		name, target, isLink := strings.Cut(item, ">")
		require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o755))
		if isLink {
			require.NoError(t, os.Symlink(target, name))
		} else {
			require.NoError(t, os.WriteFile(name, nil, 0o644))
		}
	}
}

func TestWalk(t *testing.T) {
	for name, c := range map[string]struct{ layout, paths, files, notes string }{
		"a link is followed":    {"r/z s/a s/d/b r/link>../s", "r", "r/z r/link/a r/link/d/b", ""},
		"the path is a link":    {"s/a r>s", "r", "r/a", ""},
		"two links to a folder": {"s/a r/one>../s r/two>../s", "r", "r/one/a", ""},
		"a link into a link":    {"s/a s/d/b r/one>../s/d r/two>../s", "r", "r/one/b r/two/a", ""},
		"its own name wins":     {"r/v2/a r/current>v2", "r", "r/v2/a", ""},
		"a named path wins":     {"s/a r/link>../s", "r s", "s/a", ""},
		"a named link":          {"v2/a current>v2", "current/ v2", "v2/a", ""},
		"a named link wins":     {"s/a r/link>../s named>s", "r named", "named/a", ""},
		"a loop":                {"r/d/a r/d/back>.. r/self>.", "r", "r/d/a", ""},
		"a loop of two folders": {"r/a s/b r/to>../s s/back>../r", "r", "r/a r/to/b", ""},
		"links to a file stay":  {"r/a r/b>a", "r", "r/a r/b", ""},
		"skipped by name":       {"s/a r/.git/b r/vendor/c r/.link>../s r/d/vendor>../../s", "r", "", ""},
		"a mounted ConfigMap": {
			"r/..2026_01/a r/..2026_01/d/b r/..data>..2026_01 r/a>..data/a r/d>..data/d", "r", "r/a r/d/b", "",
		},
		"a link to above": {"r/a other r/up>..", "r", "r/a", "skipped r/up: the link leads to a folder above itself"},
		"broken links": {
			"r/a.yaml>absent r/gone>absent r/self>self r/.lock>absent", "r", "r/a.yaml",
			"skipped r/gone: the link is broken\nskipped r/self: the link is broken",
		},
	} {
		t.Run(name, func(t *testing.T) {
			layOut(t, c.layout)
			paths := strings.Fields(c.paths)
			folders := input.Walk(paths, "vendor")
			var files, notes []string
			for _, path := range paths {
				assert.Empty(t, folders[path].Errs)
				notes = append(notes, folders[path].Notes...)
				for _, file := range folders[path].Files {
					files = append(files, filepath.ToSlash(file.Name))
				}
			}
			assert.Equal(t, c.files, strings.Join(files, " "))
			assert.Equal(t, c.notes, strings.Join(notes, "\n"))
		})
	}
}

func TestRealPathFromAFolderThatWasEnteredByALink(t *testing.T) {
	layOut(t, "deep/here/a deep/b link>deep/here")
	want := input.RealPath("deep/b")
	t.Chdir("link")
	assert.Equal(t, want, input.RealPath("../b"))
}
