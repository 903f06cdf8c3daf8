package argocd

import "github.com/hookhealth/hookhealth/health"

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
