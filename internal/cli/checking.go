package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/hookhealth/hookhealth/internal/project/command"
	"github.com/hookhealth/hookhealth/internal/report"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

const scriptsInProject = `In a project, the scripts are those of its config, or of --config, with hookhealth's checks and its
rules laid over them, as after a merge. For a config's scripts alone, add --no-project.`

func evalCommand() *subcommand {
	c := newSubcommand(&cobra.Command{
		Use:   "eval PATH...",
		Short: "Show the health that Argo CD would give each object",
		Long: `Show the health that Argo CD would give each object in some files or folders, which check
answered, what that does to a sync, and which fields a diff ignores. The scripts are hookhealth's
and those of --rules, or else those in --config. Argo CD's own checks answer for other kinds; those
that it has in Lua need --argocd-source. The exit code does not depend on the health.

` + scriptsInProject,
		Example: `  kubectl get jobs -o yaml | hookhealth eval -
  hookhealth eval --rules rules --explain database.yaml
  hookhealth eval --config argocd-cm.yaml --argocd-source argo-cd objects/`,
		Args: usage(1, -1),
	}).inProject().withScripts().withOutput(report.JSON)
	explain := c.Flags().Bool("explain", false, "say why each rule before the one that answered did not")
	return c.does(func(r command.Run, paths []string) error { return r.Eval(paths, *explain) })
}

func compareCommand() *subcommand {
	c := newSubcommand(&cobra.Command{
		Use:   "compare PATH...",
		Short: "Show whose health changes with a new check or a new Argo CD",
		Long: `Show which objects in some files or folders change their health, and what that does to a sync.

The new side takes the flags of eval, so by default it has hookhealth's checks. The base is stock
Argo CD of the same version, unless the --base flags say otherwise. The exit code is 1 if a status
changes. Objects that either side cannot answer for are counted apart; if that is all of them, it is 2.

In a project, the new side is that of eval. With --config or --stock, only the version and the source
come from the project. --open-libs applies to both sides.`,
		Example: `  kubectl get all -A -o yaml | hookhealth compare -
  hookhealth compare --base-config old.yaml --config new.yaml -o markdown objects/
  hookhealth compare --config values.yaml --same-config \
    --base-argocd-source argo-cd-3.5 --argocd-source argo-cd-3.6 objects/`,
		Args: usage(1, -1),
	}).inProject().withScripts().withOutput(report.JSON, report.Markdown)
	var o command.CompareOptions
	flags := c.Flags()
	flags.BoolVar(&o.Stock, "stock", false, "give the new side no checks but Argo CD's own")
	flags.BoolVar(&o.SameConfig, "same-config", false, "give the base the scripts of the new side, to compare two versions")
	c.configFlag(&o.Base.Config, "base-config", "take the base's scripts from `FILE`, which may be empty")
	c.sourceFlag(&o.Base.Source, "base-argocd-source",
		"read the base's own Lua checks from `DIR`; by default they are the new side's, if the versions are the same")
	flags.Var(versionFlag{&o.Base.Version.Value}, c.gives(&o.Base.Version.Origin, "base-argocd-version"), "the Argo CD of the base")
	flags.Lookup("base-argocd-version").DefValue = "that of its source, or else of the new side"
	return c.does(func(r command.Run, paths []string) error { return r.Compare(paths, o) })
}

func testCommand() *subcommand {
	c := newSubcommand(&cobra.Command{
		Use:   "test [PATH...]",
		Short: "Test health checks and ignoreDifferences against fixtures",
		Long: `Test health checks against every health_test.yaml under each PATH. With no PATH and no
scripts of yours, it runs hookhealth's own fixtures.

A fixture's own group and kind choose its script: from --config or --rules, or else from
GROUP/KIND/health.lua under PATH, or else from hookhealth's checks, or else from Argo CD's own in
--argocd-source.

Each ignore_test.yaml lists the fields of its fixtures that Argo CD is to ignore. It is
tested against the ignoreDifferences of --config, or else of --rules and hookhealth's checks.

` + scriptsInProject + `
A health.lua then runs only if its kind has no script there. PATH defaults to the project's tests,
and with neither the exit code is 2.`,
		Example: `  hookhealth test
  hookhealth test checks/ --config argocd-cm.yaml --mutate --min-cover 90`,
	}).inProject().withScripts().withOutput(report.JSON, report.JUnit, report.GitHub)
	o := c.rigorFlags()
	c.Flags().BoolVar(&o.Update, "update", false,
		"write each script's answer, or the ignored fields, in place of an expectation that is not met; all files are saved, or none")
	c.Flags().BoolVar(&o.Cover, "cover", false, "list the rules, or lines of Lua, that no fixture reaches")
	return c.does(func(r command.Run, paths []string) error { return r.Test(paths, *o) })
}

func lintCommand() *subcommand {
	c := newSubcommand(&cobra.Command{
		Use:   "lint [PATH...]",
		Short: "Find broken customizations and doomed hooks",
		Long: `Find broken customizations in argocd-cm, faults in rule files, and doomed hooks in rendered
manifests. Errors and warnings exit 1, and notes do not. Nothing to check, in a folder or in all of
the input, exits 2.

The paths are judged by the checks in --config, or else in the project's config, and in any argocd-cm
among them. With no PATH, it lints that config and the current folder; in a project, that config, the
rules and lint.paths.

To switch a rule off in one place, put "# hookhealth:ignore RULE" on that line or above it.`,
		Example: `  hookhealth lint argocd/
  hookhealth lint --config argocd/values.yaml apps/
  helm template shop ./chart | hookhealth lint --argocd-version 2.14 -`,
	}).inProject().withLint().withOutput(report.JSON, report.GitHub, report.Markdown)
	allowUnrelated := c.Flags().Bool("allow-unrelated", false,
		"pass if the input has nothing to do with Argo CD, as a commit hook must; a folder of only charts or overlays still exits 2")
	return c.does(func(r command.Run, paths []string) error { return r.Lint(paths, *allowUnrelated) })
}

func planCommand() *subcommand {
	c := newSubcommand(&cobra.Command{
		Use:   "plan [PATH...]",
		Short: "Show what a change, a first sync or a deletion will do",
		Long: `Show the steps in which Argo CD applies an Application's manifests at its first sync, what each
step waits for, and when each hook is deleted. --app renders one of the repository's Applications.
Otherwise all the paths are taken for one, or the current folder is, and a chart or a kustomization
is built first. The findings of lint are shown at their step: errors and warnings exit 1, and notes
do not.

With --base, it shows instead what Argo CD will do once the working tree is merged into that
revision: which Applications sync, what they run, create, update and prune, what will fail, and
what data will be deleted. Only the findings that the change adds count.

In a project, it takes the config, the version, the source, apps, and the fields under lint but paths.`,
		SuggestFor: []string{"diff", "sync"},
		Example: `  hookhealth plan --base main
  hookhealth plan --app shop
  hookhealth plan --namespace shop overlays/prod
  hookhealth plan --delete --config argocd/values.yaml apps/shop`,
	}).inProject().withLint().withRendering().withOutput(report.JSON, report.Markdown, report.Mermaid, report.GitHub)
	var o command.PlanOptions
	c.changeFlags(&o.ChangeOptions)
	c.Flags().StringVar(&o.App, "app", "", "plan the Application called `APP`, as apps lists it")
	c.Flags().BoolVar(&o.Deletion, "delete", false, "show a deletion of the Application")
	c.Flags().StringVarP(&o.Destination, "namespace", "n", "", "the `NAMESPACE` that the manifests go into: the Application's destination")
	c.Flags().BoolVar(&o.ListAll, "all", false, "list every object, even where many pass at once")
	c.discovers = func() bool { return o.Base != "" || o.App != "" }
	return c.does(func(r command.Run, paths []string) error {
		if len(paths) == 1 && paths[0] != "" && !looksLikePath(paths[0]) {
			_, err := yamlfile.ReadBytes(paths[0])
			return fmt.Errorf("%w\nif it is no path, %s", err, didYouMean(flagsTaking(c.Command, paths[0], "REF", "APP")...))
		}
		return r.Plan(paths, o)
	})
}
