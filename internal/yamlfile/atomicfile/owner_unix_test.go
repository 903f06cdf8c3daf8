//go:build unix

package atomicfile_test

import (
	"os"
	"slices"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/internal/yamlfile/atomicfile"
)

func TestWriteKeepsTheOwner(t *testing.T) {
	uid, gid := 1234, 5678
	if os.Getuid() != 0 {
		// Anyone but root can give a file only to another of their groups.
		groups, err := os.Getgroups()
		require.NoError(t, err)
		groups = slices.DeleteFunc(groups, func(g int) bool { return g == os.Getgid() })
		if len(groups) == 0 {
			t.Skip("this user can give a file to no other user or group")
		}
		uid, gid = os.Getuid(), groups[0]
	}
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("a", []byte("old"), 0o640))
	require.NoError(t, os.Chown("a", uid, gid))

	require.NoError(t, atomicfile.Write(file("a", "old", "new")))
	assertFile(t, "a", "new", 0o640)
	var stat syscall.Stat_t
	require.NoError(t, syscall.Stat("a", &stat))
	assert.Equal(t, []int{uid, gid}, []int{int(stat.Uid), int(stat.Gid)})
}

func TestAUserWritesIntoTheFileOfAnother(t *testing.T) {
	if os.Getuid() != 0 {
		t.Skip("only root can act as two users")
	}
	t.Chdir(t.TempDir())
	require.NoError(t, os.Chmod(".", 0o777))
	for name, mode := range map[string]os.FileMode{"shared": 0o666, "private": 0o644} {
		require.NoError(t, os.WriteFile(name, []byte("older"), mode))
		require.NoError(t, os.Chmod(name, mode))
	}
	require.NoError(t, syscall.Seteuid(1234))
	defer func() { require.NoError(t, syscall.Seteuid(0)) }()

	require.NoError(t, atomicfile.Write(file("shared", "older", "new")))
	require.EqualError(t, atomicfile.Write(file("private", "older", "new")), "write private: permission denied; nothing was written")

	entries, err := os.ReadDir(".")
	require.NoError(t, err)
	assert.Len(t, entries, 2)
	for name, want := range map[string]string{"shared": "new", "private": "older"} {
		content, err := os.ReadFile(name)
		require.NoError(t, err)
		assert.Equal(t, want, string(content))
		var stat syscall.Stat_t
		require.NoError(t, syscall.Stat(name, &stat))
		assert.Zero(t, stat.Uid)
	}
}
