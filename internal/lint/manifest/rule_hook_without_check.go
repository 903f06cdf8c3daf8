package manifest

import (
	"fmt"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

var hookWithoutCheckRule = rule.Rule[Application]{
	ID:       "hook-without-check",
	Severity: finding.Warning,
	Check:    checkHookWithoutCheck,
	Doc: "A hook's kind has no health check, so Argo CD does not wait for it, and one of hookhealth's [optional checks](checks.md) " +
		"covers it. Lint your `argocd-cm` with the manifests, so that its scripts count.",
}

func checkHookWithoutCheck(app Application) []rule.Problem {
	var problems []rule.Problem
	for _, object := range app.Objects {
		if object.hookAt == nil || !health.IsOptional(object.Kind) || app.hasCheck(object.Kind) {
			continue
		}
		consequence := "does not wait for the hook " + object.Subject() + " or see it fail"
		problem := rule.Problem{
			At: *object.hookAt,
			Message: fmt.Sprintf("neither Argo CD %s nor these files have a check for %s, so Argo CD %s",
				app.Version, object.Kind, consequence),
			Fix: includeAdvice(object.Kind),
		}
		if !app.seesConfig() {
			problem.Message = fmt.Sprintf("Argo CD %s has no check for %s, so unless your argocd-cm has one, it %s",
				app.Version, object.Kind, consequence)
			problem.Fix += "; if you have a check already, give lint your argocd-cm too"
		}
		// The installed bundle may have been made with the very --include.
		if !app.seesConfig() && app.HasBundle {
			problem.Severity = finding.Note
		}
		problems = append(problems, problem)
	}
	return problems
}
