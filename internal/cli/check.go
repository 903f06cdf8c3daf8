package cli

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hookhealth/hookhealth/internal/project"
	"github.com/hookhealth/hookhealth/internal/report"
)

type checkFlags struct {
	project projectFlags
	format  *choice[report.Format]
}

func checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check",
		Short: "For CI: check that the config is up to date, the tests pass and lint is clean",
		Long: `Run "merge --prune --check", "test" and "lint" as .hookhealth.yaml sets them, and end with a line
on each. All three run even if one fails, and no file is changed. The exit code is the highest
of theirs.`,
		Example: `  hookhealth check
  hookhealth check --mutate --min-cover 90 -o github`,
		Args: usage(0, 0),
	}
	f := &checkFlags{format: addChoice(cmd, "output", "o", "format", report.Text, report.GitHub)}
	f.project.addFile(cmd)
	// These are only passed on to the steps.
	new(versionFlag).add(cmd.Flags())
	new(sourceFlag).add(cmd, "argocd-source")
	addRigorFlags(cmd, new(bool), new(float64))
	cmd.RunE = f.run
	return cmd
}

func (f *checkFlags) run(cmd *cobra.Command, _ []string) error {
	p, err := f.project.open(cmd)
	if err != nil {
		return err
	}
	if p == nil {
		return errors.New("check needs " + project.FileName + " in this folder or above it; " +
			"write one with lines such as `config: [argocd/values.yaml]`, `rules: [rules]` and `tests: [checks]`")
	}
	if len(p.Tests.List()) == 0 && (isOn(cmd, "mutate") || cmd.Flags().Changed("min-cover")) {
		return fmt.Errorf("--mutate and --min-cover need tests; list a folder under tests in %s", p.File)
	}

	var results []report.Step
	worst := exitClean
	said := map[string]bool{}
	for _, step := range checkSteps(cmd, p) {
		result, code := f.runStep(cmd, p, step, said)
		results = append(results, result)
		worst = max(worst, code)
	}
	if err := report.Steps(cmd.OutOrStdout(), results, f.format.value); err != nil {
		return err
	}
	switch worst {
	case exitClean:
		return nil
	case exitFindings:
		return errFindings
	default:
		return errReported
	}
}

// A checkStep is one of the commands that check runs.
type checkStep struct {
	args []string
	// takes lists the flags of check that the command is given too.
	takes []string
	// failure says what its exit code 1 means.
	failure string
	// skip, if it is set, says why the command has nothing to do.
	skip string
	// diffs names the file whose diff the command prints, if it has no format for GitHub.
	diffs string
}

func checkSteps(cmd *cobra.Command, p *project.Project) []checkStep {
	merge := checkStep{
		args:    []string{"merge", "--prune", "--check"},
		takes:   []string{"argocd-version"},
		failure: p.MergeTarget() + " is out of date; run: " + commandLine(cmd, "merge --prune --write"),
		diffs:   p.MergeTarget(),
	}
	if p.MergeTarget() == "" {
		merge.skip = p.File + " lists no config"
	}
	test := checkStep{
		args:    []string{"test"},
		takes:   []string{"argocd-version", "argocd-source", "output", "mutate", "min-cover"},
		failure: "a check does not pass its tests; see above",
	}
	if len(p.Tests.List()) == 0 {
		test.skip = p.File + " lists no tests"
	}
	lint := checkStep{
		args:    []string{"lint"},
		takes:   []string{"argocd-version", "argocd-source", "output"},
		failure: "there are errors or warnings; see above",
	}
	return []checkStep{merge, test, lint}
}

// runStep goes through the command line, so that a step does just what it does when it is typed.
func (f *checkFlags) runStep(cmd *cobra.Command, p *project.Project, step checkStep, said map[string]bool) (result report.Step, code int) {
	name := step.args[0]
	if step.skip != "" {
		return report.Step{Name: name, Verdict: report.Skipped, Reason: step.skip}, exitClean
	}
	args := append(slices.Clone(step.args), "--project-file", p.File)
	for _, flag := range step.takes {
		if cmd.Flags().Changed(flag) {
			args = append(args, "--"+flag+"="+cmd.Flags().Lookup(flag).Value.String())
		}
	}

	var notes, diff strings.Builder
	stdout := cmd.OutOrStdout()
	// GitHub would take a line of the user's file that starts with "::" for a command.
	if step.diffs != "" && f.format.value == report.GitHub {
		stdout = &diff
	}
	stderr := onceWriter{w: io.MultiWriter(cmd.ErrOrStderr(), &notes), said: said}
	err := execute(args, cmd.InOrStdin(), stdout, stderr)
	code = exitCode(err)
	if errors.Is(err, errNeedsAdvice) {
		step.failure = "the config is out of date, and a merge alone does not cure that; see above"
	}

	result = report.Step{Name: name, Verdict: report.Failed}
	switch {
	case code == exitClean:
		result.Verdict = report.Passed
	case code == exitBadInput:
		result.Reason = "it could not run; see above"
		result.Details = notes.String()
	case step.diffs != "":
		result.Reason = step.failure
		result.File, result.Details = step.diffs, notes.String()+diff.String()
	default:
		result.Reason = step.failure
	}
	return result, code
}

// A onceWriter drops a message that has been said, since the steps read the same files and
// meet the same faults. It relies on [notef], which makes one write of each message.
type onceWriter struct {
	w    io.Writer
	said map[string]bool
}

func (o onceWriter) Write(message []byte) (int, error) {
	if o.said[string(message)] {
		return len(message), nil
	}
	o.said[string(message)] = true
	return o.w.Write(message)
}
