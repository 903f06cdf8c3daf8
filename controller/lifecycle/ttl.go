package lifecycle

import "time"

// ttl parks what admission missed, and honours what is parked. An object
// outlives its TTL only while that helps; otherwise it goes as it would have
// without hookhealth.
func (s situation) ttl() Decision {
	switch {
	case s.Terminating:
		return nothing
	case s.TTL.Parkable && s.needsParking():
		return decided(Park, "AdmissionMissed",
			"its Application lists it, and would run it again once the TTL deleted it")
	case !s.TTL.Parked || s.Finished.IsZero() || s.Busy:
		return nothing
	}
	left := s.Finished.Add(s.TTL.Duration).Sub(s.now)
	switch {
	case left > 0:
		return waitFor(left, "TTLRunning", "its TTL has not passed")
	case s.app.Presence != Found:
		return expired("NoApplication", "it has no Application")
	case s.Exempt:
		return expired("Exempt", "it is exempt from hookhealth")
	case s.Hook.IsHook:
		return s.expiredHook()
	case s.IsJob:
		return s.expiredJob()
	}
	return expired("OrdinaryWorkflow", "a sync would update a kept Workflow in place, and not run it")
}

// needsParking reports whether it is an ordinary Job that would be kept.
func (s situation) needsParking() bool {
	isListedJob := s.IsJob && !s.Hook.IsHook && !s.Exempt && s.app.Lists
	return isListedJob && !s.app.UndoesParking && WorthKeeping(s.Object, s.app, s.policy).Keep
}

func (s situation) expiredHook() Decision {
	switch {
	case s.acknowledged():
		return expired("HookAcknowledged", "Argo CD has finished with this hook")
	case s.awaitedByDeletion():
		return s.unacknowledged()
	case s.isFromEarlierSync():
		return expired("EarlierSync", "it finished before the current sync began")
	case s.app.Operation.BetweenRetries:
		return expired("BetweenRetries", "the sync is between retries, and must run it afresh")
	}
	return s.unacknowledged()
}

// pruneGrace lets a sync start from the comparison that found a Job gone from
// Git. That sync prunes the Job, and fails if it has been deleted meanwhile.
const pruneGrace = 5 * time.Second

func (s situation) expiredJob() Decision {
	// An earlier comparison may have been of the Job before this one.
	isCompared := s.app.Compared.After(s.Finished)
	keeping := WorthKeeping(s.Object, s.app, s.policy)
	switch {
	case s.Outcome == Failed:
		return expired("JobFailed", "it failed, so a sync must be able to try again")
	case s.app.Refused:
		return expired("SyncRefused", "Argo CD could not apply its new version, so it makes way for the next try")
	case !keeping.Keep && s.syncAwaitsJob():
		return s.unacknowledged()
	case !keeping.Keep:
		return expired(keeping.Reason, keeping.Why)
	case isCompared && s.app.Differs:
		return s.changedJob()
	case isCompared && s.app.Disowns:
		return expired("JobUnlisted", "its Application no longer lists it")
	}
	return decided(DeletePods, "JobKept",
		"its TTL has passed, and the Job stays as the record that this spec ran, because "+keeping.Why)
}

// syncAwaitsJob reports whether the sync in flight has yet to prune this ordinary
// Job or to see it succeed, and would wait forever or fail if it went missing.
func (s situation) syncAwaitsJob() bool {
	op := s.app.Operation
	isAttempting := op.InFlight && !op.Started.IsZero() && !op.BetweenRetries
	// Argo CD records that it has applied an object only some time after it has.
	isApplied := s.app.Applied || !s.Created.Before(op.Started)
	return (op.InFlight && s.app.Prunable) || (isAttempting && isApplied && !s.app.Passed)
}

func (s situation) changedJob() Decision {
	left := s.app.Compared.Add(pruneGrace).Sub(s.now)
	switch {
	case s.app.Operation.InFlight && (s.app.Prunable || s.app.Applied):
		// The sync would fail if a Job that it is pruning, or has updated, went missing.
		return s.unacknowledged()
	case s.app.Prunable && left > 0:
		return waitFor(left, "Grace", "Argo CD may be about to prune it")
	}
	return expired("JobChanged", "it has changed in Git, and a Job's template cannot be updated")
}

func expired(reason, why string) Decision {
	return decided(Delete, reason, "its TTL has passed, and "+why)
}

// A TTL is parked in its own field, so one that is edited or removed in Git just
// works. Clusters hold such values: neither number can ever change.
const (
	// ParkOffset is added to a TTL to park it. It is sixty years, and the sum
	// still fits the field's 32 bits.
	ParkOffset = 1_900_000_000
	// ParkLimit is the first TTL, in seconds, that is too long to park.
	ParkLimit = 100_000_000
)

// A TTL is how long an object stays once it has finished. The zero value is none.
type TTL struct {
	// Duration is the one that the user wrote, whether or not it is parked.
	Duration         time.Duration
	Parked, Parkable bool
}

// ReadTTL reads the value of a TTL field.
func ReadTTL(seconds int64) TTL {
	switch {
	case 0 <= seconds && seconds < ParkLimit:
		return TTL{Duration: time.Duration(seconds) * time.Second, Parkable: true}
	case ParkOffset <= seconds && seconds < ParkOffset+ParkLimit:
		return TTL{Duration: time.Duration(seconds-ParkOffset) * time.Second, Parked: true}
	}
	return TTL{}
}
