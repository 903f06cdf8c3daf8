package manifest

import (
	"fmt"
	"slices"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

var unknownDeletePolicyRule = rule.Rule[*Object]{
	ID:       "unknown-delete-policy",
	Severity: finding.Warning,
	Check:    checkUnknownDeletePolicy,
	Doc:      "A hook's delete policy is misspelt, and Argo CD passes over it.",
}

func checkUnknownDeletePolicy(o *Object) []rule.Problem {
	return slices.Concat(
		unknownPolicies(o, argocd.DeletePolicyAnnotation, deletePolicies, "BeforeHookCreation"),
		unknownPolicies(o, argocd.HelmDeletePolicyAnnotation, helmDeletePolicies, "before-hook-creation"),
	)
}

func unknownPolicies(o *Object, annotation string, known []string, byDefault string) []rule.Problem {
	var problems []rule.Problem
	for _, word := range o.unknownWords(annotation, known) {
		fix := suggestWord(word, known)
		if restsOnDefaultPolicy(o) {
			fix += "; have " + byDefault + " in the list, or the hook can be left behind"
		}
		// Charts mistake this annotation for the one that keeps an object, and no delete policy does that.
		if word == "keep" {
			fix = "remove it; to keep the object when the Application is deleted, add helm.sh/resource-policy: keep"
		}
		problems = append(problems, rule.Problem{
			At:      o.At(o.annotation(annotation)),
			Message: fmt.Sprintf("Argo CD does not know %q in %s of %s, and passes over it", word, annotation, o.subject()),
			Fix:     fix,
		})
	}
	return problems
}

// restsOnDefaultPolicy reports whether a hook's last run is deleted only by the default
// policy, which any word that Argo CD knows puts an end to.
func restsOnDefaultPolicy(o *Object) bool {
	isAsked := slices.Contains(o.words(argocd.DeletePolicyAnnotation), "BeforeHookCreation") ||
		slices.Contains(o.words(argocd.HelmDeletePolicyAnnotation), "before-hook-creation")
	return o.isNamedRun() && o.hook.BeforeHookCreation && !isAsked
}
