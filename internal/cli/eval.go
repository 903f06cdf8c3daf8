package cli

import (
	"errors"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/hookhealth/hookhealth/internal/eval"
	"github.com/hookhealth/hookhealth/internal/report"
	"github.com/hookhealth/hookhealth/internal/yamlfile/input"
)

type evalFlags struct {
	argocd  *evaluatorFlags
	format  *choice[report.Format]
	explain bool
}

func evalCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "eval PATH...",
		Short: "Show the health that Argo CD would give each object",
		Long: `Show the health that Argo CD would give each object in some files or folders, which check
answered, what that does to a sync, and which fields a diff ignores. The scripts are hookhealth's
and those of --rules, or else those in --config. Argo CD's own checks answer for other kinds; those
that it has in Lua need --argocd-source. The exit code does not depend on the health.

In a project, the scripts are those of its config, with hookhealth's and its rules laid over them.`,
		Example: `  kubectl get jobs -o yaml | hookhealth eval -
  hookhealth eval --rules rules --explain database.yaml
  hookhealth eval --config argocd-cm.yaml --argocd-source argo-cd objects/`,
		Args: usage(1, -1),
	}
	f := &evalFlags{
		argocd: addEvaluatorFlags(cmd),
		format: addChoice(cmd, "output", "o", "format", report.Text, report.JSON),
	}
	cmd.Flags().BoolVar(&f.explain, "explain", false, "say why each rule before the one that answered did not")
	cmd.RunE = f.run
	return cmd
}

func (f *evalFlags) run(cmd *cobra.Command, paths []string) error {
	if slices.Contains(f.argocd.config.paths, input.StdinPath) && slices.Contains(paths, input.StdinPath) {
		return errors.New("standard input can hold the config or the objects, not both")
	}
	source, err := f.argocd.source.open(cmd, &f.argocd.checks.version)
	if err != nil {
		return err
	}
	checks, err := f.argocd.load(cmd, f.argocd.checks.laysOver(f.argocd.config))
	if err != nil {
		return err
	}
	evaluator, err := checks.evaluator(f.argocd.checks.version.Version)
	if err != nil {
		return err
	}
	evaluator.Source = source
	evaluator.Now = time.Now()
	evaluator.Explain = f.explain
	if f.explain && checks.bundle == nil {
		notef(cmd, "--config holds Lua and no rules, so --explain has nothing to add; use --rules in its place")
	}
	if evaluator.IgnoreErr != nil {
		notef(cmd, "no ignored fields are listed: %v", evaluator.IgnoreErr)
	}
	noteUnknownVersion(cmd, evaluator.Version)
	noteEmptyFiles(cmd, paths)
	return f.print(cmd, evaluator, paths)
}

// print writes the evaluations, and then says once how to complete those that need
// Argo CD's source.
func (f *evalFlags) print(cmd *cobra.Command, evaluator eval.Evaluator, paths []string) error {
	needSource, dependsOnVersion := 0, false
	outcomes := watch(evaluator.Files(paths, cmd.InOrStdin()), func(o input.Outcome[eval.Evaluation]) {
		for _, v := range o.Results {
			dependsOnVersion = dependsOnVersion || v.DependsOnVersion
			if v.Builtin.NeedsSource() {
				needSource++
			}
		}
	})
	err := printOutcomes(cmd, report.NewEvaluations(cmd.OutOrStdout(), f.format.value), outcomes)
	if dependsOnVersion {
		noteAssumedVersion(cmd)
	}
	if needSource > 0 {
		notef(cmd, "Argo CD has a built-in Lua check for %d of the objects; to see what it answers, %s",
			needSource, f.argocd.source.fix(evaluator.Version))
	}
	return err
}
