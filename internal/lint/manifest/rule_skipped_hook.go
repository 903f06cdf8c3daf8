package manifest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

var skippedHookRule = rule.Rule[*Object]{
	ID:       "skipped-hook",
	Severity: finding.Note,
	Check:    checkSkippedHook,
	Doc:      "A valid Helm hook, such as `test` or `pre-rollback`, that Argo CD never applies.",
}

func checkSkippedHook(o *Object) []rule.Problem {
	neverRuns := o.declared.IsHook && !o.declared.Sync() && !o.declared.Delete()
	isSkipped := func(phase string) bool { return slices.Contains(helmPhasesSkipped, phase) }
	if !neverRuns || !slices.ContainsFunc(o.words(argocd.HelmHookAnnotation), isSkipped) {
		return nil
	}
	return []rule.Problem{{
		At: o.At(o.annotation(argocd.HelmHookAnnotation)),
		Message: fmt.Sprintf("Argo CD never applies %s, which is a Helm %s hook", o.subject(),
			strings.Join(o.words(argocd.HelmHookAnnotation), " and ")),
		Fix: "nothing, unless it should run: then " + hookAdvice(o, argocd.PostSync),
	}}
}
