package lifecycle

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
