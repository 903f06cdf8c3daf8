// Package cli is hookhealth's command line. It reads flags, calls the other
// packages, and alone chooses the exit code.
package cli

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"
)

const (
	exitClean    = 0
	exitFindings = 1 // failed tests, findings, drift or a changed status
	exitBadInput = 2 // bad usage or unreadable input
)

// A command returns these once it has said what is wrong.
var (
	errFindings = errors.New("findings were reported")
	errReported = errors.New("bad input was reported")
)

// Run runs a command line and returns its exit code.
func Run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	return exitCode(execute(args, stdin, stdout, stderr))
}

// execute runs a command line. Any error that it returns has been reported.
func execute(args []string, stdin io.Reader, stdout, stderr io.Writer) error {
	root := rootCommand()
	// The copy is never nil, which would make cobra read os.Args.
	root.SetArgs(append([]string{}, args...))
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)

	err := root.Execute()
	if exitCode(err) == exitBadInput && !errors.Is(err, errReported) {
		notef(root, "%v", err)
	}
	return err
}

func exitCode(err error) int {
	switch {
	case err == nil:
		return exitClean
	case errors.Is(err, errFindings):
		return exitFindings
	default:
		return exitBadInput
	}
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "hookhealth",
		Short: "Make Jobs, Workflows and hooks behave under Argo CD",
		Long: `Make Jobs, Workflows and hooks behave under Argo CD.

The commands take their defaults from .hookhealth.yaml, in the working folder or above it.

Results go to standard output, and "-" names standard input. The exit code is 0 if all
is well, 1 for failed tests, findings, drift or a changed status, and 2 for bad usage
or unreadable input.`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(
		inProject(generateCommand(), fillGenerate),
		inProject(mergeCommand(), fillMerge),
		inProject(initCommand(), fillInit),
		versionCommand(),
		inProject(evalCommand(), fillEval),
		inProject(compareCommand(), fillCompare),
		inProject(testCommand(), fillTest),
		inProject(lintCommand(), fillLint),
		checkCommand(),
		inProject(planCommand(), fillPlan),
		inProject(manifestsCommand(), fillManifests),
		controllerCommand(),
		inProject(doctorCommand(), fillDoctor),
		uninstallCommand(),
	)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w\nRun '%s --help' for usage", err, cmd.CommandPath())
	})
	return root
}

// notef writes a line that is not a result, and so goes to standard error.
func notef(cmd *cobra.Command, format string, args ...any) {
	cmd.PrintErrf("hookhealth: "+format+"\n", args...)
}

// usage accepts from least to most arguments, and otherwise shows how the
// command is called. A negative most sets no limit.
func usage(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		tooMany := most >= 0 && len(args) > most
		if len(args) < least || tooMany {
			return fmt.Errorf("wrong number of arguments; usage: %s", cmd.UseLine())
		}
		return nil
	}
}
