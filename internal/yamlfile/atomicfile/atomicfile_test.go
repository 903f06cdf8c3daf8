package atomicfile_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/internal/yamlfile/atomicfile"
)

func assertFile(t *testing.T, name, content string, mode fs.FileMode) {
	t.Helper()
	got, err := os.ReadFile(name)
	require.NoError(t, err)
	assert.Equal(t, content, string(got))
	info, err := os.Lstat(name)
	require.NoError(t, err)
	assert.Equal(t, mode, info.Mode())
}

func file(name, old, content string) atomicfile.File {
	return atomicfile.File{Name: name, Old: []byte(old), Content: []byte(content)}
}

// assertTree checks all that is under the working folder. A folder has the content "/".
func assertTree(t *testing.T, want map[string]string) {
	t.Helper()
	got := map[string]string{}
	require.NoError(t, filepath.WalkDir(".", func(name string, entry fs.DirEntry, err error) error {
		content := []byte("/")
		if err == nil && !entry.IsDir() {
			content, err = os.ReadFile(name)
		}
		got[filepath.ToSlash(name)] = string(content)
		return err
	}))
	delete(got, ".")
	assert.Equal(t, want, got)
}

func TestWriteCreatesOnlyTheFilesAndTheirFolders(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, atomicfile.Write(file("a", "", "new"), file("b/c/d", "", "deep")))
	assertTree(t, map[string]string{"a": "new", "b": "/", "b/c": "/", "b/c/d": "deep"})
}

func TestWriteKeepsALinkAndTheMode(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("target", []byte("longer"), 0o600))
	require.NoError(t, os.Symlink("target", "link"))

	require.NoError(t, atomicfile.Write(file("link", "longer", "new"), file("target", "longer", "new")))
	assertFile(t, "target", "new", 0o600)
	target, err := os.Readlink("link")
	require.NoError(t, err)
	assert.Equal(t, "target", target)
}

func TestWriteReplacesNothingButAFile(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.Mkdir("folder", 0o755))
	require.NoError(t, os.Symlink("nowhere", "link"))
	for _, name := range []string{"folder", "link"} {
		require.EqualError(t, atomicfile.Write(file(name, "", "new")), "write "+name+": not a regular file; nothing was written")
		_, err := atomicfile.Replacing(name, nil)
		require.EqualError(t, err, name+": not a regular file")
	}
}

func TestWriteRefusesAFileThatChanged(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("a", []byte("edit"), 0o600))
	for change, stale := range map[string]atomicfile.File{
		"edited":  file("a", "read", "new"),
		"created": file("a", "", "new"),
		"deleted": file("b", "read", "new"),
	} {
		require.ErrorIs(t, atomicfile.Write(file("first/c", "", "new"), stale), atomicfile.ErrChanged, change)
		assertTree(t, map[string]string{"a": "edit"})
	}
}

func TestAnEditInTheMiddleOfAWriteIsKept(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"a", "z"} {
		require.NoError(t, os.WriteFile(name, []byte("old"), 0o600))
	}
	atomicfile.BeforeRename(t, func() { require.NoError(t, os.WriteFile("z", []byte("edit"), 0o600)) })

	err := atomicfile.Write(file("a", "old", "new"), file("b/c", "", "new"), file("z", "old", "new"))
	require.EqualError(t, err, "write z: the file changed since it was read, so run the command again; nothing was written")
	assertTree(t, map[string]string{"a": "old", "z": "edit"})
	assertFile(t, "a", "old", 0o600)
}

func TestTakingAWriteBackKeepsAnEditMadeSince(t *testing.T) {
	for _, old := range []string{"", "old"} {
		t.Run("old="+old, func(t *testing.T) {
			t.Chdir(t.TempDir())
			if old != "" {
				require.NoError(t, os.WriteFile("a", []byte(old), 0o600))
			}
			atomicfile.BeforeRename(t, func() {
				if now, _ := os.ReadFile("a"); string(now) == "new" {
					require.NoError(t, os.WriteFile("a", []byte("edit"), 0o600))
					require.NoError(t, os.WriteFile("c", []byte("edit"), 0o600))
				}
			})

			err := atomicfile.Write(file("a", old, "new"), file("b", "", "new"), file("c", "", "new"))
			require.ErrorContains(t, err, "could not all be taken back")
			assertTree(t, map[string]string{"a": "edit", "c": "edit"})
		})
	}
}
