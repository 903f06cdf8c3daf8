// Package cli is hookhealth's command line. It turns flags into settings for package
// command, and alone chooses the exit code.
package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/hookhealth/hookhealth/internal/machine/memory"
	"github.com/hookhealth/hookhealth/internal/project/command"
)

const (
	exitClean       = 0
	exitFindings    = 1   // failed tests, findings, drift or a changed status
	exitBadInput    = 2   // bad usage or unreadable input
	exitInterrupted = 130 // what a shell gives for Ctrl-C
)

// Main runs the process's own command line, within the limit on memory, and exits.
func Main() {
	// What reads a cluster needs memory in step with that cluster's size, and is left to its Pod's limit.
	cmd, _, _ := rootCommand().Find(os.Args[1:])
	if cmd.Flags().Lookup("kubeconfig") == nil {
		memory.Limit(func(err error) {
			command.Run{Stderr: os.Stderr}.Explain(err)
			os.Exit(exitBadInput)
		})
	}
	os.Exit(Run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// Run runs a command line and returns its exit code.
func Run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := rootCommand()
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	err := execute(root, args)
	command.Run{Stderr: root.ErrOrStderr()}.Explain(err)
	return exitCode(err)
}

func exitCode(err error) int {
	switch {
	case err == nil:
		return exitClean
	case errors.Is(err, command.ErrFindings):
		return exitFindings
	case errors.Is(err, command.ErrInterrupted):
		return exitInterrupted
	default:
		return exitBadInput
	}
}

// release is set by the linker in a release build.
var release string

func version() string {
	return fmt.Sprintf("%s %s/%s", cmp.Or(release, moduleVersion(), "dev"), runtime.GOOS, runtime.GOARCH)
}

// moduleVersion returns the version that Go recorded in the binary, or "".
func moduleVersion() string {
	info, ok := debug.ReadBuildInfo()
	if !ok || info.Main.Version == "(devel)" {
		return ""
	}
	return info.Main.Version
}

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print hookhealth's version",
		Args:  usage(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := fmt.Fprintln(cmd.OutOrStdout(), "hookhealth", version())
			return err
		},
	}
}
