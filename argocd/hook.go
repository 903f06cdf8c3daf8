package argocd

import (
	"slices"
	"strings"
)

// HookFinalizer keeps a sync hook until Argo CD has read its result.
const HookFinalizer = "argocd.argoproj.io/hook-finalizer"

// The annotations that make a hook and steer a sync.
const (
	HookAnnotation             = "argocd.argoproj.io/hook"
	DeletePolicyAnnotation     = "argocd.argoproj.io/hook-delete-policy"
	SyncOptionsAnnotation      = "argocd.argoproj.io/sync-options"
	HelmHookAnnotation         = "helm.sh/hook"
	HelmDeletePolicyAnnotation = "helm.sh/hook-delete-policy"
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
	has := func(annotation string, words ...string) bool {
		return slices.ContainsFunc(Words(annotations[annotation]), func(w string) bool { return slices.Contains(words, w) })
	}
	var h Hook
	if value, ok := annotations[HookAnnotation]; ok {
		h.IsHook = strings.TrimSpace(value) != "Skip"
	} else if value, ok := annotations[HelmHookAnnotation]; ok {
		h.IsHook = value != "crd-install"
	}
	if !h.IsHook {
		return h
	}
	// A phase that the sync engine knows overrides Helm's; a delete phase does not.
	h.Sync = has(HookAnnotation, "PreSync", "Sync", "PostSync", "SyncFail") ||
		!has(HookAnnotation, "Skip") && has(HelmHookAnnotation, "pre-install", "pre-upgrade", "post-install", "post-upgrade")
	h.PreDelete = has(HookAnnotation, "PreDelete") || has(HelmHookAnnotation, "pre-delete")
	h.PostDelete = has(HookAnnotation, "PostDelete") || has(HelmHookAnnotation, "post-delete")

	h.HookSucceeded = has(DeletePolicyAnnotation, "HookSucceeded") || has(HelmDeletePolicyAnnotation, "hook-succeeded")
	h.HookFailed = has(DeletePolicyAnnotation, "HookFailed") || has(HelmDeletePolicyAnnotation, "hook-failed")
	h.BeforeHookCreation = has(DeletePolicyAnnotation, "BeforeHookCreation") || has(HelmDeletePolicyAnnotation, "before-hook-creation") ||
		!h.HookSucceeded && !h.HookFailed
	return h
}

// Delete reports whether the hook runs when its Application is deleted.
func (h Hook) Delete() bool { return h.PreDelete || h.PostDelete }

// Words splits an annotation that holds a list with commas.
func Words(value string) []string {
	var words []string
	for word := range strings.SplitSeq(value, ",") {
		if word = strings.TrimSpace(word); word != "" {
			words = append(words, word)
		}
	}
	return words
}
