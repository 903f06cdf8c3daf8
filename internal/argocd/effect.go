package argocd

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/kube"
)

// An Effect is what Argo CD does about an object's health.
type Effect string

// The effects.
const (
	Succeeds    Effect = "succeeds"
	Waits       Effect = "waits"
	Fails       Effect = "fails"
	Done        Effect = "done"
	Retried     Effect = "retried"
	Unsupported Effect = "not supported"
)

// Effects is what one health does in each place that Argo CD waits on it.
type Effects struct {
	SyncHook   Effect `json:"syncHook"`
	SyncWave   Effect `json:"syncWave"`
	DeleteHook Effect `json:"deleteHook"`
}

// Effects returns what v does with a status, or with a script that failed.
func (v Version) Effects(status health.Status, scriptFailed bool) Effects {
	var e Effects
	switch {
	case scriptFailed:
		e = Effects{Fails, Waits, Waits}
	case status == health.Healthy:
		e = Effects{Succeeds, Succeeds, Done}
	case status == health.Progressing:
		e = Effects{Waits, Waits, Waits}
	case status == health.Suspended:
		e = Effects{Waits, Waits, Done}
	case status == health.Degraded && v.Has(deleteHookRetries):
		e = Effects{Fails, Fails, Retried}
	case status == health.Degraded:
		e = Effects{Fails, Fails, Done}
	case status == health.Unknown:
		e = Effects{Fails, Waits, Done}
	default: // Missing, or empty
		e = Effects{Succeeds, Waits, Done}
	}
	if !v.Has(PostDeleteHooks) {
		e.DeleteHook = Unsupported
	}
	return e
}

// EffectsWithoutHealth returns what v does with an object that has no health at
// all. Unlike an empty status, that does not hold up a sync wave.
func (v Version) EffectsWithoutHealth() Effects {
	e := v.Effects(health.Healthy, false)
	if v.Has(NilHealthPanic) {
		// The controller panics at each try, so the deletion never ends.
		e.DeleteHook = Waits
	}
	return e
}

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
	deleted := kube.Fields(obj).Text("metadata", "deletionTimestamp")
	finalizers := (&unstructured.Unstructured{Object: obj}).GetFinalizers()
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
