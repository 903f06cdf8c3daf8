package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/hookhealth/hookhealth/internal/lint"
	"github.com/hookhealth/hookhealth/internal/plan"
	"github.com/hookhealth/hookhealth/internal/report"
	"github.com/hookhealth/hookhealth/internal/yamlfile/input"
)

type planFlags struct {
	linter            *linterFlags
	format            *choice[report.Format]
	config            configFlag
	destination       string
	deletion, listAll bool
}

func planCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "plan [PATH...]",
		Short: "Show the steps of a first sync, or of a deletion",
		Long: `Show the steps in which Argo CD applies some rendered manifests at their first sync, what each
step waits for, and when each hook is deleted. All the paths are taken for one Application, and with
no PATH it looks under the current folder. The findings of lint are shown at their step: errors and
warnings exit 1, and notes do not.`,
		Example: `  helm template shop ./chart --namespace shop --include-crds | hookhealth plan --namespace shop -
  hookhealth plan --delete --config argocd/values.yaml apps/shop`,
	}
	f := &planFlags{
		linter: addLinterFlags(cmd),
		format: addChoice(cmd, "output", "o", "format", report.Text, report.JSON, report.Markdown, report.Mermaid),
	}
	flags := cmd.Flags()
	flags.BoolVar(&f.deletion, "delete", false, "show a deletion of the Application")
	f.config.add(cmd, "config", configHelp)
	flags.StringVarP(&f.destination, "namespace", "n", "", "the Application's destination `NAMESPACE`")
	flags.BoolVar(&f.listAll, "all", false, "list every object, even where many pass at once")
	cmd.RunE = f.run
	return cmd
}

func (f *planFlags) run(cmd *cobra.Command, paths []string) error {
	if err := f.check(paths); err != nil {
		return err
	}
	in, err := f.read(cmd, paths)
	if err != nil {
		return err
	}
	explain := plan.Sync
	if f.deletion {
		explain = plan.Deletion
	}
	result := explain(in)
	if err := report.Plan(cmd.OutOrStdout(), result, f.format.value, f.listAll); err != nil {
		return err
	}
	if !f.deletion && in.LacksDestination() {
		notef(cmd, "if a Namespace here is the Application's destination, it may come earlier; name it with --namespace")
	}
	if result.Fails() {
		return errFindings
	}
	return nil
}

func (f *planFlags) check(paths []string) error {
	if slices.Contains(f.config.paths, input.StdinPath) && slices.Contains(paths, input.StdinPath) {
		return errors.New("standard input can hold the config or the manifests, not both")
	}
	problems := validation.IsDNS1123Label(f.destination)
	if f.destination != "" && len(problems) > 0 {
		return fmt.Errorf("--namespace: %q is not a namespace's name: %s", f.destination, problems[0])
	}
	return nil
}

// read refuses input that is partly unreadable, since a plan of the rest would mislead.
func (f *planFlags) read(cmd *cobra.Command, paths []string) (plan.Input, error) {
	options, err := f.linter.complete(cmd)
	if err != nil {
		return plan.Input{}, err
	}
	options.OneApplication, options.Destination = true, f.destination
	options.Config, err = f.config.load(cmd)
	if err != nil {
		return plan.Input{}, err
	}
	linter := lint.New(options)
	if !addPaths(cmd, linter, paths) {
		return plan.Input{}, errReported
	}
	result := linter.Report()
	noteSkipped(cmd, result)
	if linter.DependsOnVersion(result) {
		noteAssumedVersion(cmd)
	}
	in := linter.PlanInput(result)
	return in, in.Validate()
}
