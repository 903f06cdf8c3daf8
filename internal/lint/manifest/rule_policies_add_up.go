package manifest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

var policiesAddUpRule = rule.Rule[*Object]{
	ID:       "policies-add-up",
	Severity: finding.Warning,
	If:       isApplied,
	Check:    checkPoliciesAddUp,
	Doc:      "Helm's delete policy deletes a finished hook that Argo CD's would keep. The two add up, and neither overrides the other.",
}

func checkPoliciesAddUp(o *Object) []rule.Problem {
	own := o.words(argocd.DeletePolicyAnnotation)
	isKnown := func(word string) bool { return slices.Contains(deletePolicies, word) }
	isRun := o.hook.Sync() || o.hook.Delete()
	if !isRun || !slices.ContainsFunc(own, isKnown) || rule.HasPlaceholder(o.annotations[argocd.DeletePolicyAnnotation]) {
		return nil
	}

	var helmWords, ownWords, results []string
	for _, policy := range []struct{ helm, own, result string }{
		{"hook-succeeded", "HookSucceeded", "a success"},
		{"hook-failed", "HookFailed", "a failure"},
	} {
		if slices.Contains(o.words(argocd.HelmDeletePolicyAnnotation), policy.helm) && !slices.Contains(own, policy.own) {
			helmWords = append(helmWords, policy.helm)
			ownWords = append(ownWords, policy.own)
			results = append(results, policy.result)
		}
	}
	if results == nil {
		return nil
	}

	keep := fmt.Sprintf("take %s out of %s", strings.Join(helmWords, " and "), argocd.HelmDeletePolicyAnnotation)
	// A hook that is kept must make way for its next run.
	if o.hook.Sync() && !o.hook.BeforeHookCreation {
		keep += " and put before-hook-creation in"
	}
	problem := rule.Problem{
		At: o.At(o.annotation(argocd.HelmDeletePolicyAnnotation)),
		Message: fmt.Sprintf("%s is deleted after %s although %s would keep it, because %s adds to that",
			o.subject(), strings.Join(results, " or "), argocd.DeletePolicyAnnotation, argocd.HelmDeletePolicyAnnotation),
		Fix: fmt.Sprintf("%s, or add %s to Argo CD's policy if that is meant", keep, strings.Join(ownWords, ",")),
	}
	if !o.runs() {
		problem.Severity = finding.Note
	}
	return []rule.Problem{problem}
}
