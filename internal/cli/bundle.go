package cli

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hookhealth/hookhealth/generator"
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/health/celrules"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/kube/kinds"
)

// bundleFlags choose the checks, and the Argo CD that they are for.
type bundleFlags struct {
	cmd       *cobra.Command
	version   versionFlag
	selection generator.Selection
}

func addBundleFlags(cmd *cobra.Command) *bundleFlags {
	f := &bundleFlags{cmd: cmd}
	flags := cmd.Flags()
	f.version.add(flags)
	flags.StringArrayVar(&f.selection.Rules, "rules", nil,
		"add your own checks from a file or folder at `PATH`; repeatable")
	flags.StringSliceVar(&f.selection.Include, "include", nil,
		"add the optional check for `KIND`; generate --list names them")
	flags.StringSliceVar(&f.selection.Exclude, "exclude", nil,
		"leave out the built-in check for `KIND`, and its ignoreDifferences; all leaves out every one")
	return f
}

// bundle returns the checks that the flags choose.
func (f *bundleFlags) bundle() (*generator.Bundle, error) {
	bundle, _, err := f.load()
	return bundle, err
}

// load also returns the kinds that --rules gave.
func (f *bundleFlags) load() (*generator.Bundle, []health.GroupKind, error) {
	f.selection.Stdin = f.cmd.InOrStdin()
	f.selection.Note = func(message string) { notef(f.cmd, "%s", message) }
	bundle, own, err := generator.Load(f.selection)
	if errors.Is(err, generator.ErrNoChecks) && f.mayBeEmpty() {
		bundle, err = generator.NewBundle(nil)
	}
	if err != nil {
		for _, fault := range celrules.Faults(err) {
			notef(f.cmd, "%v", f.blameFlag(fault))
		}
		return nil, nil, errReported
	}
	for _, gk := range own {
		noteOddKind(f.cmd, gk)
	}
	noteWildcards(f.cmd, bundle.Customizations())
	return bundle, own, nil
}

// mayBeEmpty is true in a project that can have all its scripts in its config. Generate
// would have nothing to print.
func (f *bundleFlags) mayBeEmpty() bool {
	p := projectOf(f.cmd)
	return p != nil && len(p.Config.List()) > 0 && f.cmd.Name() != "generate"
}

// blameFlag names the flag or field behind an error of [generator.Load], if there is one.
func (f *bundleFlags) blameFlag(err error) error {
	unknown, isUnknown := errors.AsType[*generator.UnknownKindError](err)
	switch {
	case isUnknown && unknown.Excluded:
		return fmt.Errorf("%s: %w", originOf(f.cmd, "exclude"), err)
	case isUnknown:
		return fmt.Errorf("%s: %w", originOf(f.cmd, "include"), err)
	case errors.Is(err, generator.ErrNoChecks):
		return fmt.Errorf("%s leaves no check; keep at least one, or add rules of your own", originOf(f.cmd, "exclude"))
	}
	return err
}

// notWithConfig refuses these flags beside --config, where they would have no effect.
func (f *bundleFlags) notWithConfig(config configFlag) error {
	given := f.cmd.Flags().Changed
	s := f.selection
	anyGiven := given("rules") && len(s.Rules) > 0 || given("include") && len(s.Include) > 0 || given("exclude") && len(s.Exclude) > 0
	if given("config") && config.isSet() && anyGiven {
		return errors.New("with --config, its scripts are the only ones; " +
			"leave out --rules, --include and --exclude, or merge them into it")
	}
	return nil
}

// laysOver reports whether the bundle is laid over a config, as it is in a project. It
// says so if --config was given, which anywhere else names the only scripts.
func (f *bundleFlags) laysOver(config configFlag) bool {
	p := projectOf(f.cmd)
	if p == nil || !config.isSet() {
		return false
	}
	if f.cmd.Flags().Changed("config") {
		notef(f.cmd, "the bundle of %s is laid over --config; for the config's scripts alone, add --no-project", p.File)
	}
	return true
}

// noteOddKind points out a kind that the user is unlikely to mean. It is only a
// note, because an aggregated API may go by any name.
func noteOddKind(cmd *cobra.Command, gk health.GroupKind) {
	if meant, ok := kinds.Misspelt(gk); ok {
		notef(cmd, "no object is a %s, so this never applies; write %s", gk, meant)
	} else if gk == "*/*" {
		notef(cmd, "a check for */* also replaces Argo CD's own, such as that for Deployments; name a group")
	}
}

const overlapNote = "%s and %s cover some of the same kinds, and Argo CD picks between their scripts at random; " +
	"narrow one of them"

// noteWildcards points out the kinds that a wildcard covers and may not answer for.
func noteWildcards(cmd *cobra.Command, checks argocd.Customizations) {
	scripted := argocdcm.ScriptedIn(checks)
	for _, gk := range slices.Sorted(maps.Keys(checks)) {
		for _, exact := range scripted.Shadowing(gk) {
			notef(cmd, "the check for %s does not answer for %s, which has a check of its own", gk, exact)
		}
		for _, rival := range scripted.Rivals(gk, checks[gk].Health) {
			// Each pair comes up twice, and is noted once.
			if gk < rival {
				notef(cmd, overlapNote, gk, rival)
			}
		}
	}
}
