package cluster

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// A Process is a program that runs until it is killed or its test ends.
type Process struct {
	cmd *exec.Cmd
	log string
	// Kill ends it with no chance to clean up, as a crash would.
	Kill func()
}

// Run starts a program. It gets env and no more, so that no proxy or kubeconfig
// of the user's can lead it off this machine.
func Run(t testing.TB, env []string, program string, args ...string) *Process {
	t.Helper()
	dir := t.TempDir()
	p := &Process{cmd: exec.Command(program, args...), log: filepath.Join(dir, "log")}
	output, err := os.Create(p.log)
	require.NoError(t, err)
	defer output.Close()
	p.cmd.Dir, p.cmd.Stdout, p.cmd.Stderr = dir, output, output
	p.cmd.Env = append([]string{"HOME=" + dir, "PATH=" + os.Getenv("PATH")}, env...)
	require.NoError(t, p.cmd.Start())

	p.Kill = sync.OnceFunc(func() {
		_ = p.cmd.Process.Kill() // it may have ended by itself
		_ = p.cmd.Wait()
	})
	t.Cleanup(func() {
		if p.Kill(); t.Failed() {
			lines := strings.Split(p.Log(t), "\n")
			t.Logf("the end of the log of %s:\n%s", filepath.Base(program), strings.Join(lines[max(0, len(lines)-25):], "\n"))
		}
	})
	return p
}

// Stop asks the process to end, and returns once it has done so without an error.
func (p *Process) Stop(t testing.TB) {
	t.Helper()
	require.NoError(t, p.cmd.Process.Signal(syscall.SIGTERM))
	require.NoError(t, p.cmd.Wait())
}

// PeakMemory returns its peak resident size so far, in KiB. It needs Linux.
func (p *Process) PeakMemory() int { return highWaterMark(p.cmd.Process.Pid) }

// Log returns what the process has written so far.
func (p *Process) Log(t testing.TB) string {
	t.Helper()
	content, err := os.ReadFile(p.log)
	require.NoError(t, err)
	return string(content)
}

var portsGiven atomic.Int32

// FreeAddress returns a loopback address that nothing listens on. Its port is below those
// that the system hands out, one of which any connection could take before it is used.
func FreeAddress(t testing.TB) string {
	t.Helper()
	const first, count = 10_000, 20_000
	for range count {
		// Test processes that run side by side start far apart.
		port := first + (os.Getpid()*500+int(portsGiven.Add(1)))%count
		if listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port)); err == nil {
			require.NoError(t, listener.Close())
			return listener.Addr().String()
		}
	}
	t.Fatal("no port is free")
	return ""
}

// PeakMemoryOf runs a command, and returns its peak resident size in KiB. It
// needs Linux. The exit status would not do: that counts the parent's memory.
func PeakMemoryOf(t testing.TB, cmd *exec.Cmd) int {
	t.Helper()
	return PeakMemoryOfExit(t, cmd, 0)
}

// PeakMemoryOfExit is [PeakMemoryOf] for a command that must end with some code.
func PeakMemoryOfExit(t testing.TB, cmd *exec.Cmd, code int) int {
	t.Helper()
	require.NoError(t, cmd.Start())
	done := make(chan error)
	go func() { done <- cmd.Wait() }()
	for peak := 0; ; {
		select {
		case err := <-done:
			require.Equal(t, code, cmd.ProcessState.ExitCode(), err)
			require.Positive(t, peak)
			return peak
		case <-time.After(20 * time.Millisecond):
			peak = max(peak, highWaterMark(cmd.Process.Pid))
		}
	}
}

// highWaterMark is 0 for a process that has ended.
func highWaterMark(pid int) (kib int) {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	_, _ = fmt.Sscan(rest, &kib)
	return kib
}
