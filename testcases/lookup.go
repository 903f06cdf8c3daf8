package testcases

import (
	"fmt"
	"slices"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/argocd/builtin"
)

// argoCDScript returns the script that Argo CD ships for a fixture, or nil if there is
// no source, or that script must not stand in.
func (r *runner) argoCDScript(gk health.GroupKind, testFile string) (*argocdcm.Script, error) {
	if r.source == nil || r.expectsAnotherScript(testFile) {
		return nil, nil
	}
	return r.source.Script(gk)
}

// expectsAnotherScript reports whether a test is of hookhealth's script, or of the
// health.lua beside it.
func (r *runner) expectsAnotherScript(testFile string) bool {
	return r.hasBuiltinFixtures || r.tree.hasScriptBeside(testFile)
}

// noScript words the lack of a script for a kind, with what to do about it.
func (r *runner) noScript(gk health.GroupKind, testFile string) string {
	if gk == "List" {
		return "the fixture is a List, as kubectl prints unless it is given one name; save each of its items in a file of its own"
	}
	text := fmt.Sprintf("no script for %s, the fixture's own group and kind; %s", gk, r.whereToAdd(gk))
	check := r.configured.Check(gk)
	switch {
	case r.expectsAnotherScript(testFile), !check.Exists() && r.source == nil:
		return text
	case !check.Exists():
		return text + fmt.Sprintf("\nArgo CD %s finds no check for this kind in %s either, and gives it no health",
			r.Version, r.ArgoCDSource)
	case check.Builtin.Language == argocd.Go:
		return text + "\nArgo CD checks this kind in Go, and test runs only Lua; `hookhealth eval` gives that check's status"
	}
	return text + fmt.Sprintf("\nArgo CD %s has a Lua check for this kind; to test that one, add --argocd-source %s after: %s",
		r.Version, builtin.SourceDir(r.Version), builtin.SourceCommand(r.Version))
}

func (r *runner) whereToAdd(gk health.GroupKind) string {
	switch {
	case r.Config == "":
		return fmt.Sprintf("put one in %s/%s under the paths that you name, or use --config or --rules", gk, scriptFileName)
	case r.Bundle != nil:
		return "add one to " + r.Config + " or write rules for it; if its check is gone for good, delete its tests too"
	default:
		return "add one to " + r.Config
	}
}

// lookup returns the scripts that could answer for a fixture of a test file.
func (r *runner) lookup(gk health.GroupKind, testFile string) []*argocdcm.Script {
	configured := r.configured.Lookup(gk)
	if r.isPreferred(configured) {
		return configured
	}
	if script := r.tree.lookup(gk, testFile); script != nil {
		return []*argocdcm.Script{script}
	}
	if r.tree.hasScriptBeside(testFile) {
		// The user means to test that script, but its folder names another kind. The
		// test must fail, and not pass with one of hookhealth's checks.
		return nil
	}
	return configured
}

// isPreferred reports whether the configured scripts for a kind outrank a health.lua.
func (r *runner) isPreferred(configured []*argocdcm.Script) bool {
	return len(configured) > 0 && (r.Config != "" || slices.Contains(r.Prefer, configured[0].GroupKind))
}
