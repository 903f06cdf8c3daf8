package manifest

import (
	"fmt"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

var skipIgnoredRule = rule.Rule[*Object]{
	ID:       "skip-ignored",
	Severity: finding.Warning,
	If:       isApplied,
	Check:    checkSkipIgnored,
	Doc: "A Helm `pre-delete` or `post-delete` hook is marked `Skip`. That stops Helm's other hooks, but this one " +
		"still runs when its Application is deleted.",
}

func checkSkipIgnored(o *Object) []rule.Problem {
	if !o.saysSkip() || !o.hook.Delete() {
		return nil
	}
	return []rule.Problem{{
		At: o.At(o.annotation(argocd.HookAnnotation)),
		Message: fmt.Sprintf("despite Skip, %s runs when its Application is deleted: Argo CD reads delete hooks from %s "+
			"whatever its own annotation says", o.subject(), argocd.HelmHookAnnotation),
		Fix: fmt.Sprintf("remove %s and keep Skip, or leave %s out of the rendered manifests",
			argocd.HelmHookAnnotation, o.subject()),
	}}
}
