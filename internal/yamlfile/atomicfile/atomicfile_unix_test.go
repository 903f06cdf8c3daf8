//go:build unix

package atomicfile_test

import (
	"io"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/internal/yamlfile/atomicfile"
)

func TestTheUmaskLimitsWhatIsNew(t *testing.T) {
	t.Chdir(t.TempDir())
	defer syscall.Umask(syscall.Umask(0))
	require.NoError(t, os.WriteFile("old", []byte("old"), 0o664))
	syscall.Umask(0o077)

	require.NoError(t, atomicfile.Write(file("old", "old", "new"), file("folder/new", "", "new")))
	assertFile(t, "old", "new", 0o664)
	assertFile(t, "folder/new", "new", 0o600)
	info, err := os.Stat("folder")
	require.NoError(t, err)
	assert.Equal(t, fs.FileMode(0o700), info.Mode().Perm())
}

// fillDisk returns a content whose write stops halfway, as on a full disk.
func fillDisk(t *testing.T) (tooLarge string) {
	const room = 1 << 20
	var usual syscall.Rlimit
	require.NoError(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual))
	require.NoError(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: room, Max: usual.Max}))
	t.Cleanup(func() { require.NoError(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual)) })
	return strings.Repeat("x", 2*room)
}

func TestAFullDiskChangesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("a", []byte("old"), 0o600))
	atomicfile.BeforeRename(t, func() { t.Error("a file was replaced before all were ready") })

	err := atomicfile.Write(file("a", "old", "new"), file("b/c", "", fillDisk(t)))
	require.EqualError(t, err, "write b/c: file too large; nothing was written")
	assertTree(t, map[string]string{"a": "old"})
}

func TestAFullDiskLeavesTheFileOfAnotherUserWhole(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("a", []byte("old"), 0o600))

	require.ErrorIs(t, atomicfile.WriteInPlace(file("a", "old", fillDisk(t))), syscall.EFBIG)
	assertTree(t, map[string]string{"a": "old"})
}

func TestASignalEndsTheProcessOnceAllIsWritten(t *testing.T) {
	const variable = "SIGNAL_IN_WRITE"
	if number, err := strconv.Atoi(os.Getenv(variable)); err == nil {
		atomicfile.BeforeRename(t, func() { require.NoError(t, syscall.Kill(os.Getpid(), syscall.Signal(number))) })
		require.NoError(t, atomicfile.Write(file("a", "", "new"), file("b", "", "new")))
		// Only the signal ends this.
		_, err := io.ReadAll(os.Stdin)
		require.NoError(t, err)
		return
	}

	self, err := os.Executable()
	require.NoError(t, err)
	// A process inherits the signals that are ignored, as SIGINT is in a shell's background
	// job, but not those that are handled.
	handled := make(chan os.Signal, 1)
	signal.Notify(handled, syscall.SIGINT, syscall.SIGHUP)
	defer signal.Stop(handled)
	for _, sent := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		t.Chdir(t.TempDir())
		child := exec.Command(self, "-test.run=^"+t.Name()+"$", "-test.timeout=1m")
		child.Env = append(os.Environ(), variable+"="+strconv.Itoa(int(sent)))
		_, err := child.StdinPipe()
		require.NoError(t, err)

		output, err := child.CombinedOutput()
		require.EqualError(t, err, "signal: "+sent.String(), string(output))
		assertTree(t, map[string]string{"a": "new", "b": "new"})
	}
}
