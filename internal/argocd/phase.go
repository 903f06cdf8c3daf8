package argocd

import (
	"slices"
	"strings"
)

// A Phase is a stage of a sync or of a deletion.
type Phase string

// The phases that a hook can name, in the order in which they run.
const (
	PreSync    Phase = "PreSync"
	Sync       Phase = "Sync"
	PostSync   Phase = "PostSync"
	SyncFail   Phase = "SyncFail"
	PreDelete  Phase = "PreDelete"
	PostDelete Phase = "PostDelete"
)

// helmWords has Helm's names for a phase.
var helmWords = map[Phase][]string{
	PreSync:    {"pre-install", "pre-upgrade"},
	PostSync:   {"post-install", "post-upgrade"},
	PreDelete:  {"pre-delete"},
	PostDelete: {"post-delete"},
}

// Phases returns the phases in which v applies an object with these annotations, in
// order. An ordinary object has only [Sync], and one that is never applied has none.
func (v Version) Phases(annotations map[string]string) []Phase {
	var deletes []Phase
	if v.Has(PreDeleteHooks) && v.namesDeletePhase(annotations, PreDelete) {
		deletes = append(deletes, PreDelete)
	}
	if v.Has(PostDeleteHooks) && v.namesDeletePhase(annotations, PostDelete) {
		deletes = append(deletes, PostDelete)
	}
	// The release that brought PreDelete began to leave every delete hook out of syncs.
	dropsDeleteHooks := v.Has(PreDeleteHooks) && !v.Has(DeleteHooksInSyncs)
	if deletes != nil && dropsDeleteHooks {
		return deletes
	}
	return append(syncPhases(annotations), deletes...)
}

func syncPhases(annotations map[string]string) []Phase {
	_, hasOwn := annotations[HookAnnotation]
	if !hasOwn && !isHook(annotations) {
		return []Phase{Sync}
	}
	ownWords, helm := Words(annotations[HookAnnotation]), Words(annotations[HelmHookAnnotation])
	var own, helms []Phase
	for _, phase := range []Phase{PreSync, Sync, PostSync, SyncFail} {
		if slices.Contains(ownWords, string(phase)) {
			own = append(own, phase)
		}
		if containsAny(helm, helmWords[phase]) {
			helms = append(helms, phase)
		}
	}
	if own != nil || slices.Contains(ownWords, "Skip") {
		return own
	}
	return helms
}

// namesDeletePhase reads both annotations: not even Skip overrides Helm's here.
func (v Version) namesDeletePhase(annotations map[string]string, phase Phase) bool {
	words := func(annotation string) []string {
		if v.Has(DeleteHookLists) {
			return Words(annotations[annotation])
		}
		return []string{strings.TrimSpace(annotations[annotation])}
	}
	return slices.Contains(words(HookAnnotation), string(phase)) || containsAny(words(HelmHookAnnotation), helmWords[phase])
}

func containsAny(words, wanted []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
}
