package lifecycle

// finalizer holds delete hooks, on which Argo CD puts no finalizer, and releases
// the hooks that Argo CD has finished with.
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
