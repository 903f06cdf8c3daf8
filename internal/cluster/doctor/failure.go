package doctor

import (
	"fmt"
	"slices"
	"time"

	"github.com/hookhealth/hookhealth/controller/lifecycle"
	"github.com/hookhealth/hookhealth/controller/workload"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
)

// A refusedJob is a live Job on which its Application's last sync or comparison failed.
type refusedJob struct {
	*workload.Workload
	app lifecycle.Application
}

// checkFailure explains a sync or a comparison that has failed.
func (e *exam) checkFailure(app *argocd.Application) {
	if app.DeletionTimestamp != nil {
		return
	}
	errorsOfSync := []string{app.State().Message}
	for _, r := range app.Results() {
		if r.Status == "SyncFailed" {
			errorsOfSync = append(errorsOfSync, r.Message)
		}
	}
	inSync := workload.ImmutableJobs(errorsOfSync)
	inComparison := workload.ImmutableJobs(app.Conditions("ComparisonError"))

	for _, name := range inComparison {
		e.reportImmutable(app, name, "the comparison with Git")
	}
	for _, name := range inSync {
		switch {
		case slices.Contains(inComparison, name):
			// It has been reported.
		case app.IsOnlyRequested():
			// The new request has yet to replace the last sync's result.
		case matchesGitAgain(app, name):
			e.reportPastFailure(app, name)
		default:
			e.reportImmutable(app, name, "the last sync")
		}
	}
	if app.HasFailed() && inSync == nil && e.answersFor(app) {
		e.report("sync-failed", finding.Note, app.String(), "the last sync failed: "+lastError(app),
			"deal with the error, and run argocd app sync "+e.cliName(app))
	}
}

// matchesGitAgain reports whether a comparison since the failed sync lists the
// Job as Synced. A sync that is still being retried would fail on it again.
func matchesGitAgain(app *argocd.Application, name string) bool {
	if !app.HasFailed() || app.Status.ReconciledAt.Before(&app.State().FinishedAt) {
		return false
	}
	// An error gives no namespace. The sync's result does, if the sync got that far.
	jobs := jobsNamed(name, app.Results())
	jobs = slices.DeleteFunc(jobs, func(r argocd.Result) bool { return r.Status != "SyncFailed" })
	if len(jobs) == 0 {
		jobs = jobsNamed(name, app.Status.Resources)
	}
	differs := func(job argocd.Result) bool {
		listed, _ := app.Listing(job.Resource)
		return listed.Status != "Synced"
	}
	return len(jobs) > 0 && !slices.ContainsFunc(jobs, differs)
}

func jobsNamed(name string, results []argocd.Result) []argocd.Result {
	var jobs []argocd.Result
	for _, r := range results {
		if r.GroupKind() == workload.Job.GroupKind() && r.Name == name {
			jobs = append(jobs, r)
		}
	}
	return jobs
}

// reportPastFailure must hold both after a revert in Git and after a failed
// rollback, since either leaves the Job Synced.
func (e *exam) reportPastFailure(app *argocd.Application, name string) {
	if !e.answersFor(app) {
		return
	}
	e.report("job-immutable", finding.Note, app.String(),
		"the last sync failed on the Job "+name+", whose spec cannot be updated; that Job matches Git now",
		"nothing, unless you still want what that sync asked for, such as a rollback: "+
			"then delete that Job, and ask for it again")
}

func (e *exam) reportImmutable(app *argocd.Application, name, attempt string) {
	const rule = "job-immutable"
	sync := "run argocd app sync " + e.cliName(app)
	if app.IsInFlight() {
		sync = "let Argo CD try again"
	}
	failed := fmt.Sprintf("%s failed on the Job %s, whose spec cannot be updated", attempt, name)
	deleteIt := "delete that Job in the Application's cluster if it is still there, and " + sync

	if e.placeOf(app) != here {
		severity := finding.Note
		if e.answersFor(app) {
			severity = finding.Warning
		}
		e.report(rule, severity, app.String(), failed+"; "+e.whyUnseen(app).why, deleteIt)
		return
	}

	isAnother := func(job refusedJob) bool { return job.Name != name }
	jobs := slices.DeleteFunc(slices.Clone(e.refused[app.Key()]), isAnother)
	for _, job := range jobs {
		message := fmt.Sprintf("%s failed for %s because this Job's spec cannot be updated", attempt, app)
		message += e.whyStillThere(job)
		fix := "run " + kubectl("delete", job.Key) + ", and " + sync + "; to prevent it, " + e.prevention(job)
		if job.Finished.IsZero() {
			fix = "once it has finished or may be stopped, " + fix
		}
		e.report(rule, finding.Error, job.String(), message+"; no change to it can pass until it is deleted", fix)
	}
	switch {
	case len(jobs) > 0:
		// Each has its own finding.
	case e.hasJobNamed(app, name):
		e.report(rule, finding.Warning, app.String(), failed, deleteIt)
	default:
		e.report(rule, finding.Warning, app.String(), failed+"; that Job has since been deleted", sync)
	}
}

// whyStillThere returns a clause that says whether hookhealth has a part in a Job's being in the way.
func (e *exam) whyStillThere(job refusedJob) string {
	hasTTL := job.TTL.Parked || job.TTL.Parkable
	hasExpired := !job.Finished.IsZero() && time.Since(job.Finished) >= job.TTL.Duration
	isWorthKeeping := lifecycle.WorthKeeping(job.Object, job.app, e.Policy).Keep
	switch {
	case hasTTL && !hasExpired:
		return ", and its TTL has not passed, so Argo CD fails on it without hookhealth too"
	case !job.TTL.Parked:
		return ""
	case isWorthKeeping && job.Outcome == lifecycle.Succeeded && !job.Exempt:
		return ", and hookhealth keeps it"
	}
	return ", and it has outlived its parked TTL"
}

func (e *exam) hasJobNamed(app *argocd.Application, name string) bool {
	jobs := jobsNamed(name, slices.Concat(app.Status.Resources, app.Results()))
	return slices.ContainsFunc(jobs, func(r argocd.Result) bool { return e.workloads[r.Resource] })
}

// prevention says what would let the next change to a Job pass at the first try.
func (e *exam) prevention(job refusedJob) string {
	if job.Hook.IsHook {
		return "add BeforeHookCreation to its " + argocd.DeletePolicyAnnotation + " annotation"
	}
	// With the other grounds for keeping it set aside, a Job is kept only if it is replaceable.
	object, app := job.Object, job.app
	object.WantsKeeping = false
	app.SelfHeals = false
	safe := e.policyWith(lifecycle.KeepSafe)
	asItIs := lifecycle.WorthKeeping(object, app, safe)
	object.Force, object.Replace = true, true
	withOptions := lifecycle.WorthKeeping(object, app, safe)
	if !asItIs.Keep && withOptions.Keep {
		return asItIs.Fix
	}
	return "make it a hook, or give it a new name with each change"
}
