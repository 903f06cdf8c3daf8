package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/hookhealth/hookhealth/internal/lint"
	"github.com/hookhealth/hookhealth/internal/project"
	"github.com/hookhealth/hookhealth/internal/report"
)

type lintFlags struct {
	linter         *linterFlags
	format         *choice[report.Format]
	allowUnrelated bool
}

func lintCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lint [PATH...]",
		Short: "Find broken customizations and doomed hooks",
		Long: `Find broken customizations in argocd-cm, faults in rule files, and doomed hooks in rendered
manifests. With no PATH it looks under the current folder. Errors and warnings exit 1, and notes
do not. Nothing to check, in a folder or in all of the input, exits 2. In a project, PATH defaults
to its config, its rules and lint.paths.

To switch a rule off in one place, put "# hookhealth:ignore RULE" on that line or above it.`,
		Example: `  hookhealth lint argocd/
  helm template shop ./chart | hookhealth lint --argocd-version 2.14 -`,
	}
	f := &lintFlags{
		linter: addLinterFlags(cmd),
		format: addChoice(cmd, "output", "o", "format", report.Text, report.JSON, report.GitHub, report.Markdown),
	}
	cmd.Flags().BoolVar(&f.allowUnrelated, "allow-unrelated", false, "pass if the input has nothing to do with Argo CD, as a commit hook must")
	cmd.RunE = f.run
	return cmd
}

func (f *lintFlags) run(cmd *cobra.Command, paths []string) error {
	options, err := f.linter.complete(cmd)
	if err != nil {
		return err
	}
	if p := projectOf(cmd); p != nil {
		fitToProject(cmd, p, paths, &options)
	}
	linter := lint.New(options)
	unreadable := !addPaths(cmd, linter, paths)
	result := linter.Report()
	if unreadable && result.Checked == 0 {
		return errReported
	}

	gaps := f.gaps(cmd, linter)
	// An empty list of findings would read as a pass.
	if linter.CheckedAny() || len(gaps) == 0 {
		if err := report.Findings(cmd.OutOrStdout(), result, f.format.value); err != nil {
			return err
		}
	}
	noteSkipped(cmd, result)
	if linter.DependsOnVersion(result) {
		noteAssumedVersion(cmd)
	}
	for _, gap := range gaps {
		notef(cmd, "%s", gap)
	}
	switch {
	case unreadable || len(gaps) > 0:
		return errReported
	case result.Fails():
		return errFindings
	}
	return nil
}

// gaps says where there was nothing to check, and what to do. Each folder counts by itself,
// since a config beside a folder of charts says nothing about those.
func (f *lintFlags) gaps(cmd *cobra.Command, linter *lint.Linter) []string {
	const advice = "name a file or folder that holds rendered manifests, argocd-cm or rules"
	var gaps []string
	p := projectOf(cmd)
	for _, u := range linter.UncheckedFolders() {
		switch {
		case p != nil && p.Rules.Covers(u.Folder):
			// A project's folder of rules may be empty, or hold only Flux's checks.
		case u.Render != "":
			gaps = append(gaps, fmt.Sprintf("nothing to check in %s, since lint does not render; run: %s | hookhealth lint -", u.Folder, u.Render))
		case !f.allowUnrelated:
			gaps = append(gaps, fmt.Sprintf("nothing to check in %s; %s", u.Folder, advice))
		}
	}
	if len(gaps) == 0 && !linter.CheckedAny() && !f.allowUnrelated {
		return []string{"nothing to check; " + advice}
	}
	return gaps
}

// fitToProject has the paths judged as they would be among all of the project's files.
func fitToProject(cmd *cobra.Command, p *project.Project, paths []string, options *lint.Options) {
	if cmd.Flags().NArg() == 0 {
		options.PassOver = p.IsFixture
	}
	lintsConfig := p.Config.AnyWithin(paths)
	if lintsConfig && len(p.Config.List()) == 1 {
		return
	}
	// A config that cannot be loaded must not stop lint, which may be about to say why.
	customizations, err := (&configFlag{paths: p.Config.List()}).load(cmd)
	switch {
	case lintsConfig:
		options.Layered = customizations
	case err != nil:
		notef(cmd, "the config of %s is left out: %v", p.File, err)
	default:
		options.Config = customizations
	}
}
