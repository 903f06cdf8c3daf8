package manifest

import (
	"fmt"
	"strings"
	"time"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

var hookTTLRule = rule.Rule[*Object]{
	ID:       "hook-ttl",
	Severity: finding.Warning,
	If:       isApplied,
	Check:    checkHookTTL,
	Doc: "A hook's TTL can delete it before Argo CD reads its result: a sync hook before 3.0, or a delete " +
		"hook. It is a warning up to three minutes, which is how long Argo CD can go between looks, and a " +
		"note under an hour. Admission cures it.",
}

const (
	// refreshInterval is how long Argo CD can go between looks at an Application.
	refreshInterval = 3 * time.Minute
	safeTTL         = time.Hour
)

func checkHookTTL(o *Object) []rule.Problem {
	if o.ttl == nil || o.ttl.duration >= safeTTL || o.getsParked() {
		return nil
	}
	var consequence string
	switch {
	case o.hook.Sync() && !o.Version.Has(argocd.HookFinalizers):
		consequence = "the sync then waits for it forever"
	case o.hook.Delete():
		consequence = "Argo CD then runs it again"
	default:
		return nil
	}
	problem := rule.Problem{
		At: o.At(o.ttl.field),
		Message: fmt.Sprintf("a TTL of %s in %s can delete the hook %s before Argo CD has read its result, and %s",
			o.ttl.duration, o.ttl.field.Key(), o.subject(), consequence),
		Fix: fmt.Sprintf("use %s: BeforeHookCreation,HookSucceeded in place of the TTL, raise %s to %.0f, or %s",
			argocd.DeletePolicyAnnotation, o.ttl.field.Key(), safeTTL.Seconds(), strings.Join(stepsToPark(o), " and ")),
	}
	if o.ttl.duration > refreshInterval {
		problem.Severity = finding.Note
	}
	return []rule.Problem{problem}
}
