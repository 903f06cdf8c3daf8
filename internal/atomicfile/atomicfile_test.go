package atomicfile_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/internal/atomicfile"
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

func TestWriteCreatesOnlyTheFile(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, atomicfile.Write("a", []byte("new")))
	assertFile(t, "a", "new", 0o644)
	names, err := filepath.Glob("*")
	require.NoError(t, err)
	assert.Equal(t, []string{"a"}, names)
}

func TestWriteKeepsALinkAndTheMode(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("target", []byte("something longer"), 0o600))
	require.NoError(t, os.Symlink("target", "link"))

	require.NoError(t, atomicfile.Write("link", []byte("new")))
	assertFile(t, "target", "new", 0o600)
	target, err := os.Readlink("link")
	require.NoError(t, err)
	assert.Equal(t, "target", target)
}

func TestWriteNamesTheUsersFileInErrors(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.Mkdir("folder", 0o755))
	require.EqualError(t, atomicfile.Write("folder", nil), "write folder: not a regular file")

	err := atomicfile.Write("absent/a", nil)
	require.ErrorIs(t, err, fs.ErrNotExist)
	require.ErrorContains(t, err, "write absent/a: ")
	assert.NotContains(t, err.Error(), ".hookhealth-")
}

func TestReplaceRefusesAFileThatChanged(t *testing.T) {
	t.Chdir(t.TempDir())
	require.ErrorIs(t, atomicfile.Replace("a", []byte("read"), []byte("new")), atomicfile.ErrChanged)
	require.NoError(t, os.WriteFile("a", []byte("edit"), 0o600))
	require.ErrorIs(t, atomicfile.Replace("a", []byte("read"), []byte("new")), atomicfile.ErrChanged)
	assertFile(t, "a", "edit", 0o600)
	names, err := filepath.Glob("*")
	require.NoError(t, err)
	assert.Equal(t, []string{"a"}, names)

	require.NoError(t, atomicfile.Replace("a", []byte("edit"), []byte("new")))
	assertFile(t, "a", "new", 0o600)
}

func TestWriteAllTakesBackWhatItWrote(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("old", []byte("old"), 0o600))
	require.NoError(t, os.Mkdir("folder", 0o755))
	files := []atomicfile.File{{Name: "old", Content: []byte("new")}, {Name: "a/b/new", Content: []byte("new")}, {Name: "folder"}}

	require.EqualError(t, atomicfile.WriteAll(files), "write folder: not a regular file; nothing was written")
	assertFile(t, "old", "old", 0o600)
	assert.NoDirExists(t, "a")

	require.NoError(t, atomicfile.WriteAll(files[:2]))
	assertFile(t, "old", "new", 0o600)
	assertFile(t, "a/b/new", "new", 0o644)
}
