package lifecycle

import "time"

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

// Decide returns the next step for an object.
func Decide(o Object, app Application, policy Policy, now time.Time) Decision {
	switch {
	case o.Malformed != "":
		return Decision{Action: Warn, Reason: "Malformed", Message: o.Malformed + "; hookhealth leaves this object alone"}
	case app.Presence == Untracked:
		return nothing
	case app.Presence == Unknown && (o.HasFinalizer || o.Spent || o.TTL.Parked):
		return Decision{Action: Wait, Reason: ApplicationUnknown, Message: app.Doubt}
	case app.Presence == Unknown:
		return nothing
	}

	// The guard goes first, so that a lagging cache sees the mark before the end.
	s := situation{o, app, policy, now}
	waiting := nothing
	for _, d := range []Decision{s.staleGuard(), s.finalizer(), s.ttl()} {
		if d.Action.Writes() {
			return d
		}
		if d.Action == Wait && (waiting.Action == None || d.After > 0 && (waiting.After == 0 || d.After < waiting.After)) {
			waiting = d
		}
	}
	return waiting
}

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
	return s.isDeleteRun() && (s.Hook.PreDelete && s.app.AwaitsPreDelete || s.Hook.PostDelete && s.app.AwaitsPostDelete)
}

// awaitedBySync reports whether a sync may need this object.
func (s situation) awaitedBySync() bool {
	return s.app.Operation.InFlight && (s.Hook.Sync || !s.Hook.Delete())
}

// isFromEarlierSync reports whether it had ended before the sync in flight began.
func (s situation) isFromEarlierSync() bool {
	op := s.app.Operation
	return op.InFlight && !s.Finished.IsZero() && s.Finished.Before(op.Started)
}

// acknowledged reports whether Argo CD has no more use for the result.
func (s situation) acknowledged() bool {
	return s.app.Presence == Gone || s.app.Presence == Found && !s.awaitedBySync() && !s.awaitedByDeletion()
}

// unacknowledged says what Argo CD is still doing.
func (s situation) unacknowledged() Decision {
	switch {
	case s.app.Presence == Unmatched:
		return Decision{Action: Wait, Reason: ApplicationUnknown, Message: "its label names no Application, and a label cannot show that one is gone"}
	case s.awaitedByDeletion():
		return Decision{Action: Wait, Reason: "DeletionInFlight", Message: "its Application is waiting for this delete hook"}
	}
	return Decision{Action: Wait, Reason: "SyncInFlight", Message: "its Application has a sync in flight"}
}
