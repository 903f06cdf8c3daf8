package manifest

import (
	"fmt"
	"strings"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

var policyWithoutHookRule = rule.Rule[*Object]{
	ID:       "policy-without-hook",
	Severity: finding.Warning,
	If:       isApplied,
	Check:    checkPolicyWithoutHook,
	Doc:      "An object has a hook delete policy and is no hook, so the policy never deletes it.",
}

func checkPolicyWithoutHook(o *Object) []rule.Problem {
	policies := o.written(policyAnnotations...)
	if policies == nil || o.written(phaseAnnotations...) != nil {
		return nil
	}
	// Other rules report a hook annotation that is misspelt or misplaced.
	if o.misspellsPhase() || o.hasPhaseOnTemplate() {
		return nil
	}
	problem := rule.Problem{
		At:       o.At(o.annotation(policies[0])),
		Severity: finding.Note,
		Message:  fmt.Sprintf("%s has no effect on %s, which is no hook", policies[0], o.subject()),
		Fix:      "remove " + strings.Join(policies, " and "),
	}
	if !o.runs() {
		return []rule.Problem{problem}
	}

	problem.Severity = finding.Warning
	problem.Message += ": Argo CD does not delete it, or run it again at each sync"
	problem.Fix = hookAdvice(o, argocd.Sync) + ", or " + problem.Fix
	return []rule.Problem{problem}
}
