package manifest

import (
	"strings"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

var replaceWithoutForceRule = rule.Rule[*Object]{
	ID:       "replace-without-force",
	Severity: finding.Error,
	If:       isApplied,
	Check:    checkReplaceWithoutForce,
	Doc: "A Job has `Replace=true` without `Force=true`, or on a version that ignores `Force=true`: " +
		"2.11.0, or one before 2.10.10. The second sync fails on its immutable selector.",
}

func checkReplaceWithoutForce(o *Object) []rule.Problem {
	if o.planned.Kind != jobKind || !o.isReplaced() {
		return nil
	}
	// A sync that never finds the last run of a hook creates it, and replaces nothing.
	isAlwaysNew := o.hook.IsHook && (isAlwaysDeleted(o.hook) || !o.hook.Sync() || o.planned.IsGenerated)
	hasOwnSelector := o.root.Get("spec", "manualSelector").Decode() == true
	if isAlwaysNew || hasOwnSelector {
		return nil
	}

	var fix string
	switch {
	case !o.Version.Has(argocd.ForceOption):
		fix = recreateAdvice(o) + ", or use Force=true,Replace=true after an upgrade: Argo CD " + o.Version.Full() +
			" ignores Force=true, which came in 2.10.10 and 2.11.1"
	case !o.hasSyncOption(argocd.SyncOptionForce):
		fix = "write Force=true,Replace=true"
	default:
		return nil
	}
	problem := rule.Problem{
		At:      o.At(o.annotation(argocd.SyncOptionsAnnotation)),
		Message: o.subject() + " has Replace=true, but a Job's selector is immutable, so any sync that finds it there fails",
		Fix:     fix,
	}
	if !o.hasSyncOption(argocd.SyncOptionReplace) {
		problem.At = o.At(o.root.Get("kind"))
		problem.Message = o.subject() + " gets Replace=true from its Application, but a Job's selector is immutable, " +
			"so any sync that finds it there fails"
		problem.Fix = strings.Replace(fix, "write ", "annotate it with "+argocd.SyncOptionsAnnotation+": ", 1)
	}
	// Such a Job may be gone before the next sync.
	if o.ttl != nil || o.hook.HookSucceeded {
		problem.Severity = finding.Warning
	}
	return []rule.Problem{problem}
}

// recreateAdvice says how to have a sync delete a Job before it creates it, with no Force=true.
func recreateAdvice(o *Object) string {
	if o.hook.IsHook {
		return policyAdvice(o)
	}
	return hookAdvice(o, argocd.Sync)
}
