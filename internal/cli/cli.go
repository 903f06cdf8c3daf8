// Package cli is hookhealth's command line. It reads flags, calls the other
// packages, and alone chooses the exit code.
package cli

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

const (
	exitClean    = 0
	exitFindings = 1 // failed tests, findings or drift
	exitBadInput = 2 // bad usage or unreadable input
)

// A command returns these once it has said what is wrong.
var (
	errFindings = errors.New("findings were reported")
	errReported = errors.New("bad input was reported")
)

// Run runs a command line and returns its exit code.
func Run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := &cobra.Command{
		Use:   "hookhealth",
		Short: "Make Jobs, Workflows and hooks behave under Argo CD",
		Long: `Make Jobs, Workflows and hooks behave under Argo CD.

Results go to standard output, and "-" names standard input. The exit code is 0 if all
is well, 1 for failed tests, findings or drift, and 2 for bad usage or unreadable input.`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(generateCommand(), mergeCommand(), initCommand(), versionCommand(),
		evalCommand(), testCommand(), lintCommand(), manifestsCommand(), controllerCommand(), doctorCommand(), uninstallCommand())
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w\nRun '%s --help' for usage", err, cmd.CommandPath())
	})
	root.SetArgs(append([]string{}, args...)) // cobra takes nil for os.Args
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)

	switch err := root.Execute(); {
	case err == nil:
		return exitClean
	case errors.Is(err, errFindings):
		return exitFindings
	case !errors.Is(err, errReported):
		notef(root, "%v", err)
	}
	return exitBadInput
}

// notef writes a line that is not a result.
func notef(cmd *cobra.Command, format string, args ...any) {
	cmd.PrintErrf("hookhealth: "+format+"\n", args...)
}

const (
	stdinPath = "-"
	stdinName = "<stdin>"
)

// readInput returns a file's name for messages, and its content.
func readInput(cmd *cobra.Command, path string) (string, []byte, error) {
	if path == stdinPath {
		content, err := yamlfile.ReadAll(stdinName, cmd.InOrStdin())
		return stdinName, content, err
	}
	content, err := yamlfile.ReadBytes(path)
	return path, content, err
}

// usage accepts from least to most arguments, and otherwise shows how the
// command is called. A negative most sets no limit.
func usage(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || most >= 0 && len(args) > most {
			return fmt.Errorf("wrong number of arguments; usage: %s", cmd.UseLine())
		}
		return nil
	}
}
