package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/project"
	"github.com/hookhealth/hookhealth/internal/project/command"
	"github.com/hookhealth/hookhealth/internal/report"
)

func checkCommand() *subcommand {
	c := newSubcommand(&cobra.Command{
		Use:   "check",
		Short: "For CI: check that the config is up to date, the tests pass, and lint and apps are clean",
		Long: `Run "merge --prune --check", "test", "lint" and "apps" as .hookhealth.yaml sets them, and end with
a line on each. All run even if one fails, and no file is changed. The exit code is the highest
of theirs. A file that an Application renders is judged with that Application, and not by lint.

With --base, it says what the change since that revision will do, as "plan --base" does, and each
step fails only on what the change adds.`,
		Example: `  hookhealth check
  hookhealth check --base origin/main -o markdown
  hookhealth check --mutate --min-cover 90 -o github`,
		Args: usage(0, 0),
	}).withProjectFile().withSource().withRendering().withOutput(report.GitHub, report.Markdown)
	var change command.ChangeOptions
	c.changeFlags(&change)
	tests := c.rigorFlags()
	return c.does(func(r command.Run, _ []string) error {
		return r.Check(command.CheckOptions{TestOptions: *tests, ChangeOptions: change})
	})
}

func initCommand() *subcommand {
	c := newSubcommand(&cobra.Command{
		Use:   "init GROUP/KIND",
		Short: "Start a check of your own, or tests for a Lua check that you have",
		Long: `Start a check of your own: a rule file under rules/, and fixtures under checks/.

If the kind's CRD is piped in, the rules start from the phases, conditions and
observedGeneration that its schema has. Objects of the kind that are piped in become the
fixtures. These keep their shape, their numbers, their state and what the check reads. Other
strings, and all credentials, are replaced. Objects of other kinds are counted and left out.

With --config, write only tests, for the Lua check that the config has for the kind: one
for each distinct answer that it gives for the objects.`,
		Example: `  kubectl get databases -A -o yaml | hookhealth init example.com/Database
  hookhealth test checks --rules rules

  kubectl get crd databases.example.com -o yaml | hookhealth init example.com/Database

  kubectl get queues -A -o yaml | hookhealth init example.com/Queue --config argocd-cm.yaml
  hookhealth test checks --config argocd-cm.yaml`,
		Args: usage(1, 1),
	}).inProject().withVersion()
	var out command.Out
	c.Flags().StringVar(&out.Dir, "out", ".", "write under `DIR`")
	c.Flags().BoolVar(&out.Force, "force", false, "replace files that exist")
	c.configFlag(&c.run.Config, "config", "make tests for the Lua check in `FILE`: argocd-cm, Helm values or an ArgoCD resource")
	return c.does(func(r command.Run, args []string) error {
		if !kindPattern.MatchString(args[0]) {
			return fmt.Errorf("%q is no kind; write it as example.com/Database, without a version", args[0])
		}
		if r.Project != nil && !c.Flags().Changed("out") {
			out.Dir = r.Project.Dir()
		}
		return r.Init(health.GroupKind(args[0]), out)
	})
}

// openProject returns nil if there is none.
func (c *subcommand) openProject(r command.Run) (*project.Project, error) {
	isNamed := c.Flags().Changed("project-file")
	switch {
	case isNamed && c.noProject:
		return nil, errors.New("use --project-file or --no-project, not both")
	case isNamed && *c.projectFile == "":
		return nil, errors.New("--project-file needs the name of a file")
	case isNamed:
		return project.Read(*c.projectFile)
	case c.noProject || c.projectFile == nil:
		return nil, nil
	}
	file, err := project.Find()
	if file == "" {
		return nil, err
	}
	// A file in a folder above is easy to forget.
	if file != project.FileName {
		r.Notef("using %s", file)
	}
	return project.Read(file)
}
