package manifest

import (
	"fmt"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/kube/kinds"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

var deleteHookHealthRule = rule.Rule[Application]{
	ID:       "delete-hook-health",
	Severity: finding.Error,
	Check:    checkDeleteHookHealth,
	Doc: "On 2.10 and 2.11, a PostDelete hook's kind has no health, and Argo CD's controller panics. A check for the kind cures " +
		"it, as the bundle does for accounts and RBAC.",
}

func checkDeleteHookHealth(app Application) []rule.Problem {
	if !app.Version.Has(argocd.NilHealthPanic) {
		return nil
	}
	var problems []rule.Problem
	for _, object := range app.Objects {
		if object.deleteHook == nil || app.hasCheck(object.Kind) {
			continue
		}
		severity := finding.Error
		has := "has"
		// Teams often have a script for a custom kind.
		if !kinds.IsBuiltin(object.Kind) && !app.seesConfig() {
			severity, has = finding.Note, "may have"
		}
		// A plan goes by Argo CD's own checks, and says that it crashes.
		if severity == finding.Note && app.IsWhole {
			severity = finding.Warning
		}
		key := argocd.Key{Field: argocd.Health, GroupKind: object.Kind}
		fix := fmt.Sprintf(`add %s with: return {status = "Healthy"}`, key)
		if health.IsBuiltin(object.Kind) {
			fix = "install the bundle from hookhealth generate"
		}
		if health.IsOptional(object.Kind) {
			fix = includeAdvice(object.Kind)
		}
		problems = append(problems, rule.Problem{
			At:       object.deleteHook.at,
			Severity: severity,
			Message: fmt.Sprintf("%s %s no health, so Argo CD %s panics on the hook %s "+
				"and the Application never finishes deleting", object.Kind, has, app.Version, object.Subject()),
			Fix: fix + ", or upgrade to 2.12",
		})
	}
	return problems
}
