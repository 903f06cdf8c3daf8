package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/hookhealth/hookhealth/argocd"
	"github.com/hookhealth/hookhealth/internal/suggest"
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

func (*versionFlag) Type() string { return "X.Y" }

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
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)))
	return c
}

func (c *choice[S]) Set(text string) error {
	if !slices.Contains(c.choices, S(text)) {
		return fmt.Errorf("%s", suggest.From(S(text), c.choices))
	}
	c.value = S(text)
	return nil
}

func (c *choice[S]) String() string { return string(c.value) }

func (*choice[S]) Type() string { return "string" }
