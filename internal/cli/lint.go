package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hookhealth/hookhealth/internal/lint"
	"github.com/hookhealth/hookhealth/internal/report"
	"github.com/hookhealth/hookhealth/internal/suggest"
)

func lintCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lint [PATH...]",
		Short: "Find broken customizations and doomed hooks",
		Long: `Find broken customizations in argocd-cm, and doomed hooks in rendered manifests. With no PATH
it looks under the current folder. Errors and warnings exit 1, and notes do not.

To switch a rule off in one place, put "# hookhealth:ignore RULE" on that line or above it.`,
		Example: `  hookhealth lint argocd/
  helm template shop ./chart | hookhealth lint --argocd-version 2.14 -`,
	}
	var options lint.Options
	var version versionFlag
	version.add(cmd.Flags())
	format := addChoice(cmd, "output", "o", "format", report.Text, report.JSON, report.GitHub)
	cmd.Flags().StringSliceVar(&options.Disabled, "disable", nil, "switch a `RULE` off")
	cmd.Flags().BoolVar(&options.Admission, "admission-installed", false, "leave out what hookhealth's admission layer and bundle cure")

	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		for _, id := range options.Disabled {
			if !slices.Contains(lint.IDs(), id) {
				return fmt.Errorf("--disable: unknown rule %q; %s", id, suggest.From(id, lint.IDs()))
			}
		}
		if len(paths) == 0 {
			paths = []string{"."}
		}
		options.Version = version.Version
		linter := lint.New(options)
		var outcome error
		for _, path := range paths {
			var err error
			if path == stdinPath {
				err = lintStdin(cmd, linter)
			} else {
				err = linter.AddPath(path)
			}
			if err != nil {
				notef(cmd, "%v", err)
				outcome = errReported
			}
		}

		result := linter.Report()
		if outcome != nil && result.Checked == 0 {
			return outcome
		}
		if err := report.Findings(cmd.OutOrStdout(), result, format.value); err != nil {
			return err
		}
		if result.Skipped > 0 || result.Checked == 0 {
			notef(cmd, "files checked: %d; skipped as unrelated YAML or unrendered templates: %d", result.Checked, result.Skipped)
		}
		if outcome == nil && result.Fails() {
			return errFindings
		}
		return outcome
	}
	return cmd
}

func lintStdin(cmd *cobra.Command, linter *lint.Linter) error {
	input := bufio.NewReader(cmd.InOrStdin())
	if _, err := input.Peek(1); errors.Is(err, io.EOF) { // as when the command before a pipe has failed
		return errors.New("standard input is empty")
	}
	return linter.Add(stdinName, input)
}
