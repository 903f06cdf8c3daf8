package manifest

import (
	"fmt"
	"strings"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

var jobTTLRule = rule.Rule[*Object]{
	ID:       "job-ttl",
	Severity: finding.Warning,
	If:       isApplied,
	Check:    checkJobTTL,
	Doc: "A Job or Workflow that is no hook has a TTL. Once that deletes it, the app is OutOfSync and it " +
		"runs again. Admission cures this for a Job that the controller keeps.",
}

func checkJobTTL(o *Object) []rule.Problem {
	// Admission does not cure this for a Workflow.
	if o.ttl == nil || o.hook.IsHook || (o.planned.Kind != workflowKind && o.getsParked()) {
		return nil
	}
	fixes := []string{"remove " + o.ttl.field.Key()}
	if o.planned.Kind == workflowKind {
		fixes = []string{"remove ttlStrategy"}
	}
	// Where nothing protects a hook from its TTL, that would trade one fault for another.
	if o.Version.Has(argocd.HookFinalizers) || o.ttl.duration >= safeTTL || o.getsParked() {
		fixes = append(fixes, hookAdvice(o, argocd.Sync))
	}
	if o.planned.Kind != workflowKind {
		fixes = append(fixes, stepsToKeep(o))
	}
	return []rule.Problem{{
		At: o.At(o.ttl.field),
		Message: fmt.Sprintf("once %s deletes %s, the app is OutOfSync whatever is ignored, "+
			"and the next sync or self-heal runs it again", o.ttl.field.Key(), o.subject()),
		Fix: strings.Join(fixes, ", or "),
	}}
}

// stepsToKeep says what would have a Job kept, whichever --keep-jobs is installed.
func stepsToKeep(o *Object) string {
	steps := stepsToPark(o)
	keeping := o.safeKeeping(o.syncPolicy())
	if !keeping.Keep {
		steps = append(steps, keeping.Fix)
	}
	return strings.Join(steps, " and ")
}
