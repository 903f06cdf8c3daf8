package cluster

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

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
