package cli

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/hookhealth/hookhealth/controller/lifecycle"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/project"
	"github.com/hookhealth/hookhealth/internal/project/command"
	"github.com/hookhealth/hookhealth/internal/report"
	"github.com/hookhealth/hookhealth/internal/suggest"
)

// A subcommand binds its flags to the fields of a [command.Run].
type subcommand struct {
	*cobra.Command
	run command.Run
	// origins has the place where each setting notes that its flag was given.
	origins map[string]*project.Origin
	// projectFile is nil for a command that reads none.
	projectFile *string
	noProject   bool
	// discovers, unless it is nil, says whether to go by what the repository holds if there is no project file.
	discovers func() bool
}

func newSubcommand(cmd *cobra.Command) *subcommand {
	return &subcommand{Command: cmd, origins: map[string]*project.Origin{}}
}

// does gives the subcommand its work, which gets the flags laid over the project's settings.
func (c *subcommand) does(work func(r command.Run, args []string) error) *subcommand {
	c.RunE = func(_ *cobra.Command, args []string) (err error) {
		for name, origin := range c.origins {
			if c.Flags().Changed(name) {
				origin.Name = "--" + name
			}
		}
		r := c.run
		r.Stdin, r.Stdout, r.Stderr = c.InOrStdin(), c.OutOrStdout(), c.ErrOrStderr()
		return r.Do(c.CommandPath(), func(r command.Run) error {
			if r.Project, err = c.openProject(r); err != nil {
				return err
			}
			if r.Project != nil {
				r.Settings = r.Or(r.Project.Settings)
			}
			if err = work(r, args); c.Flag("kubeconfig") != nil {
				return withClusterAdvice(err)
			}
			return err
		})
	}
	return c
}

// projectFields has the field of the project file that stands for a flag.
var projectFields = map[string]string{
	"argocd-version": "argocdVersion", "argocd-source": "argocdSource", "config": "config",
	"rules": "rules", "include": "include", "exclude": "exclude",
	"disable": "lint.disable", "admission-installed": "lint.admissionInstalled",
	"keep-jobs": "lint.keepJobs", "argocd-server-side-diff": "lint.serverSideDiff",
}

// gives returns the name of a flag, having noted which setting it gives.
func (c *subcommand) gives(origin *project.Origin, name string) string {
	c.origins[name] = origin
	return name
}

func (c *subcommand) withProjectFile() *subcommand {
	c.projectFile = c.Flags().String("project-file", "", "take the defaults from `FILE`, and not from the nearest "+project.FileName)
	return c
}

func (c *subcommand) inProject() *subcommand {
	c.Flags().BoolVar(&c.noProject, "no-project", false, "take no defaults from "+project.FileName)
	return c.withProjectFile()
}

// withOutput offers some formats besides text.
func (c *subcommand) withOutput(formats ...report.Format) *subcommand {
	addChoice(c, &c.run.Format, "output", "o", "print the result in this `FORMAT`", append([]report.Format{report.Text}, formats...)...)
	return c
}

const versionHelp = "the Argo CD that you run; from 2.8 on, and X.Y means its last patch"

func (c *subcommand) withVersion() *subcommand {
	if c.origins["argocd-version"] == nil {
		c.Flags().Var(versionFlag{&c.run.Version.Value}, c.gives(&c.run.Version.Origin, "argocd-version"), versionHelp)
	}
	return c
}

func (c *subcommand) withSource() *subcommand {
	c.sourceFlag(&c.run.Source, "argocd-source",
		"read Argo CD's own Lua checks from `DIR`, a checkout of its source; it gives the version too, unless you do")
	return c.withVersion()
}

// withBundle adds the flags that choose the checks.
func (c *subcommand) withBundle() *subcommand {
	s, flags := &c.run.Settings, c.Flags()
	flags.StringArrayVar(&s.Rules.Value, c.gives(&s.Rules.Origin, "rules"), nil,
		"add your own checks from a file or folder at `PATH`; repeatable")
	flags.StringSliceVar(&s.Include.Value, c.gives(&s.Include.Origin, "include"), nil,
		"add the optional check for `KIND`; generate --list names them; repeatable")
	flags.StringSliceVar(&s.Exclude.Value, c.gives(&s.Exclude.Origin, "exclude"), nil,
		"leave out the built-in check for `KIND`, and its ignoreDifferences; all leaves out every one; repeatable")
	return c.withVersion()
}

const configHelp = "read argocd-cm from `FILE`: the ConfigMap, Helm values or an ArgoCD resource"

func (c *subcommand) withConfig() *subcommand {
	c.configFlag(&c.run.Config, "config", configHelp)
	return c
}

// withScripts adds the flags that describe an Argo CD in which checks run.
func (c *subcommand) withScripts() *subcommand {
	c.Flags().BoolVar(&c.run.OpenLibs, "open-libs", false,
		"run every script with useOpenLibs, which opens string, math and the rest, as Argo CD runs those that it ships")
	return c.withConfig().withBundle().withSource()
}

// withLint adds the flags that describe the cluster and choose the rules.
func (c *subcommand) withLint() *subcommand {
	s, flags := &c.run.Settings, c.Flags()
	flags.StringSliceVar(&s.Disable.Value, c.gives(&s.Disable.Origin, "disable"), nil, "switch a `RULE` of lint off; repeatable")
	flags.BoolVar(&s.Admission.Value, c.gives(&s.Admission.Origin, "admission-installed"), false,
		"leave out what hookhealth's admission layer and bundle cure")
	addKeepFlags(flags, &s.KeepJobs.Value, &s.ServerSideDiff.Value)
	c.gives(&s.KeepJobs.Origin, "keep-jobs")
	c.gives(&s.ServerSideDiff.Origin, "argocd-server-side-diff")
	return c.withConfig().withSource()
}

// withRendering adds the flags of a command that may run helm, kustomize and git.
func (c *subcommand) withRendering() *subcommand {
	c.Flags().BoolVar(&c.run.Offline, "offline", false,
		"use only the checkout and the cache, and skip what needs the network; a branch or a range of versions is what the last run fetched")
	return c
}

func (c *subcommand) configFlag(config *project.Paths, name, help string) {
	c.Flags().StringArrayVar(&config.Value, c.gives(&config.Origin, name), nil, help+"; repeatable, and a later file wins key by key")
}

func (c *subcommand) sourceFlag(source *project.Setting[string], name, help string) {
	c.Flags().StringVar(&source.Value, c.gives(&source.Origin, name), "", help)
	cobra.CheckErr(c.MarkFlagDirname(name))
}

// rigorFlags adds the flags that make a test harder to pass.
func (c *subcommand) rigorFlags() *command.TestOptions {
	o := &command.TestOptions{}
	c.Flags().BoolVar(&o.Mutate, "mutate", false, "take each field of each fixture away to find crashes, and try other orders")
	c.Flags().Float64Var(&o.MinCover, "min-cover", 0, "fail if fixtures reach under `PERCENT` of any check under test")
	return o
}

// changeFlags adds the flags that name a change.
func (c *subcommand) changeFlags(o *command.ChangeOptions) {
	c.Flags().Func("base", "judge the change since `REF`, such as the branch that a pull request is for", func(ref string) error {
		// This is what an unset variable leaves.
		if o.Base = ref; ref == "" {
			return errors.New("name a branch or a commit")
		}
		return nil
	})
	c.Flags().StringSliceVar(&o.Accept, "accept", nil,
		"with --base, let the findings about `OBJECT` through: Kind/namespace/name, or a glob; repeatable")
	c.Flags().StringVar(&o.Summary, "summary", "", "also write the report as Markdown to `FILE`")
}

func (c *subcommand) outFlags() *command.Out {
	out := &command.Out{}
	c.Flags().StringVar(&out.Dir, "out", "", "write files into `DIR` instead of printing them")
	c.Flags().BoolVar(&out.Force, "force", false, "with --out, replace files that are not hookhealth's, or that may have been edited")
	return out
}

// addKeepFlags adds the flags that decide which ordinary Jobs are kept.
func addKeepFlags(flags *pflag.FlagSet, keep *lifecycle.KeepJobs, serverSideDiff *bool) {
	flags.Var(keepJobsFlag{keep}, "keep-jobs",
		"the `MODE` in which the controller keeps ordinary Jobs after their TTL: safe or always; safe keeps those that Argo CD can "+
			"replace (Force=true), whose Application self-heals, or that ask to be kept")
	flags.BoolVar(serverSideDiff, "argocd-server-side-diff", false,
		"Argo CD has server-side diff on for every Application (controller.diff.server.side)")
}

type keepJobsFlag struct{ *lifecycle.KeepJobs }

func (keepJobsFlag) Type() string { return "string" }

type versionFlag struct{ *argocd.Version }

// String keeps the patch, since manifests passes the flag on to the controller.
func (f versionFlag) String() string { return f.Full() }

func (versionFlag) Type() string { return "X.Y[.Z]" }

// A choice is a flag that takes one of a few words.
type choice[S ~string] struct {
	value   *S
	choices []S
}

// addChoice returns the place of the value. The first choice is the default, and all follow the first clause of the help.
func addChoice[S ~string](c *subcommand, value *S, name, shorthand, help string, choices ...S) *S {
	*value = choices[0]
	flag := choice[S]{value, choices}
	words := flag.words()
	first, more, hasMore := strings.Cut(help, "; ")
	if help = first + ": " + strings.Join(words, ", "); hasMore {
		help += "; " + more
	}
	c.Flags().VarP(flag, name, shorthand, help)
	cobra.CheckErr(c.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)))
	return value
}

func (c choice[S]) words() (words []string) {
	for _, word := range c.choices {
		words = append(words, string(word))
	}
	return words
}

// choicesOf returns nil for a flag that is no choice, or is nil.
func choicesOf(flag *pflag.Flag) []string {
	if flag != nil {
		if c, isChoice := flag.Value.(interface{ words() []string }); isChoice {
			return c.words()
		}
	}
	return nil
}

func (c choice[S]) Set(text string) error {
	if !slices.Contains(c.choices, S(text)) {
		return errors.New(suggest.From(S(text), c.choices))
	}
	*c.value = S(text)
	return nil
}

func (c choice[S]) String() string { return string(*c.value) }

func (choice[S]) Type() string { return "string" }
