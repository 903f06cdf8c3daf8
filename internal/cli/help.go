package cli

import (
	"strings"

	"github.com/spf13/cobra"
)

// The help lists commands in the order in which they are added.
func init() { cobra.EnableCommandSorting = false }

const repositoryGroup = "repository"

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use: "hookhealth",
		Long: `hookhealth tells you what your repository, and a pull request to it, will do in Argo CD, and
makes Jobs, hooks and health checks behave. To start, run "hookhealth check" in your repository.`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	group := func(id, title string, commands ...*subcommand) {
		root.AddGroup(&cobra.Group{ID: id, Title: title})
		for _, c := range commands {
			c.GroupID = id
			root.AddCommand(c.Command)
		}
	}
	group(repositoryGroup, "Check a repository, or a change to it:",
		checkCommand(), planCommand(), appsCommand(), renderCommand(), lintCommand(), initCommand())
	group("health", "Install and test health checks:",
		mergeCommand(), generateCommand(), testCommand(), evalCommand(), compareCommand())
	group("cluster", "Look after the hooks and Jobs of a cluster:",
		doctorCommand(), manifestsCommand(), controllerCommand(), uninstallCommand())
	root.AddCommand(versionCommand(),
		&cobra.Command{Use: "exit-codes", Short: "Exit codes", Long: exitCodesHelp},
		&cobra.Command{Use: "environment", Short: "Environment variables", Long: environmentHelp})

	// A command inherits its parent's template, and the root's own must fit on one screen.
	ofCommand := strings.Replace(root.UsageTemplate(), ".LocalFlags.FlagUsages", ".LocalFlags.FlagUsagesWrapped 120", 1)
	root.SetUsageTemplate("{{if .HasParent}}" + ofCommand + "{{else}}" + rootUsage + "{{end}}")
	return root
}

const rootUsage = `{{range $group := .Groups}}{{.Title}}
{{range $.Commands}}{{if eq .GroupID $group.ID}}  {{rpad .Name .NamePadding}} {{.Short}}
{{end}}{{end}}
{{end}}There are also "hookhealth version", and "hookhealth completion" for your shell.
To read more, run "hookhealth help" with a command, or with exit-codes or environment.
`

const exitCodesHelp = `Results go to standard output, and notes and errors to standard error. As a path, "-" names
standard input.

  0    All is well. There may be notes.
  1    There are failed tests, errors or warnings, a config that is out of date, or a changed status.
  2    The usage is wrong, the input cannot be read or has nothing to check, or a program is missing.
  130  The command was interrupted while it rendered.`

const environmentHelp = `hookhealth has no variables of its own. It passes the environment on to helm, kustomize and git, so
your credentials and proxies apply.

  GITHUB_STEP_SUMMARY  With -o github, names the file that gets the job's summary. GitHub sets it.
  GOMEMLIMIT           Raises the limit on memory, which is 1 GiB. Give a size such as 4GiB.
  KUBECONFIG           Names the cluster for the commands that have --kubeconfig, as it does for kubectl.
  PATH                 Is searched for helm, kustomize and git.
  TMPDIR               Holds the scratch copies that are rendered, until the command ends.
  XDG_CACHE_HOME       On Linux, holds the folder hookhealth, with fetched charts and repositories. The default is ~/.cache.`
