package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hookhealth/hookhealth/generator"
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/suggest"
)

// bundleFlags choose the checks, and the Argo CD that they are for.
type bundleFlags struct {
	version                 versionFlag
	cmd                     *cobra.Command
	rules, include, exclude []string
	// own has the kinds that --rules gave, once the bundle is made.
	own []health.GroupKind
}

func addBundleFlags(cmd *cobra.Command) *bundleFlags {
	f := &bundleFlags{cmd: cmd}
	f.version.add(cmd.Flags())
	cmd.Flags().StringArrayVar(&f.rules, "rules", nil, "add your own checks from a file or folder at `PATH`; repeatable")
	cmd.Flags().StringSliceVar(&f.include, "include", nil, "add the optional check for `KIND`: Application")
	cmd.Flags().StringSliceVar(&f.exclude, "exclude", nil, "leave out the built-in check for `KIND`, and its ignoreDifferences")
	return f
}

func (f *bundleFlags) bundle() (*generator.Bundle, error) {
	builtin := health.Builtin()
	excluded, err := pick("--exclude", f.exclude, builtin)
	if err != nil {
		return nil, err
	}
	included, err := pick("--include", f.include, health.Optional())
	if err != nil {
		return nil, err
	}
	own, err := readRules(f.cmd, f.rules)
	if err != nil {
		return nil, err
	}
	for _, check := range own {
		f.own = append(f.own, check.GroupKind)
		noteOddKind(f.cmd, check.GroupKind)
	}
	checks := slices.DeleteFunc(builtin, func(c health.Check) bool {
		return slices.ContainsFunc(excluded, func(e health.Check) bool { return e.GroupKind == c.GroupKind })
	})
	if checks = slices.Concat(checks, included, own); len(checks) == 0 {
		return nil, errors.New("--exclude leaves no check; keep at least one")
	}
	return generator.NewBundle(checks)
}

// notWith refuses flags that a config would silently stand in for.
func (f *bundleFlags) notWith(config string) error {
	if config != "" && len(f.rules)+len(f.include)+len(f.exclude) > 0 {
		return errors.New("with --config, its scripts are the only ones; leave out --rules, --include and --exclude, or merge them into it")
	}
	return nil
}

// pick returns the checks that are named, as Kind or as group/Kind.
func pick(flag string, names []string, from []health.Check) ([]health.Check, error) {
	kinds := make([]string, len(from))
	for i, check := range from {
		_, kinds[i] = check.GroupKind.Split()
	}
	var picked []health.Check
	for _, name := range names {
		i := max(slices.Index(kinds, name), slices.IndexFunc(from, func(c health.Check) bool { return string(c.GroupKind) == name }))
		if i < 0 {
			return nil, fmt.Errorf("%s: unknown kind %q; %s", flag, name, suggest.From(name, kinds))
		}
		picked = append(picked, from[i])
	}
	return picked, nil
}
