// Package testcases tests health scripts against fixtures, in the layout that
// Argo CD uses for its own:
//
//	<group>/<Kind>/health.lua
//	<group>/<Kind>/health_test.yaml
//	<group>/<Kind>/testdata/*.yaml
//
// [Run] tests such trees, and can also mutate the fixtures and measure
// coverage. Package healthtest does the same from go test. The fixtures of the
// built-in checks live here in that layout.
package testcases

import (
	"embed"
	"fmt"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/argocd"
	"github.com/hookhealth/hookhealth/generator"
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/parallel"
	"github.com/hookhealth/hookhealth/internal/scripts"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
	"github.com/hookhealth/hookhealth/lua"
)

//go:embed batch argoproj.io rbac.authorization.k8s.io ServiceAccount
var builtin embed.FS

// Options says where scripts come from, and what to do besides comparing.
type Options struct {
	// Config names a file that holds argocd-cm, as a ConfigMap, Helm values or an
	// ArgoCD resource. If it is set, its scripts are the only ones.
	Config string
	// ConfigContent, if it is not nil, stands in for the content of that file.
	ConfigContent []byte
	// Bundle answers for kinds that have no health.lua. Nil means the built-in
	// checks.
	Bundle *generator.Bundle
	// Prefer lists the kinds for which Bundle answers even if there is a
	// health.lua, which may be older than the rules.
	Prefer []health.GroupKind
	// OpenLibs runs every script as with useOpenLibs, as Argo CD runs those that
	// it ships. Otherwise only Config can open them.
	OpenLibs bool
	// Version is the Argo CD to behave as.
	Version argocd.Version

	// Update rewrites each expectation that a script, running without error,
	// does not meet.
	Update bool
	// Mutate runs each script again for every field of its fixtures that it
	// reads, with that field gone.
	Mutate bool
	// Cover records which lines of each script the fixtures reach.
	Cover bool
}

// Run tests every health_test.yaml under paths, or the built-in fixtures if
// there are no paths. It uses every core, and reports in a stable order.
//
// A test file or fixture that cannot be read is a failed case. An error means
// that nothing could be tested, or that an update could not be saved.
func Run(options Options, paths ...string) (*Report, error) {
	r, err := newRunner(options, paths)
	if err != nil {
		return nil, err
	}
	var tests []test
	for found := range parallel.Map(slices.Values(r.tree.testFiles), r.tree.readTests) {
		tests = append(tests, found...)
	}
	outcomes := slices.Collect(parallel.Map(slices.Values(tests), r.run))
	if len(paths) == 0 {
		// A bundle may leave out any built-in check, and a config the optional ones.
		optional := health.Optional()
		outcomes = slices.DeleteFunc(outcomes, func(o outcome) bool {
			return o.unscripted && (options.Config == "" || slices.ContainsFunc(optional, func(c health.Check) bool { return c.GroupKind == o.Check }))
		})
	}
	if len(outcomes) == 0 {
		return nil, fmt.Errorf("no tests in %s; each folder of tests needs a %s with entries under tests", strings.Join(paths, ", "), testFileName)
	}
	if options.Update {
		if err := update(outcomes); err != nil {
			return nil, err
		}
	}
	return r.report(outcomes), nil
}

func newRunner(options Options, paths []string) (*runner, error) {
	if options.Update && len(paths) == 0 {
		return nil, fmt.Errorf("the built-in fixtures cannot be updated; name a folder")
	}
	r := &runner{Options: options}
	sandbox := lua.Options{OpenLibs: options.OpenLibs, Version: options.Version}
	var err error
	if r.tree, err = openTree(paths, sandbox); err != nil {
		return nil, err
	}
	if options.Config != "" {
		r.tree.scripts = nil
		content := options.ConfigContent
		if content == nil {
			if content, err = yamlfile.ReadBytes(options.Config); err != nil {
				return nil, err
			}
		}
		r.configured, err = scripts.Parse(options.Config, content, sandbox)
		return r, err
	}
	bundle := options.Bundle
	if bundle == nil {
		if bundle, err = generator.NewBundle(health.Builtin()); err != nil {
			return nil, err
		}
	}
	r.configured = scripts.NewSet(bundle.Customizations(), nil, sandbox)
	return r, nil
}
