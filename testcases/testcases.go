// Package testcases tests health scripts against fixtures, in the layout that
// Argo CD uses for its own:
//
//	<group>/<Kind>/health.lua
//	<group>/<Kind>/health_test.yaml
//	<group>/<Kind>/ignore_test.yaml
//	<group>/<Kind>/testdata/*.yaml
//
// The ignore_test.yaml is hookhealth's addition, and tests ignoreDifferences.
// [Run] tests such trees, and can also mutate the fixtures and measure
// coverage. Package healthtest does the same from go test. The fixtures of the
// built-in checks live here in that layout.
package testcases

import (
	"embed"
	"slices"

	"github.com/hookhealth/hookhealth/generator"
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/machine/parallel"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

//go:embed batch argoproj.io rbac.authorization.k8s.io ServiceAccount
//go:embed jobset.x-k8s.io k6.io kubeflow.org ray.io tekton.dev velero.io
var builtinFixtures embed.FS

// Options says where scripts come from, and what to do besides comparing.
type Options struct {
	// Config names a file that holds argocd-cm, as a ConfigMap, Helm values or an
	// ArgoCD resource. If it is set, its scripts are the only ones.
	Config string
	// Bundle answers for kinds that have no health.lua. Nil means the built-in
	// checks.
	Bundle *generator.Bundle
	// Prefer lists the kinds for which Bundle answers even if there is a
	// health.lua, which may be older than the rules.
	Prefer []health.GroupKind
	// OpenLibs runs every script as with useOpenLibs, as Argo CD runs those that
	// it ships. Otherwise only Config can open them.
	OpenLibs bool
	// ArgoCDSource names a checkout of Argo CD. Its Lua checks answer for the kinds
	// that have no other script.
	ArgoCDSource string
	// Version is the Argo CD to behave as. Zero means that of ArgoCDSource, or else
	// the newest.
	Version argocd.Version

	// Update rewrites each expectation that a script, running without error,
	// does not meet, and each list of ignored fields that is out of date.
	Update bool
	// Mutate runs each script again for every field of its fixtures that it
	// reads, with that field gone.
	Mutate bool
	// Cover records which rules, or lines of Lua, the fixtures reach in each check
	// under test.
	Cover bool
}

// Run tests every health_test.yaml and ignore_test.yaml under paths, or the built-in
// fixtures if there are no paths. It uses every core, and reports in a stable order.
//
// A test file or fixture that cannot be read is a failed case. An error means
// that nothing could be tested, or that an update could not be saved.
func Run(options Options, paths ...string) (*Report, error) {
	if options.Config == "" {
		return RunLayered(nil, options, paths...)
	}
	config, err := yamlfile.Read(options.Config)
	if err != nil {
		return nil, err
	}
	options.Bundle = nil
	return RunLayered([]*yamlfile.File{config}, options, paths...)
}

// RunLayered is [Run] for the command line, with several files in place of options.Config. A
// bundle is laid over them, so that the tests see what a merge would leave there.
func RunLayered(configs []*yamlfile.File, options Options, paths ...string) (*Report, error) {
	r, err := newRunner(configs, options, paths)
	if err != nil {
		return nil, err
	}
	var tests []test
	for found := range parallel.Map(slices.Values(r.tree.testFiles), r.tree.readTests) {
		tests = append(tests, found...)
	}
	outcomes := slices.Collect(parallel.Map(slices.Values(tests), r.run))
	if len(paths) == 0 {
		outcomes = slices.DeleteFunc(outcomes, r.isLeftOut)
	}
	if len(outcomes) == 0 {
		return nil, r.tree.noTests(paths)
	}
	for _, t := range r.tree.misnamedTests() {
		outcomes = append(outcomes, r.run(t))
	}
	if options.Update {
		if err := update(outcomes); err != nil {
			return nil, err
		}
	}
	return r.report(outcomes), nil
}
