package manifest

import (
	"slices"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
)

// hasCheck reports whether anything that lint can see gives a kind its health.
func (app Application) hasCheck(kind health.GroupKind) bool {
	_, isBuiltIn := app.Builtin().Lookup(kind)
	return isBuiltIn || (app.Admission && health.IsBuiltin(kind)) || app.hasOwnCheck(kind)
}

// hasOwnCheck reports whether the input has a check for a kind.
func (app Application) hasOwnCheck(kind health.GroupKind) bool {
	hasScript := func(c argocd.Customizations) bool { return len(c.Lookup(kind)) > 0 }
	covers := func(pattern health.GroupKind) bool { return argocd.Match(pattern, kind) }
	return slices.ContainsFunc(app.Customizations, hasScript) || slices.ContainsFunc(app.RuleKinds, covers)
}

// seesConfig reports whether the input has an argocd-cm. Without one, a kind may
// well have a script that lint does not know of.
func (app Application) seesConfig() bool { return len(app.Customizations) > 0 }

// includeAdvice says how to install one of the optional checks.
func includeAdvice(gk health.GroupKind) string {
	_, kind := gk.Split()
	return "pass --include " + kind + " to hookhealth merge or generate"
}
