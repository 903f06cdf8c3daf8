package argocd

import (
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/health"
)

// PendingDeletion is the health that Argo CD gives a terminating object. From 3.6
// the message also names its finalizers: see [Version.TerminatingHealth].
func PendingDeletion() health.Result {
	return health.Result{Status: health.Progressing, Message: "Pending deletion"}
}

// TerminatingHealth returns the health that v gives an unstructured object for
// being deleted. It reports false if the object is not terminating, or if the hook
// finalizer gets it checked like any other.
//
// With [DeletionMessages] the object's script still runs. Its failure, or its
// status with a deletionMessage, then takes the place of this result.
func (v Version) TerminatingHealth(obj map[string]any) (health.Result, bool) {
	metadata, _ := obj["metadata"].(map[string]any)
	deleted, _ := metadata["deletionTimestamp"].(string)
	finalizers := finalizersOf(metadata)
	exempt := v.Has(HookFinalizers) && slices.Contains(finalizers, HookFinalizer)
	if deleted == "" || exempt {
		return health.Result{}, false
	}

	result := PendingDeletion()
	if v.Has(DeletionMessages) && len(finalizers) > 0 {
		result.Message += "; blocked by finalizers: " + strings.Join(finalizers, ", ")
	}
	return result, true
}

// SkipsHealthCheck reports whether v answers [PendingDeletion] for an
// unstructured object without running any check. From 3.6 it never does.
func (v Version) SkipsHealthCheck(obj map[string]any) bool {
	_, isTerminating := v.TerminatingHealth(obj)
	return isTerminating && !v.Has(DeletionMessages)
}

func finalizersOf(metadata map[string]any) []string {
	list, _ := metadata["finalizers"].([]any)
	var names []string
	for _, item := range list {
		if name, ok := item.(string); ok {
			names = append(names, name)
		}
	}
	return names
}
