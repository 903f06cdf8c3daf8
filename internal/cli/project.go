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
		Short: "Check the repository, or what a change to it will do",
		Long: `Check the whole repository, and end with a line on each step: that argocd-cm is up to date
(merge), that the health checks pass their tests (test), and that the other files (lint) and each
rendered Application (apps) are clean. All run even if one fails, and no file is changed. A step is
skipped if the project has no config, tests or apps for it.

With --base, it says what the change since that revision will do, as "plan --base" does, and each
step fails only on what the change adds.

Without a .hookhealth.yaml, it finds argocd-cm, the version of Argo CD, the roots, the rules and
the tests by itself, and says what it has found. "hookhealth init" writes that down.`,
		Example: `  hookhealth check
  hookhealth check --base origin/main -o markdown
  hookhealth check --mutate --min-cover 90 -o github`,
		Args: usage(0, 0),
	}).withProjectFile().withSource().withRendering().withOutput(report.GitHub, report.Markdown)
	c.discovers = always
	var change command.ChangeOptions
	c.changeFlags(&change)
	tests := c.rigorFlags()
	return c.does(func(r command.Run, _ []string) error {
		return r.Check(command.CheckOptions{TestOptions: *tests, ChangeOptions: change})
	})
}

func always() bool { return true }

func initCommand() *subcommand {
	c := newSubcommand(&cobra.Command{
		Use:   "init [GROUP/KIND]",
		Short: "Write the project file, or start a health check for a kind",
		Long: `With no kind, write what "hookhealth check" finds in the repository to .hookhealth.yaml, at its top.
What cannot be rendered is listed under apps.skip, with the reason. Where there is a choice, the
candidates are comments. --config and --argocd-version replace what would be found.

With a kind, start a check of your own: a rule file under rules/, and fixtures under checks/, both
beside the project file.

If the kind's CRD is piped in, the rules start from the phases, conditions and
observedGeneration that its schema has. Objects of the kind that are piped in become the
fixtures. These keep their shape, their numbers, their state and what the check reads. Other
strings, and all credentials, are replaced. Objects of other kinds are counted and left out.

With --config, write only tests, for the Lua check that the config has for the kind: one
for each distinct answer that it gives for the objects.`,
		Example: `  hookhealth init

  kubectl get databases -A -o yaml | hookhealth init example.com/Database
  hookhealth test checks --rules rules

  kubectl get crd databases.example.com -o yaml | hookhealth init example.com/Database

  kubectl get queues -A -o yaml | hookhealth init example.com/Queue --config argocd-cm.yaml
  hookhealth test checks --config argocd-cm.yaml`,
		Args: usage(0, 1),
	}).inProject().withVersion().withRendering()
	var out command.Out
	c.Flags().StringVar(&out.Dir, "out", ".", "with a kind, write under `DIR`")
	c.Flags().BoolVar(&out.Force, "force", false, "replace files that exist")
	c.configFlag(&c.run.Config, "config", "take argocd-cm from `FILE`, and with a kind, make tests for its Lua check")
	c.PreRunE = func(_ *cobra.Command, args []string) error {
		if len(args) == 0 && (c.Flags().Changed("out") || c.Flags().Changed("project-file")) {
			return errors.New("with no kind, init writes " + project.FileName + " at the top of the repository; leave out --out and --project-file")
		}
		// A file that is to be replaced has no say.
		c.noProject = c.noProject || len(args) == 0
		return nil
	}
	return c.does(func(r command.Run, args []string) error {
		if len(args) == 0 {
			return r.InitProject(out.Force)
		}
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
	if file == "" && err == nil && c.discovers != nil && c.discovers() {
		return r.Discover()
	} else if file == "" {
		return nil, err
	}
	// A file in a folder above is easy to forget.
	if file != project.FileName {
		r.Notef("using %s", file)
	}
	return project.Read(file)
}
