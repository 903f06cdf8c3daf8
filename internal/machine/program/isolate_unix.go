//go:build unix

package program

import (
	"os/exec"
	"syscall"
)

// isolate gives a command a session of its own. It then has no terminal to ask for a
// password on, and one signal ends all that it has started.
func isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
