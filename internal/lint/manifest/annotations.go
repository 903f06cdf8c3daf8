package manifest

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/controller/lifecycle"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/suggest"
)

// The words that each annotation can hold.
var (
	phases         = strings.Fields("PreSync Sync PostSync SyncFail PreDelete PostDelete Skip")
	deletePolicies = strings.Fields("BeforeHookCreation HookSucceeded HookFailed")

	helmPhasesRun      = strings.Fields("pre-install post-install pre-upgrade post-upgrade pre-delete post-delete")
	helmPhasesSkipped  = strings.Fields("test test-success test-failure pre-rollback post-rollback")
	helmPhases         = slices.Concat(helmPhasesRun, helmPhasesSkipped, []string{"crd-install"})
	helmDeletePolicies = strings.Fields("before-hook-creation hook-succeeded hook-failed")
)

// The annotations that say the same thing, with Argo CD's before Helm's.
var (
	phaseAnnotations  = []string{argocd.HookAnnotation, argocd.HelmHookAnnotation}
	policyAnnotations = []string{argocd.DeletePolicyAnnotation, argocd.HelmDeletePolicyAnnotation}
	waveAnnotations   = []string{argocd.SyncWaveAnnotation, argocd.HelmWeightAnnotation}
)

// written returns those of some annotations that the object has.
func (o *Object) written(annotations ...string) []string {
	var names []string
	for _, name := range annotations {
		if _, isSet := o.annotations[name]; isSet {
			names = append(names, name)
		}
	}
	return names
}

// unknownWords returns the words of an annotation that are not among the known
// ones. It does not judge a value that a template has yet to fill in.
func (o *Object) unknownWords(annotation string, known []string) []string {
	value := o.annotations[annotation]
	if rule.HasPlaceholder(value) {
		return nil
	}
	return slices.DeleteFunc(argocd.Words(value), func(word string) bool { return slices.Contains(known, word) })
}

// suggestWord is [suggest.From], but also recognizes Helm's spelling of one of
// Argo CD's words, and the reverse.
func suggestWord(word string, known []string) string {
	for _, candidate := range known {
		if strings.EqualFold(strings.ReplaceAll(word, "-", ""), strings.ReplaceAll(candidate, "-", "")) {
			word = candidate
		}
	}
	return suggest.From(word, known)
}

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
	if !o.HasBundle {
		steps = append(steps, "install hookhealth's admission layer")
	}
	if o.optsOut() {
		steps = append(steps, "remove "+lifecycle.SkipAnnotation)
	}
	return steps
}
