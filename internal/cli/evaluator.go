package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/hookhealth/hookhealth/generator"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/builtin"
	"github.com/hookhealth/hookhealth/internal/eval"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
	"github.com/hookhealth/hookhealth/lua"
)

// evaluatorFlags describe one Argo CD, for eval and for the new side of compare.
type evaluatorFlags struct {
	checks   *bundleFlags
	source   sourceFlag
	config   configFlag
	openLibs bool
}

func addEvaluatorFlags(cmd *cobra.Command) *evaluatorFlags {
	f := &evaluatorFlags{checks: addBundleFlags(cmd)}
	f.source.add(cmd, "argocd-source")
	f.config.add(cmd, "config", configHelp)
	cmd.Flags().BoolVar(&f.openLibs, "open-libs", false, openLibsHelp)
	return f
}

// load reads --config, compiles the bundle, or does both if withBundle is set.
func (f *evaluatorFlags) load(cmd *cobra.Command, withBundle bool) (customChecks, error) {
	checks := customChecks{openLibs: f.openLibs}
	err := f.checks.notWithConfig(f.config)
	if err != nil {
		return checks, err
	}
	if withBundle || !f.config.isSet() {
		checks.bundle, err = f.checks.bundle()
		if err != nil {
			return checks, err
		}
	}
	checks.configs, err = f.config.parse(cmd)
	return checks, err
}

// customChecks are what is added to Argo CD: configs, a bundle, both or nothing.
type customChecks struct {
	configs  []*yamlfile.File
	bundle   *generator.Bundle
	openLibs bool
}

func (c customChecks) evaluator(version argocd.Version) (eval.Evaluator, error) {
	sandbox := lua.Options{OpenLibs: c.openLibs, Version: version}
	switch {
	case len(c.configs) > 0:
		return eval.ForConfig(c.configs, c.bundle, sandbox)
	case c.bundle != nil:
		return eval.ForBundle(c.bundle, sandbox), nil
	}
	return eval.Stock(version), nil
}

// describe names an Argo CD that has the checks.
func (c customChecks) describe(version argocd.Version) string {
	switch {
	case len(c.configs) > 0 && c.bundle != nil:
		return fmt.Sprintf("Argo CD %s with %s and hookhealth's bundle", version.Full(), namesOf(c.configs))
	case len(c.configs) > 0:
		return fmt.Sprintf("Argo CD %s with %s", version.Full(), namesOf(c.configs))
	case c.bundle != nil:
		return fmt.Sprintf("Argo CD %s with hookhealth's bundle", version.Full())
	}
	return "stock Argo CD " + version.Full()
}

// noteUnknownVersion says so if a version is newer than any that hookhealth knows.
func noteUnknownVersion(cmd *cobra.Command, version argocd.Version) {
	var newest argocd.Version
	if version.CompareMinor(newest) > 0 {
		notef(cmd, "Argo CD %s is newer than this hookhealth knows, so it is taken to behave as %s; "+
			"only its Lua checks, if its source is given, can differ", version, newest)
	}
}

// fix tells the user how to give the flag the source of a version.
func (f *sourceFlag) fix(version argocd.Version) string {
	return fmt.Sprintf("add --%s %s after running: %s", f.name, builtin.SourceDir(version), builtin.SourceCommand(version))
}
