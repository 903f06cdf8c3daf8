package manifest

import (
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

var hookLeftBehindRule = rule.Rule[*Object]{
	ID:       "hook-left-behind",
	Severity: finding.Warning,
	If:       isApplied,
	Check:    checkHookLeftBehind,
	Doc: "A named sync hook's delete policy can leave it behind, and the next sync reads its old result. It " +
		"is a note if a TTL deletes it later.",
}

func checkHookLeftBehind(o *Object) []rule.Problem {
	isRecreated := o.hasSyncOption(argocd.SyncOptionReplace) && o.hasSyncOption(argocd.SyncOptionForce)
	if !o.isNamedRun() || isAlwaysDeleted(o.hook) || isRecreated {
		return nil
	}

	policy := o.annotation(o.written(policyAnnotations...)[0])
	problem := rule.Problem{
		At:      o.At(policy),
		Message: "after a success the hook " + o.subject() + " stays, and the next sync takes that result without running it",
		Fix:     policyAdvice(o),
	}
	if o.hook.HookSucceeded {
		problem.Message = "after a failure the hook " + o.subject() + " stays, and the next sync fails on it without running it"
	}
	if o.ttl != nil {
		problem.Severity = finding.Note
		problem.Message += ", until its TTL passes"
	}
	return []rule.Problem{problem}
}

// isNamedRun reports whether each sync runs the object under the same name.
func (o *Object) isNamedRun() bool { return o.hook.Sync() && o.runs() && !o.planned.IsGenerated }
