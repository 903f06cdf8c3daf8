package eval

import (
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/hookhealth/hookhealth/internal/argocd"
)

// The words for an effect, before and after a change.
var (
	pastWords = map[argocd.Effect]string{
		argocd.Succeeds: "passed", argocd.Waits: "waited", argocd.Fails: "failed",
		argocd.Done: "counted as done", argocd.Retried: "ran again", argocd.Unsupported: "never ran",
	}
	presentWords = map[argocd.Effect]string{
		argocd.Succeeds: "passes", argocd.Waits: "waits", argocd.Fails: "fails",
		argocd.Done: "counts as done", argocd.Retried: "runs again", argocd.Unsupported: "never runs",
	}
)

// consequences words what a change of health does to the parts that the object plays.
func (c Comparer) consequences(obj map[string]any, before, after Answer) []string {
	annotations := (&unstructured.Unstructured{Object: obj}).GetAnnotations()
	was := effectsOfParts(c.Before.Version, annotations, before.Effects)
	is := effectsOfParts(c.After.Version, annotations, after.Effects)

	var sentences []string
	add := func(part string, past, present argocd.Effect) {
		if past != present {
			sentences = append(sentences, fmt.Sprintf("%s that %s now %s", part, pastWords[past], presentWords[present]))
		}
	}
	add("a wave", was.SyncWave, is.SyncWave)
	add("a sync hook", was.SyncHook, is.SyncHook)
	add("a delete hook", was.DeleteHook, is.DeleteHook)
	return sentences
}

// effectsOfParts keeps the effects of the parts that Argo CD v gives an object: an
// ordinary object is in a wave, a hook is waited for as a hook, and Skip is neither.
func effectsOfParts(v argocd.Version, annotations map[string]string, all argocd.Effects) argocd.Effects {
	kept := argocd.Effects{SyncWave: argocd.Unsupported, SyncHook: argocd.Unsupported, DeleteHook: argocd.Unsupported}
	hook := v.Hook(annotations)
	for _, phase := range hook.Phases {
		switch {
		case phase.IsDelete():
			kept.DeleteHook = all.DeleteHook
		case hook.IsHook:
			kept.SyncHook = all.SyncHook
		default:
			kept.SyncWave = all.SyncWave
		}
	}
	return kept
}
