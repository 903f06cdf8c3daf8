// Package lifecycle decides what to do with a Job or Workflow of Argo CD's, so
// that none goes before Argo CD has read its result, and none stays forever.
//
// [Decide] is the whole of it: a pure function of the object, its Application
// and the time. It does no I/O and keeps no state.
//
//	            the object ends       Argo CD no longer needs it     the finalizer comes off,
//	                                                                  and the TTL is honoured
//	Running ─────────────────▶ Finished ─────────────────▶ Acknowledged ─────────────────▶ Released
//
// Two things keep a finished object. Argo CD's hook finalizer stops any deleter.
// A parked TTL, which is the real one plus sixty years, stops Kubernetes' own.
//
// Argo CD records nowhere that it has read a result, so that is inferred from
// the Application. A sync hook is acknowledged when no operation is in flight; a
// delete hook when the Application has dropped the matching finalizer; and
// either when the Application is gone. Not knowing is never taken for gone.
//
// Read decide.go, which has the stale guard and the finalizer, and then ttl.go.
// keep.go says which Jobs outlive their TTL.
// docs/hooks.md describes each failure.
package lifecycle

import (
	"time"

	"github.com/hookhealth/hookhealth/internal/argocd"
)

// An Action is one step. After it, decide again.
type Action string

// The actions.
const (
	// None means that there is nothing to do, and nothing to wait for.
	None Action = "None"
	// Wait means that something of ours or Argo CD's still keeps the object.
	Wait Action = "Wait"
	// Warn reports a malformed object, which is then left alone.
	Warn Action = "Warn"

	Hold       Action = "Hold"       // add the hook finalizer
	Release    Action = "Release"    // remove it
	Mark       Action = "Mark"       // mark the hook as spent
	Unmark     Action = "Unmark"     // take that mark off
	Park       Action = "Park"       // park the TTL
	DeletePods Action = "DeletePods" // and keep the Job
	Delete     Action = "Delete"
)

// Writes reports whether the action changes the cluster.
func (a Action) Writes() bool { return a != None && a != Wait && a != Warn }

// A Decision is an action and its grounds.
type Decision struct {
	Action Action
	// Reason is one of a fixed set of words, for Events and metrics.
	Reason string
	// Message is the reason for people.
	Message string
	// After is when to decide again if nothing changes, or 0 for never.
	After time.Duration
}

// ApplicationUnknown is the reason for a wait that may need a person to end it.
const ApplicationUnknown = "ApplicationUnknown"

var nothing = Decision{Action: None}

func decided(action Action, reason, message string) Decision {
	return Decision{Action: action, Reason: reason, Message: message}
}

// waitFor is a wait that ends by itself.
func waitFor(left time.Duration, reason, message string) Decision {
	return Decision{Action: Wait, Reason: reason, Message: message, After: left}
}

// Decide returns the next step for an object.
func Decide(o Object, app Application, policy Policy, now time.Time) Decision {
	s := situation{o, app, policy, now}
	needsCare := o.HasFinalizer || o.Spent != Unmarked || o.TTL.Parked
	switch {
	case o.Malformed != "":
		return decided(Warn, "Malformed", o.Malformed+"; hookhealth leaves this object alone")
	case app.Presence == Untracked:
		// A parked TTL was copied here from another object, and nobody else will honour it.
		return s.ttl()
	case app.Presence == Unknown && needsCare:
		return decided(Wait, ApplicationUnknown, app.Doubt)
	case app.Presence == Unknown:
		return nothing
	}

	// The guard goes first, so that a lagging cache sees the mark before it sees
	// the object go.
	waiting := nothing
	for _, d := range []Decision{s.staleGuard(), s.finalizer(), s.ttl()} {
		if d.Action.Writes() {
			return d
		}
		if d.Action == Wait && (waiting.Action == None || d.endsBefore(waiting)) {
			waiting = d
		}
	}
	return waiting
}

// endsBefore compares two waits, of which either may have no end.
func (d Decision) endsBefore(other Decision) bool {
	return d.After > 0 && (other.After == 0 || d.After < other.After)
}

// A situation is the arguments of [Decide], with the questions asked of them.
type situation struct {
	Object
	app    Application
	policy Policy
	now    time.Time
}

// isDeleteRun tells a run of a delete hook from an object that is left over from
// a sync, or from an earlier Application of the same name.
func (s situation) isDeleteRun() bool {
	return s.Hook.Delete() && !s.app.Deleted.IsZero() && !s.Created.Before(s.app.Deleted)
}

// awaitedByDeletion reports whether the Application's deletion needs this run.
func (s situation) awaitedByDeletion() bool {
	asPreDelete := s.Hook.RunsIn(argocd.PreDelete) && s.app.AwaitsPreDelete
	asPostDelete := s.Hook.RunsIn(argocd.PostDelete) && s.app.AwaitsPostDelete
	return s.isDeleteRun() && (asPreDelete || asPostDelete)
}

// awaitedBySync reports whether a sync may need this object.
func (s situation) awaitedBySync() bool {
	return s.app.Operation.InFlight && (s.Hook.Sync() || !s.Hook.Delete())
}

// isFromEarlierSync reports whether it had ended before the sync in flight began.
func (s situation) isFromEarlierSync() bool {
	op := s.app.Operation
	return op.InFlight && !s.Finished.IsZero() && s.Finished.Before(op.Started)
}

// acknowledged reports whether Argo CD has no more use for the result.
func (s situation) acknowledged() bool {
	if s.app.Presence == Gone {
		return true
	}
	return s.app.Presence == Found && !s.awaitedBySync() && !s.awaitedByDeletion()
}

// unacknowledged says what Argo CD is still doing.
func (s situation) unacknowledged() Decision {
	switch {
	case s.app.Presence == Unmatched:
		return decided(Wait, ApplicationUnknown,
			"its label names no Application, and a label cannot show that one is gone")
	case s.awaitedByDeletion():
		return decided(Wait, "DeletionInFlight", "its Application is waiting for this delete hook")
	}
	return decided(Wait, "SyncInFlight", "its Application has a sync in flight")
}

// staleGuard marks a hook that a sync has used. Argo CD finds hooks in its cache
// by name alone, so a lagging cache can offer the last sync's success for this
// one's. The health checks answer Suspended for a marked hook, and Argo CD waits.
func (s situation) staleGuard() Decision {
	// Only a hook that the next sync deletes first may be marked. Argo CD would
	// wait on any other forever, or take it for a delete hook that is done.
	nextSyncDeletesIt := s.Hook.Sync() && s.Hook.BeforeHookCreation && !s.Hook.Delete()
	isGuarded := (s.Guard == WantsGuard || s.Guard == DefaultGuard && s.policy.StaleGuard) && !s.Exempt
	qualifies := isGuarded && nextSyncDeletesIt && s.Outcome == Succeeded
	syncHasEnded := s.app.Presence == Found && s.acknowledged()

	switch {
	case s.Spent != Unmarked && !qualifies:
		return decided(Unmark, "NoLongerGuarded", "the stale guard no longer applies")
	case s.Spent != Marked && qualifies && !s.Terminating && syncHasEnded:
		return decided(Mark, "SyncHookAcknowledged", "its sync has ended, so it must not pass the next one")
	}
	return nothing
}

// finalizer holds delete hooks, on which Argo CD puts no finalizer, and releases
// the hooks that Argo CD has finished with. A hold is Argo CD's own finalizer,
// because under any other a terminating object reads Progressing.
func (s situation) finalizer() Decision {
	// From 3.3 Argo CD deletes a failed delete hook in a tight loop until it is
	// gone, and one that is deleted in mid-run will never have a result.
	deletedInMidRun := s.Terminating && s.Outcome == Running
	doomed := s.Outcome == Failing || s.Outcome == Failed || deletedInMidRun
	needsHold := s.policy.HoldDeleteHooks && s.awaitedByDeletion() && !s.HasFinalizer

	switch {
	case s.Held && doomed:
		return decided(Release, "DeleteHookFailed",
			"the delete hook cannot succeed, and Argo CD must be able to replace it")
	case s.Held && s.Exempt:
		return decided(Release, "Exempt", "it is exempt from hookhealth")
	case s.Held && s.app.Presence == Unmatched:
		// A label alone cannot show that there was an Application, but a hold does.
		return decided(Release, "ApplicationGone", "the Application that was being deleted is gone")
	case s.Exempt:
		return nothing
	case needsHold && !doomed && !s.Terminating:
		return decided(Hold, "DeleteHookRunning", "its Application has yet to read the result of this delete hook")
	case !s.HasFinalizer && !s.Held:
		return nothing
	case s.isBeingReplaced():
		// Before 3.0.16 and 3.1.4, the sync that is replacing it would wait forever.
		return decided(Release, "EarlierSync", "it is left from an earlier sync, and is being deleted")
	case !s.acknowledged():
		return s.unacknowledged()
	case s.Held || s.isDeleteRun():
		return decided(Release, "DeleteHookAcknowledged", "its Application has finished with this delete hook")
	}
	return s.releaseAfterGrace()
}

// isBeingReplaced reports whether the sync in flight has deleted an earlier run.
func (s situation) isBeingReplaced() bool {
	isEarlierRun := s.isFromEarlierSync() && s.Created.Before(s.app.Operation.Started)
	return s.Terminating && isEarlierRun && !s.awaitedByDeletion()
}

// releaseAfterGrace lets Argo CD go first, since it normally removes its own
// finalizer.
func (s situation) releaseAfterGrace() Decision {
	idleSince := s.Created
	if s.app.Operation.Finished.After(idleSince) {
		idleSince = s.app.Operation.Finished
	}
	left := idleSince.Add(s.policy.Grace).Sub(s.now)
	switch {
	case left > 0:
		return waitFor(left, "Grace", "Argo CD may still remove its own finalizer")
	case s.app.Presence == Gone:
		return decided(Release, "ApplicationGone", "its Application is gone, and left the hook finalizer behind")
	}
	return decided(Release, "SyncEnded", "the sync has ended, and left the hook finalizer behind")
}
