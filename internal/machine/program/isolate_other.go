//go:build !unix

package program

import "os/exec"

// isolate has nothing to do on Windows, where Ctrl-C reaches every process of the console.
func isolate(*exec.Cmd) {}
