package manifest

import (
	"fmt"
	"maps"

	"github.com/hookhealth/hookhealth/controller/lifecycle"
	"github.com/hookhealth/hookhealth/internal/argocd"
)

// hookAdvice says how to have an object run at each sync.
func hookAdvice(o *Object, phase argocd.Phase) string {
	advice := fmt.Sprintf("add %s: %s", argocd.HookAnnotation, phase)
	asHook := maps.Clone(o.annotations)
	asHook[argocd.HookAnnotation] = string(phase)
	if !isAlwaysDeleted(argocd.Version{}.Hook(asHook)) {
		advice += " and " + policyAdvice(o)
	}
	return advice
}

// policyAdvice says how to have the last run of a hook deleted before the next, in
// the annotation that the object has.
func policyAdvice(o *Object) string {
	if o.written(argocd.DeletePolicyAnnotation) == nil {
		return "add before-hook-creation to " + argocd.HelmDeletePolicyAnnotation
	}
	return "add BeforeHookCreation to " + argocd.DeletePolicyAnnotation
}

// stepsToPark says what would have admission park the object's TTL.
func stepsToPark(o *Object) []string {
	var steps []string
	if !o.Admission {
		steps = append(steps, "install hookhealth's admission layer")
	}
	if o.optsOut() {
		steps = append(steps, "remove "+lifecycle.SkipAnnotation)
	}
	return steps
}
