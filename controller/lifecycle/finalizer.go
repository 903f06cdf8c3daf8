package lifecycle

// finalizer holds delete hooks, which Argo CD leaves bare, and releases what
// Argo CD or hookhealth has finished with.
func (s situation) finalizer() Decision {
	// From 3.3 Argo CD deletes a failed delete hook in a tight loop until it is
	// gone, and one that is deleted in mid-run will never have a result.
	doomed := s.Outcome == Failing || s.Outcome == Failed || s.Terminating && s.Outcome == Running

	switch {
	case s.Held && doomed:
		return Decision{Action: Release, Reason: "DeleteHookFailed", Message: "the delete hook cannot succeed, and Argo CD must be able to replace it"}
	case s.Held && s.Exempt:
		return Decision{Action: Release, Reason: "Exempt", Message: "it is exempt from hookhealth"}
	case s.Held && s.app.Presence == Unmatched:
		// The hold is the proof that a label lacks: there was an Application.
		return Decision{Action: Release, Reason: "ApplicationGone", Message: "the Application that was being deleted is gone"}
	case s.Exempt:
		return nothing
	case !s.HasFinalizer && s.policy.HoldDeleteHooks && s.awaitedByDeletion() && !doomed && !s.Terminating:
		return Decision{Action: Hold, Reason: "DeleteHookRunning", Message: "its Application has yet to read the result of this delete hook"}
	case !s.HasFinalizer && !s.Held:
		return nothing
	case s.Terminating && s.isFromEarlierSync() && s.Created.Before(s.app.Operation.Started) && !s.awaitedByDeletion():
		// Before 3.0.16 and 3.1.4, the sync that is replacing it would wait forever.
		return Decision{Action: Release, Reason: "EarlierSync", Message: "it is left from an earlier sync, and is being deleted"}
	case !s.acknowledged():
		return s.unacknowledged()
	case s.Held || s.isDeleteRun():
		return Decision{Action: Release, Reason: "DeleteHookAcknowledged", Message: "its Application has finished with this delete hook"}
	}

	// Argo CD normally removes its own finalizer, so it goes first.
	idleSince := s.Created
	if s.app.Operation.Finished.After(idleSince) {
		idleSince = s.app.Operation.Finished
	}
	switch left := idleSince.Add(s.policy.Grace).Sub(s.now); {
	case left > 0:
		return Decision{Action: Wait, Reason: "Grace", Message: "Argo CD may still remove its own finalizer", After: left}
	case s.app.Presence == Gone:
		return Decision{Action: Release, Reason: "ApplicationGone", Message: "its Application is gone, and left the hook finalizer behind"}
	}
	return Decision{Action: Release, Reason: "SyncEnded", Message: "the sync has ended, and left the hook finalizer behind"}
}
