package cli

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hookhealth/hookhealth/internal/report"
	"github.com/hookhealth/hookhealth/testcases"
)

func testCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "test [PATH...]",
		Short: "Test health checks against fixtures",
		Long: `Test health checks against every health_test.yaml under each PATH, or against the built-in
fixtures. A fixture's own group and kind choose its script: from --config or --rules,
or else from <group>/<Kind>/health.lua under PATH, or else from hookhealth's checks.`,
		Example: `  hookhealth test
  hookhealth test checks/ --config argocd-cm.yaml --mutate --min-cover 90`,
	}
	var options testcases.Options
	checks := addBundleFlags(cmd)
	format := addChoice(cmd, "output", "o", "format", report.Text, report.JSON, report.JUnit, report.GitHub)
	flags := cmd.Flags()
	flags.StringVar(&options.Config, "config", "", configHelp)
	flags.BoolVar(&options.OpenLibs, "open-libs", false, openLibsHelp)
	flags.BoolVar(&options.Update, "update", false, "write each script's answer in place of an expectation that it does not meet")
	flags.BoolVar(&options.Mutate, "mutate", false, "look for crashes by taking each field of each fixture away")
	flags.BoolVar(&options.Cover, "cover", false, "list the lines that no fixture reaches")
	minCover := flags.Float64("min-cover", 0, "fail if fixtures reach under `PERCENT` of any script's lines")

	cmd.RunE = func(cmd *cobra.Command, paths []string) (err error) {
		if !(*minCover >= 0 && *minCover <= 100) {
			return errors.New("--min-cover must be from 0 to 100")
		}
		if err := checks.notWith(options.Config); err != nil {
			return err
		}
		options.Cover = options.Cover || *minCover > 0
		options.Version = checks.version.Version
		if options.Config == "" {
			if options.Bundle, err = checks.bundle(); err != nil {
				return err
			}
			options.Prefer = checks.own
		}
		if (options.Config != "" || checks.own != nil) && len(paths) == 0 {
			notef(cmd, "no PATH, so these are hookhealth's own fixtures; name a folder to test yours")
		}
		if options.Config != "" {
			if options.Config, options.ConfigContent, err = readInput(cmd, options.Config); err != nil {
				return err
			}
		}
		result, err := testcases.Run(options, paths...)
		if err != nil {
			return err
		}
		tests := report.Tests{Report: result, MinCover: *minCover, Mutated: options.Mutate}
		if err := tests.Write(cmd.OutOrStdout(), format.value); err != nil {
			return err
		}
		crashed := slices.ContainsFunc(result.Crashes, func(c testcases.Crash) bool { return c.Realistic })
		if result.Failed > 0 || crashed || slices.ContainsFunc(result.Coverage, tests.IsUnder) {
			return errFindings
		}
		return nil
	}
	return cmd
}

const (
	configHelp   = "take the scripts from `FILE`: argocd-cm, Helm values or an ArgoCD resource"
	openLibsHelp = "run every script with useOpenLibs, as Argo CD runs those that it ships"
)
