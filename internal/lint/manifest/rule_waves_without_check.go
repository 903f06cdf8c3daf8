package manifest

import (
	"fmt"
	"slices"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

var wavesWithoutCheckRule = rule.Rule[Application]{
	ID:       "waves-without-check",
	Severity: finding.Warning,
	Check:    checkWavesWithoutCheck,
	Doc: "Child Applications are in different waves, and Applications have no health check, so no wave waits for the one before " +
		"it.",
}

func checkWavesWithoutCheck(app Application) []rule.Problem {
	var first, last Summary
	for _, o := range app.Objects {
		if !o.RunsIn(argocd.Sync) || !slices.Contains(childKinds, o.Kind) {
			continue
		}
		if o.Kind == argocd.ApplicationKind && (first.Object == nil || o.Wave < first.Wave) {
			first = o
		}
		if last.Object == nil || o.Wave > last.Wave {
			last = o
		}
	}
	if first.Object == nil || first.Wave == last.Wave || app.hasCheck(argocd.ApplicationKind) {
		return nil
	}
	problem := rule.Problem{At: first.needs.At, Fix: includeAdvice(argocd.ApplicationKind)}
	cause := "neither Argo CD nor this argocd-cm has a check for Applications"
	if !app.seesConfig() {
		problem.Severity, cause = finding.Note, "Argo CD has no check for Applications unless your argocd-cm does"
		problem.Fix += "; if you have a check already, give lint your argocd-cm too"
	}
	problem.Message = fmt.Sprintf("%s is in an earlier wave than %s, but %s, so its wave passes as soon as it is created",
		first.Subject(), last.Subject(), cause)
	return []rule.Problem{problem}
}

var childKinds = []health.GroupKind{argocd.ApplicationKind, argocd.ApplicationSetKind}
