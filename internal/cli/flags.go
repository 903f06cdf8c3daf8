package cli

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/hookhealth/hookhealth/controller/lifecycle"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/suggest"
)

// The help of the flags that eval and test share.
const (
	configHelp   = "take the scripts from `FILE`: argocd-cm, Helm values or an ArgoCD resource"
	openLibsHelp = "run every script with useOpenLibs, as Argo CD runs those that it ships"
)

// versionFlag is --argocd-version.
type versionFlag struct{ argocd.Version }

func (f *versionFlag) add(flags *pflag.FlagSet) {
	flags.Var(f, "argocd-version", "the Argo CD that you run")
}

func (f *versionFlag) Set(text string) (err error) {
	f.Version, err = argocd.ParseVersion(text)
	return err
}

// String keeps the patch, since manifests passes the flag on to the controller.
func (f *versionFlag) String() string { return f.Full() }

func (*versionFlag) Type() string { return "X.Y[.Z]" }

// keepJobsFlag is --keep-jobs.
type keepJobsFlag lifecycle.KeepJobs

var keepJobsWords = []string{lifecycle.KeepSafe: "safe", lifecycle.KeepAlways: "always"}

// addKeepFlags adds the flags that decide which ordinary Jobs are kept.
func addKeepFlags(flags *pflag.FlagSet, policy *lifecycle.Policy) {
	flags.Var((*keepJobsFlag)(&policy.KeepJobs), "keep-jobs",
		"which ordinary Jobs the controller keeps after their TTL: safe, for those that Argo CD can "+
			"replace (Force=true), whose Application self-heals, or that ask to be kept; or always")
	flags.BoolVar(&policy.ServerSideDiff, "argocd-server-side-diff", false,
		"Argo CD has server-side diff on for every Application (controller.diff.server.side)")
}

func (f *keepJobsFlag) Set(text string) error {
	i := slices.Index(keepJobsWords, text)
	if i < 0 {
		return errors.New(suggest.From(text, keepJobsWords))
	}
	*f = keepJobsFlag(i)
	return nil
}

func (f *keepJobsFlag) String() string { return keepJobsWords[*f] }

func (*keepJobsFlag) Type() string { return "string" }

// A choice is a flag that takes one of a few words. The first is the default.
type choice[S ~string] struct {
	value   S
	choices []S
}

func addChoice[S ~string](cmd *cobra.Command, name, shorthand, help string, choices ...S) *choice[S] {
	c := &choice[S]{value: choices[0], choices: choices}
	words := make([]string, len(choices))
	for i, word := range choices {
		words[i] = string(word)
	}
	cmd.Flags().VarP(c, name, shorthand, help+": "+strings.Join(words, ", "))
	complete := cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(name, complete))
	return c
}

func (c *choice[S]) Set(text string) error {
	if !slices.Contains(c.choices, S(text)) {
		return errors.New(suggest.From(S(text), c.choices))
	}
	c.value = S(text)
	return nil
}

func (c *choice[S]) String() string { return string(c.value) }

func (*choice[S]) Type() string { return "string" }
