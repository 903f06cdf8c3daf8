package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/hookhealth/hookhealth/generator"
	"github.com/hookhealth/hookhealth/internal/project/command"
)

func generateCommand() *subcommand {
	c := newSubcommand(&cobra.Command{
		Use:   "generate",
		Short: "Print the health checks as a patch to argocd-cm",
		Long: `Print the bundle, which is hookhealth's health checks and those of --rules, as a file of its own for
the way in which you install Argo CD. If you keep argocd-cm or Helm values in Git, use merge instead.
The scripts are the same for every --argocd-version; only the advice at the top of the file differs.

In a project, it prints the project's bundle.`,
		Example: `  hookhealth generate > argocd-cm.patch.yaml
  hookhealth generate --format kustomize --out components/hookhealth`,
		Args: usage(0, 0),
	}).inProject().withBundle()
	format, out := addChoice(c, new(generator.Format), "format", "", "the `FORMAT` that your installer takes; "+
		"patch is for kubectl, and scripts is a GROUP/KIND/health.lua for each check", generator.Formats()...), c.outFlags()
	list := c.Flags().Bool("list", false, "list the built-in and optional checks, and generate nothing")
	return c.does(func(r command.Run, _ []string) error {
		switch {
		case *list && out.Dir != "":
			return errors.New("--list writes no files; leave out --out")
		case *list:
			return r.ListChecks()
		}
		return r.Generate(*format, *out)
	})
}

func mergeCommand() *subcommand {
	c := newSubcommand(&cobra.Command{
		Use:   "merge [FILE]",
		Short: "Put the health checks into your own argocd-cm, Helm values or ArgoCD resource",
		Long: `Put the health checks into your own argocd-cm, Helm values or ArgoCD resource, and print
the result. Every byte outside hookhealth's keys is kept. Nothing is taken out without --prune
or --remove, and then only what hookhealth wrote. In a project, FILE defaults to its last config.`,
		Example: `  hookhealth merge argocd-cm.yaml --write
  hookhealth merge values.yaml --prune --check
  hookhealth merge values.yaml --remove --write`,
		Args: usage(0, 1),
	}).inProject().withBundle()
	var o command.MergeOptions
	flags := c.Flags()
	flags.BoolVar(&o.Write, "write", false, "change the file instead of printing it")
	flags.BoolVar(&o.Check, "check", false, "change nothing; show a diff and exit 1 if the file is out of date")
	flags.BoolVar(&o.Force, "force", false, "replace scripts of yours: written, edited, or compiled from rules that are not given")
	flags.BoolVar(&o.Prune, "prune", false, "also take out what hookhealth wrote before and no longer would")
	flags.BoolVar(&o.Remove, "remove", false, "take out all that hookhealth wrote, and add nothing")
	return c.does(func(r command.Run, args []string) error { return r.Merge(args, o) })
}
