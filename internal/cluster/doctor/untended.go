package doctor

import (
	"time"

	"github.com/hookhealth/hookhealth/controller/lifecycle"
	"github.com/hookhealth/hookhealth/controller/workload"
	"github.com/hookhealth/hookhealth/internal/lint/finding"
)

// checkUntended looks at an object that relies on the controller.
func (e *exam) checkUntended(w *workload.Workload, app lifecycle.Application) {
	if e.leaseError != nil {
		e.report("not-examined", finding.Note, "Cluster//",
			"objects rely on hookhealth's controller, and its lease could not be read: "+e.leaseError.Error(),
			"run as a user who can list leases")
		e.leaseError = nil // Once is enough.
	}

	what := "a parked TTL, so it will not be deleted"
	if !w.TTL.Parked {
		what = "an earlier release's spent mark, which blocks a sync if its delete policy changes"
	}
	report := func(why, fix string) {
		e.report("untended", finding.Warning, w.String(), "it has "+what+", and "+why, fix)
	}

	// The controller's --keep-jobs need not be doctor's, so it is late only if it would act in either mode.
	always, safe := e.overdue(w, app, lifecycle.KeepAlways), e.overdue(w, app, lifecycle.KeepSafe)
	isCleanup := func(d lifecycle.Decision) bool {
		return d.Action == lifecycle.Delete || d.Action == lifecycle.Unmark
	}

	const startIt = "start the controller, with a --namespace-selector that covers this; or run hookhealth uninstall"
	switch {
	case e.controllerIsAbsent:
		report("no controller holds hookhealth's lease", startIt)
	case isCleanup(always) && isCleanup(safe):
		report("the controller has not acted though "+always.Message, startIt)
	}
}

// overdue returns what was due a grace period ago, which the controller has had time to do.
func (e *exam) overdue(w *workload.Workload, app lifecycle.Application, keep lifecycle.KeepJobs) lifecycle.Decision {
	policy := e.policyWith(keep)
	// The controller's --stale-guard is not known here, but a mark suggests it.
	policy.StaleGuard = w.Spent != lifecycle.Unmarked
	return lifecycle.Decide(w.Object, app, policy, time.Now().Add(-e.Policy.Grace))
}
