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

// IsDelete reports whether the phase is one of a deletion's.
func (p Phase) IsDelete() bool { return p == PreDelete || p == PostDelete }

// helmWords has Helm's names for a phase.
var helmWords = map[Phase][]string{
	PreSync:    {"pre-install", "pre-upgrade"},
	PostSync:   {"post-install", "post-upgrade"},
	PreDelete:  {"pre-delete"},
	PostDelete: {"post-delete"},
}

func (v Version) phases(annotations map[string]string) []Phase {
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

// A Hook is what an object's annotations say about when it is applied.
type Hook struct {
	// IsHook is set for anything that Argo CD does not sync as an ordinary
	// object, even if it never runs it.
	IsHook bool
	// The delete policies in effect, the default included.
	BeforeHookCreation, HookSucceeded, HookFailed bool
	// Phases are in order. An ordinary object has only [Sync], and one that is never applied has none.
	Phases []Phase
}

// Hook reads Argo CD's and Helm's hook annotations as v does. The newest version runs every
// phase that they name.
func (v Version) Hook(annotations map[string]string) Hook {
	hook := Hook{IsHook: isHook(annotations), Phases: v.phases(annotations)}
	if !hook.IsHook {
		return hook
	}
	has := func(own, helm string) bool {
		return HasWord(annotations[DeletePolicyAnnotation], own) || HasWord(annotations[HelmDeletePolicyAnnotation], helm)
	}
	hook.HookSucceeded, hook.HookFailed = has("HookSucceeded", "hook-succeeded"), has("HookFailed", "hook-failed")
	byDefault := !hook.HookSucceeded && !hook.HookFailed
	hook.BeforeHookCreation = byDefault || has("BeforeHookCreation", "before-hook-creation")
	return hook
}

// RunsIn reports whether the object is applied in a phase.
func (h Hook) RunsIn(phase Phase) bool { return slices.Contains(h.Phases, phase) }

// Sync reports whether it is a hook of PreSync, Sync, PostSync or SyncFail.
func (h Hook) Sync() bool { return h.IsHook && len(h.Phases) > 0 && !h.Phases[0].IsDelete() }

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
func (h Hook) Delete() bool { return slices.ContainsFunc(h.Phases, Phase.IsDelete) }

// HasWord reports whether a word is among the [Words] of an annotation.
func HasWord(value, word string) bool { return slices.Contains(Words(value), word) }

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
