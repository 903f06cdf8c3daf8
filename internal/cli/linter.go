package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hookhealth/hookhealth/controller/lifecycle"
	"github.com/hookhealth/hookhealth/internal/lint"
	"github.com/hookhealth/hookhealth/internal/lint/finding"
	"github.com/hookhealth/hookhealth/internal/suggest"
	"github.com/hookhealth/hookhealth/internal/yamlfile/input"
)

// linterFlags describe the cluster and choose the rules, for lint and for plan.
type linterFlags struct {
	options lint.Options
	version versionFlag
	source  sourceFlag
	policy  lifecycle.Policy
}

func addLinterFlags(cmd *cobra.Command) *linterFlags {
	f := &linterFlags{}
	flags := cmd.Flags()
	f.version.add(flags)
	f.source.add(cmd, "argocd-source")
	flags.StringSliceVar(&f.options.Disabled, "disable", nil, "switch a `RULE` off")
	flags.BoolVar(&f.options.Admission, "admission-installed", false,
		"leave out what hookhealth's admission layer and bundle cure")
	addKeepFlags(flags, &f.policy)
	return f
}

// complete checks the flags, and returns the options that they stand for.
func (f *linterFlags) complete(cmd *cobra.Command) (lint.Options, error) {
	for _, id := range f.options.Disabled {
		if !slices.Contains(lint.IDs(), id) && !lint.IsRetired(id) {
			return lint.Options{}, fmt.Errorf("%s: unknown rule %q; %s", originOf(cmd, "disable"), id, suggest.From(id, lint.IDs()))
		}
	}
	source, err := f.source.open(cmd, &f.version)
	if err != nil {
		return lint.Options{}, err
	}
	if source == nil {
		noteUnknownVersion(cmd, f.version.Version)
	}
	options := f.options
	options.Source = source
	options.Version, options.AssumesVersion = f.version.Version, isAssumed(f.version.Version)
	options.KeepJobs = f.policy.KeepJobs
	options.ServerSideDiff = f.policy.ServerSideDiff
	return options, nil
}

// addPaths reads the paths, or else the current folder. It says what is wrong with each
// that cannot be read, and reports whether all could.
func addPaths(cmd *cobra.Command, linter *lint.Linter, paths []string) bool {
	if len(paths) == 0 {
		paths = []string{"."}
	}
	allRead := true
	for _, path := range paths {
		if err := addToLinter(linter, path, cmd.InOrStdin()); err != nil {
			notef(cmd, "%v", err)
			allRead = false
		}
	}
	return allRead
}

func addToLinter(linter *lint.Linter, path string, stdin io.Reader) error {
	if path != input.StdinPath {
		return linter.AddPath(path)
	}
	// An empty input must not pass: it is what a failed command before a pipe leaves.
	buffered := bufio.NewReader(stdin)
	if _, err := buffered.Peek(1); errors.Is(err, io.EOF) {
		return errors.New("standard input is empty")
	}
	return linter.Add(input.StdinName, buffered)
}

func noteSkipped(cmd *cobra.Command, result finding.Report) {
	for _, note := range result.Unfollowed {
		notef(cmd, "%s", note)
	}
	for _, name := range result.Unlisted {
		notef(cmd, "left out %s, since its folder's kustomization does not list it; name the file to include it", name)
	}
	if result.Skipped > 0 {
		notef(cmd, "files checked: %d; skipped as unrelated YAML or unrendered templates: %d",
			result.Checked, result.Skipped)
	}
}
