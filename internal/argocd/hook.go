package argocd

import (
	"slices"
	"strings"
)

// A Hook is what an object's annotations say about when it runs.
type Hook struct {
	// IsHook is set for anything that Argo CD does not sync as an ordinary
	// object, even if it never runs it.
	IsHook bool
	// Sync is set for PreSync, Sync, PostSync and SyncFail.
	Sync, PreDelete, PostDelete bool
	// The delete policies in effect, the default included.
	BeforeHookCreation, HookSucceeded, HookFailed bool
}

// HookOf reads Argo CD's and Helm's hook annotations.
func HookOf(annotations map[string]string) Hook {
	if !isHook(annotations) {
		return Hook{}
	}
	has := func(annotation, word string) bool {
		return slices.Contains(Words(annotations[annotation]), word)
	}
	succeeded := has(DeletePolicyAnnotation, "HookSucceeded") || has(HelmDeletePolicyAnnotation, "hook-succeeded")
	failed := has(DeletePolicyAnnotation, "HookFailed") || has(HelmDeletePolicyAnnotation, "hook-failed")
	before := has(DeletePolicyAnnotation, "BeforeHookCreation") || has(HelmDeletePolicyAnnotation, "before-hook-creation")
	byDefault := !succeeded && !failed

	return Hook{
		IsHook:             true,
		Sync:               len(syncPhases(annotations)) > 0,
		PreDelete:          newest.namesDeletePhase(annotations, PreDelete),
		PostDelete:         newest.namesDeletePhase(annotations, PostDelete),
		BeforeHookCreation: before || byDefault,
		HookSucceeded:      succeeded,
		HookFailed:         failed,
	}
}

func isHook(annotations map[string]string) bool {
	if value, ok := annotations[HookAnnotation]; ok {
		// Skip keeps an object out of syncs, but does not stop Helm's delete hooks.
		runsAtDeletion := newest.namesDeletePhase(annotations, PreDelete) || newest.namesDeletePhase(annotations, PostDelete)
		return strings.TrimSpace(value) != "Skip" || runsAtDeletion
	}
	value, ok := annotations[HelmHookAnnotation]
	return ok && value != "crd-install"
}

// Delete reports whether the hook runs when its Application is deleted.
func (h Hook) Delete() bool { return h.PreDelete || h.PostDelete }

// Words splits an annotation that holds a list with commas.
func Words(value string) []string {
	var words []string
	for word := range strings.SplitSeq(value, ",") {
		word = strings.TrimSpace(word)
		if word != "" {
			words = append(words, word)
		}
	}
	return words
}
