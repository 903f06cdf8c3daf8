package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/report"
	"github.com/hookhealth/hookhealth/testcases"
)

type testFlags struct {
	checks   *bundleFlags
	source   sourceFlag
	config   configFlag
	format   *choice[report.Format]
	options  testcases.Options
	minCover float64
}

func testCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "test [PATH...]",
		Short: "Test health checks and ignoreDifferences against fixtures",
		Long: `Test health checks against every health_test.yaml under each PATH. With no PATH and no
scripts of yours, it runs hookhealth's own fixtures.

A fixture's own group and kind choose its script: from --config or --rules,
or else from <group>/<Kind>/health.lua under PATH, or else from hookhealth's checks,
or else from Argo CD's own in --argocd-source.

Each ignore_test.yaml lists the fields of its fixtures that Argo CD is to ignore. It is
tested against the ignoreDifferences of --config, or else of --rules and hookhealth's checks.

In a project, PATH defaults to its tests, and the scripts are those of its config, with
hookhealth's and its rules laid over them.`,
		Example: `  hookhealth test
  hookhealth test checks/ --config argocd-cm.yaml --mutate --min-cover 90`,
	}
	f := &testFlags{
		checks: addBundleFlags(cmd),
		format: addChoice(cmd, "output", "o", "format", report.Text, report.JSON, report.JUnit, report.GitHub),
	}
	f.source.add(cmd, "argocd-source")
	f.config.add(cmd, "config", configHelp)
	flags := cmd.Flags()
	flags.BoolVar(&f.options.OpenLibs, "open-libs", false, openLibsHelp)
	flags.BoolVar(&f.options.Update, "update", false,
		"write each script's answer, or the ignored fields, in place of an expectation that is not met")
	flags.BoolVar(&f.options.Cover, "cover", false, "list the rules, or lines of Lua, that no fixture reaches")
	addRigorFlags(cmd, &f.options.Mutate, &f.minCover)
	cmd.RunE = f.run
	return cmd
}

// addRigorFlags adds the flags that make a test harder to pass, which check has too.
func addRigorFlags(cmd *cobra.Command, mutate *bool, minCover *float64) {
	cmd.Flags().BoolVar(mutate, "mutate", false, "take each field of each fixture away to find crashes, and try other orders")
	cmd.Flags().Float64Var(minCover, "min-cover", 0, "fail if fixtures reach under `PERCENT` of any check under test")
}

func (f *testFlags) run(cmd *cobra.Command, paths []string) error {
	// Asking whether the value is in range, and not out of it, also refuses NaN.
	isPercentage := f.minCover >= 0 && f.minCover <= 100
	if !isPercentage {
		return errors.New("--min-cover must be from 0 to 100")
	}
	options, err := f.runOptions(cmd)
	if err != nil {
		return err
	}
	if err := f.needsTests(cmd, paths); err != nil {
		return err
	}
	result, err := testcases.Run(options, paths...)
	if err != nil {
		return err
	}
	tests := report.Tests{Report: result, MinCover: f.minCover, Mutated: options.Mutate}
	if err := tests.Write(cmd.OutOrStdout(), f.format.value); err != nil {
		return err
	}
	if options.ArgoCDSource == "" {
		noteUnknownVersion(cmd, options.Version)
	}
	if isAssumed(options.Version) && differsOnOldest(options, paths, result) {
		noteAssumedVersion(cmd)
	}
	if tests.Fails() {
		return errFindings
	}
	return nil
}

// runOptions completes the options with the scripts that the flags name.
func (f *testFlags) runOptions(cmd *cobra.Command) (testcases.Options, error) {
	options := f.options
	options.Cover = options.Cover || f.minCover > 0
	// This also settles the version, which may be the source's.
	if _, err := f.source.open(cmd, &f.checks.version); err != nil {
		return options, err
	}
	options.ArgoCDSource = f.source.dir
	options.Version = f.checks.version.Version
	if err := f.checks.notWithConfig(f.config); err != nil {
		return options, err
	}

	var err error
	options.MergeBundle = f.checks.laysOver(f.config)
	if options.MergeBundle || !f.config.isSet() {
		options.Bundle, options.Prefer, err = f.checks.load()
		if err != nil {
			return options, err
		}
	}
	configs, err := f.config.read(cmd)
	if err != nil || len(configs) == 0 {
		return options, err
	}
	options.Config, options.ConfigContent = configs[0].name, configs[0].content
	for _, config := range configs[1:] {
		options.MoreConfigs = append(options.MoreConfigs, testcases.ConfigFile{Name: config.name, Content: config.content})
	}
	return options, nil
}

// needsTests keeps a run of hookhealth's fixtures from passing for one of the user's.
func (f *testFlags) needsTests(cmd *cobra.Command, paths []string) error {
	const advice = "nothing to test; name the folder that holds your health_test.yaml files"
	p := projectOf(cmd)
	switch {
	case len(paths) > 0:
		return nil
	case p != nil:
		return fmt.Errorf("%s, or list it under tests in %s", advice, p.File)
	case f.config.isSet():
		return errors.New(advice + "; to make one, pipe objects into: hookhealth init GROUP/KIND --config FILE")
	case len(f.checks.selection.Rules) > 0 || f.source.dir != "":
		return errors.New(advice)
	}
	return nil
}

// differsOnOldest reports whether the oldest Argo CD would fail other cases, or find other crashes.
func differsOnOldest(options testcases.Options, paths []string, result *testcases.Report) bool {
	// Every version reads a plain status alike, so most runs need no second one.
	isUnusual := func(c testcases.Case) bool {
		return c.Got.Status == "" || c.GotDeletionMessage != c.WantDeletionMessage
	}
	if len(paths) == 0 || (!options.Mutate && !slices.ContainsFunc(result.Cases, isUnusual)) {
		return false
	}
	options.Version, options.Update, options.Cover = argocd.Oldest(), false, false
	oldest, err := testcases.Run(options, paths...)
	if err != nil {
		return false
	}
	endAlike := func(a, b testcases.Case) bool { return a.OK == b.OK }
	return !slices.EqualFunc(result.Cases, oldest.Cases, endAlike) || len(result.Crashes) != len(oldest.Crashes)
}
