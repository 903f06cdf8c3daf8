package cli

import (
	"github.com/spf13/cobra"

	"github.com/hookhealth/hookhealth/internal/project/command"
	"github.com/hookhealth/hookhealth/internal/report"
)

func appsCommand() *subcommand {
	c := newSubcommand(&cobra.Command{
		Use:   "apps",
		Short: "Render and judge every Application of the repository",
		Long: `Find the repository's Applications, render each with your helm, kustomize and git, and judge it
with the rules of lint. It starts from apps.roots in .hookhealth.yaml, or else searches the repository.
Nothing in the checkout is changed.

An Application has failed if Argo CD could not render it either, and is skipped if there is no
telling. Errors and warnings exit 1. So does a skipped Application, unless apps.skip names it or
--offline is the cause.

In a project, it takes the config, the version, the source, apps, and the fields under lint but paths.`,
		SuggestFor: []string{"list", "ls", "applications"},
		Example: `  hookhealth apps
  hookhealth apps --offline -o json`,
		Args: usage(0, 0),
	}).inProject().withLint().withRendering().withOutput(report.JSON, report.GitHub)
	c.discovers = always
	return c.does(func(r command.Run, _ []string) error { return r.ListApps() })
}

func renderCommand() *subcommand {
	c := newSubcommand(&cobra.Command{
		Use:   "render APP",
		Short: "Print the manifests of one Application",
		Long: `Print the manifests of one of the repository's Applications, as Argo CD would hold them before it
marks them as that Application's. They include its Secrets. APP is a name that apps lists, or
NAMESPACE/NAME. The exit code is 1 if the Application cannot be rendered.

In a project, it takes the config, the version and apps.`,
		SuggestFor: []string{"template", "build"},
		Example: `  hookhealth render shop
  hookhealth render --offline shop | kubectl diff -n shop -f -`,
		Args: usage(1, 1),
	}).inProject().withConfig().withVersion().withRendering()
	c.discovers = always
	return c.does(func(r command.Run, args []string) error { return r.Render(args[0]) })
}
