package lifecycle

import (
	"time"

	"github.com/hookhealth/hookhealth/argocd"
)

// ttl parks what admission missed, and honours what is parked. An object
// outlives its TTL only while that helps; otherwise it goes as it would have
// without hookhealth.
func (s situation) ttl() Decision {
	switch {
	case s.Terminating:
		return nothing
	case s.TTL.Parkable && s.IsJob && !s.Hook.IsHook && !s.Exempt && s.app.Lists && !s.app.UndoesParking:
		return Decision{Action: Park, Reason: "AdmissionMissed", Message: "its Application lists it, and would run it again once the TTL deleted it"}
	case !s.TTL.Parked || s.Finished.IsZero() || s.Busy:
		return nothing
	}
	if left := s.Finished.Add(s.TTL.Duration).Sub(s.now); left > 0 {
		return Decision{Action: Wait, Reason: "TTLRunning", Message: "its TTL has not passed", After: left}
	}
	switch {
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

func (s situation) expiredHook() Decision {
	switch {
	case s.acknowledged():
		return expired("HookAcknowledged", "Argo CD has finished with this hook")
	case s.awaitedByDeletion():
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
	changed := s.app.Differs && s.app.Compared.After(s.Finished)
	switch left := s.app.Compared.Add(pruneGrace).Sub(s.now); {
	case s.Outcome == Failed:
		return expired("JobFailed", "it failed, so a sync must be able to try again")
	case changed && s.app.Operation.InFlight && (s.app.Prunable || s.app.Applied):
		return s.unacknowledged() // the sync would miss a Job that it is pruning, or has updated
	case changed && s.app.Prunable && left > 0:
		return Decision{Action: Wait, Reason: "Grace", Message: "Argo CD may be about to prune it", After: left}
	case changed:
		return expired("JobChanged", "it has changed in Git, and a Job's template cannot be updated")
	case (s.Replace || s.app.Replace) && (!s.Force || !s.policy.Version.Has(argocd.ForceOption)):
		return expired("ReplaceWithoutForce", "Replace=true without Force=true would fail on a kept Job")
	}
	return Decision{Action: DeletePods, Reason: "JobKept", Message: "its TTL has passed, and the Job stays as the record that this spec ran"}
}

func expired(reason, why string) Decision {
	return Decision{Action: Delete, Reason: reason, Message: "its TTL has passed, and " + why}
}
