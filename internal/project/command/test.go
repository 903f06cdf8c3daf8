package command

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/report"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
	"github.com/hookhealth/hookhealth/testcases"
)

// TestOptions say what to do besides comparing answers.
type TestOptions struct {
	Update, Mutate, Cover bool
	// MinCover is a percentage.
	MinCover float64
}

// Test runs the tests under some paths, or else the project's, or else hookhealth's own.
func (r Run) Test(paths []string, o TestOptions) error {
	// Asking whether the value is in range, and not out of it, also refuses NaN.
	if isPercentage := o.MinCover >= 0 && o.MinCover <= 100; !isPercentage {
		return errors.New("--min-cover must be from 0 to 100")
	}
	argo, err := r.argoCD()
	if err != nil {
		return err
	}
	c, err := r.checks()
	if err != nil {
		return err
	}
	if len(paths) == 0 {
		if err := cmp.Or(r.Tests.Check(), r.checkHasTests()); err != nil {
			return err
		}
		paths = r.Tests.Value
	}
	options := testcases.Options{
		Bundle: c.bundle, Prefer: c.own, OpenLibs: r.OpenLibs, ArgoCDSource: r.Source.Value, Version: argo.Version,
		Update: o.Update, Mutate: o.Mutate, Cover: o.Cover || o.MinCover > 0,
	}
	result, err := testcases.RunLayered(c.configs, options, paths...)
	if err != nil {
		return err
	}
	tests := report.Tests{Report: result, MinCover: o.MinCover, Mutated: o.Mutate}
	if err := tests.Write(r.Stdout, r.Format); err != nil {
		return err
	}
	if argo.source == nil {
		r.noteUnknownVersion(argo.Version)
	}
	r.noteAssumedVersion(argo.Version.IsAssumed() && differsOnOldest(c.configs, options, paths, result))
	if tests.Fails() {
		return faults(tests.Faults())
	}
	return nil
}

// checkHasTests keeps a run of hookhealth's fixtures from passing for one of the user's.
func (r Run) checkHasTests() error {
	const advice = "nothing to test; name the folder that holds your health_test.yaml files"
	switch {
	case len(r.Tests.Value) > 0:
		return nil
	case r.Project != nil:
		return fmt.Errorf("%s, or list it under tests in %s", advice, r.Project.File)
	case r.hasConfig():
		return errors.New(advice + "; to make one, pipe objects into: hookhealth init GROUP/KIND --config FILE")
	case len(r.Rules.Value) > 0 || r.Source.Value != "":
		return errors.New(advice)
	}
	return nil
}

// differsOnOldest reports whether the oldest Argo CD would fail other cases, or find other crashes.
func differsOnOldest(configs []*yamlfile.File, options testcases.Options, paths []string, result *testcases.Report) bool {
	// Every version reads a plain status alike, so most runs need no second one.
	isUnusual := func(c testcases.Case) bool {
		return c.Got.Status == "" || c.GotDeletionMessage != c.WantDeletionMessage
	}
	if len(paths) == 0 || (!options.Mutate && !slices.ContainsFunc(result.Cases, isUnusual)) {
		return false
	}
	options.Version, options.Update, options.Cover = argocd.Oldest(), false, false
	oldest, err := testcases.RunLayered(configs, options, paths...)
	if err != nil {
		return false
	}
	endAlike := func(a, b testcases.Case) bool { return a.OK == b.OK }
	return !slices.EqualFunc(result.Cases, oldest.Cases, endAlike) || len(result.Crashes) != len(oldest.Crashes)
}
