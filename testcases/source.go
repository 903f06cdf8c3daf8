package testcases

import (
	"fmt"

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
	catalog := r.Version.Catalog()
	if r.source != nil {
		catalog = r.source.Catalog
	}
	check, exists := catalog.Lookup(gk)
	switch {
	case r.expectsAnotherScript(testFile), !exists && r.source == nil:
		return text
	case !exists:
		return text + fmt.Sprintf("\nArgo CD %s finds no check for this kind in %s either, and gives it no health",
			r.Version, r.ArgoCDSource)
	case check.Language == argocd.Go:
		return text + "\nArgo CD checks this kind in Go, and test runs only Lua; `hookhealth eval` gives that check's status"
	}
	return text + fmt.Sprintf("\nArgo CD %s has a Lua check for this kind; to test that one, add --argocd-source %s after: %s",
		r.Version, builtin.SourceDir(r.Version), builtin.SourceCommand(r.Version))
}

func (r *runner) whereToAdd(gk health.GroupKind) string {
	config := r.Config
	if len(r.MoreConfigs) > 0 {
		config = r.MoreConfigs[len(r.MoreConfigs)-1].Name
	}
	switch {
	case config == "":
		return fmt.Sprintf("put one in %s/%s under the paths that you name, or use --config or --rules", gk, scriptFileName)
	case r.MergeBundle:
		return "add one to " + config + " or write rules for it; if its check is gone for good, delete its tests too"
	default:
		return "add one to " + config
	}
}
