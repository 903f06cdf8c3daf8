package doctor

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/hookhealth/hookhealth/controller/lifecycle"
	"github.com/hookhealth/hookhealth/controller/workload"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
)

const (
	willLoop = "%s after it finishes this %s is deleted, its Application turns OutOfSync, " +
		"and the next sync runs it again"
	hasGone = "the last sync of %s applied this %s and it is gone, as after a TTL, so the next sync runs it again"

	keepTheWorkflow = "remove its ttlStrategy, and use podGC to clear its Pods; or make the Workflow a hook"
)

func (e *exam) checkJobTTL(w *workload.Workload, app lifecycle.Application) {
	keeping := lifecycle.WorthKeeping(w.Object, app, e.Policy)
	message := fmt.Sprintf(willLoop, w.TTL.Duration, w.Kind.Name)
	switch {
	case !w.TTL.Parkable && !w.TTL.Parked:
		// It has no TTL to speak of.
	case w.Outcome == lifecycle.Failed || w.Outcome == lifecycle.Failing:
		const failed = "it has failed, so it is deleted %s after it finishes, with or without hookhealth, and %s"
		e.report("job-ttl", finding.Warning, w.String(), fmt.Sprintf(failed, w.TTL.Duration, nextRun(app)),
			"see why with "+kubectl("logs", w.Key)+", and correct the Job in Git")
	case w.Exempt:
		e.report("job-ttl", finding.Warning, w.String(), message+"; it is exempt from hookhealth",
			"remove the TTL, make the Job a hook, or remove its owner or "+lifecycle.SkipAnnotation)
	case keeping.Keep && w.TTL.Parked:
		// The controller keeps it.
	case keeping.Keep && e.mayYetPark(w, app):
		// The controller parks what admission has missed.
	case keeping.Keep:
		e.report("job-ttl", finding.Warning, w.String(), message, e.keepTheJob(w.Object, app))
	case e.isKeptInAnotherMode(w, app):
		e.report("job-ttl", finding.Note, w.String(),
			"it has outlived its TTL, although --keep-jobs safe would let it go: "+keeping.Why,
			"pass doctor the controller's own --keep-jobs; to have it kept in either mode, "+keeping.Fix)
	default:
		e.report("job-ttl", finding.Warning, w.String(), message+"; it will not be kept: "+keeping.Why,
			e.keepTheJob(w.Object, app))
	}
}

// nextRun says what runs a Job again once it has been deleted.
func nextRun(app lifecycle.Application) string {
	if app.SelfHeals {
		return "self-heal runs it again each time"
	}
	return "the next sync runs it again"
}

// isKeptInAnotherMode reports whether a running controller has left a Job that only --keep-jobs always would.
func (e *exam) isKeptInAnotherMode(w *workload.Workload, app lifecycle.Application) bool {
	isKept := e.overdue(w, app, lifecycle.KeepAlways).Action == lifecycle.DeletePods
	return isKept && !e.controllerIsAbsent
}

// mayYetPark reports whether a running controller has had no time to park a Job's TTL.
func (e *exam) mayYetPark(w *workload.Workload, app lifecycle.Application) bool {
	return e.controllerIsRunning && !app.UndoesParking && time.Since(w.Created) < e.Policy.Grace
}

// keepTheJob gives advice that works whichever mode the controller is in.
func (e *exam) keepTheJob(job lifecycle.Object, app lifecycle.Application) string {
	asTold := lifecycle.WorthKeeping(job, app, e.Policy)
	ifSafe := lifecycle.WorthKeeping(job, app, e.policyWith(lifecycle.KeepSafe))

	var steps []string
	if !asTold.Keep {
		steps = append(steps, asTold.Fix)
	}
	if app.UndoesParking {
		steps = append(steps, "add hookhealth's bundle to argocd-cm, so that self-heal leaves a parked TTL alone")
	}
	switch {
	case e.controllerIsAbsent:
		steps = append(steps, "install hookhealth's controller and admission layer")
	case len(steps) == 0:
		steps = append(steps, "see that hookhealth's controller runs with a --namespace-selector that covers this Job")
	}

	advice := strings.Join(steps, ", and ")
	if asTold.Keep && !ifSafe.Keep {
		advice += "; if it runs with --keep-jobs safe, " + ifSafe.Fix
	}
	return advice + "; or remove the TTL, or make the Job a hook"
}

func (e *exam) checkWorkflowTTL(w *workload.Workload, u *unstructured.Unstructured) {
	ttl, fix := w.TTL, keepTheWorkflow
	if !ttl.Parkable {
		ttl = ttlAfterSuccess(u, "spec", "ttlStrategy")
	}
	_, hasOwn, _ := unstructured.NestedFieldNoCopy(u.Object, "spec", "ttlStrategy")
	if !hasOwn {
		ttl = ttlAfterSuccess(u, "status", "storedWorkflowTemplateSpec", "ttlStrategy")
		fix = strings.Replace(fix, "its ttlStrategy", "the ttlStrategy of its WorkflowTemplate", 1)
	}
	if ttl.Parkable {
		e.report("workflow-ttl", finding.Warning, w.String(), fmt.Sprintf(willLoop, ttl.Duration, w.Kind.Name), fix)
	}
}

// ttlAfterSuccess reads the ttlStrategy at a path.
func ttlAfterSuccess(u *unstructured.Unstructured, path ...string) lifecycle.TTL {
	strategy, _, _ := unstructured.NestedMap(u.Object, path...)
	for _, field := range []string{"secondsAfterSuccess", "secondsAfterCompletion"} {
		if seconds, ok := strategy[field].(int64); ok {
			return lifecycle.ReadTTL(seconds)
		}
	}
	return lifecycle.TTL{}
}

// checkVanished finds the Jobs and Workflows that a TTL has deleted already.
func (e *exam) checkVanished(ctx context.Context, app *argocd.Application) {
	place := e.placeOf(app)
	if app.DeletionTimestamp != nil || app.State().Operation.Sync.DryRun {
		return
	}
	var unseen []string
	for _, r := range app.Status.Resources {
		resource := r.Resource
		isJob := resource.GroupKind() == workload.Job.GroupKind()
		if !isJob && resource.GroupKind() != workload.Workflow.GroupKind() || r.RequiresPruning || !wasApplied(app, resource) {
			continue
		}
		isGone := place == here && e.inventory.listed[resource.GroupKind()] && !e.workloads[resource]
		switch {
		case place != here && r.Status == "OutOfSync":
			unseen = append(unseen, r.String())
		case isGone && isJob:
			e.reportVanishedJob(ctx, app, r)
		case isGone:
			message := fmt.Sprintf(hasGone, app.Name, r.Kind)
			e.report("workflow-ttl", finding.Warning, r.String(), message, keepTheWorkflow)
		}
	}
	// A run on a spoke would otherwise have a note for each Application of the other spokes.
	if unseen != nil && (place == inDoubt || e.answersFor(app)) {
		why := e.whyUnseen(app)
		e.report("not-examined", finding.Note, app.String(),
			"the last sync applied "+strings.Join(unseen, ", ")+", now OutOfSync; "+why.why, why.fix)
	}
}

// wasApplied reports whether the last sync applied an ordinary object, and no longer waits for it.
func wasApplied(app *argocd.Application, resource argocd.Resource) bool {
	return slices.ContainsFunc(app.Results(), func(r argocd.Result) bool {
		isAwaited := app.IsSyncing() && r.HookPhase == "Running"
		return r.Resource == resource && r.Status == "Synced" && !r.IsHook() && !isAwaited
	})
}

func (e *exam) reportVanishedJob(ctx context.Context, app *argocd.Application, r argocd.Result) {
	// The Job's annotations went with it, so a plain Job of its Application stands in for it.
	tracked := app.Namespace + "_" + app.Name
	job := &workload.Workload{
		Key:          workload.Key{Kind: workload.Job, Namespace: r.Namespace, Name: r.Name},
		Object:       lifecycle.Object{IsJob: true},
		Tracked:      tracked,
		Installation: e.settings.InstallationID,
		Labels:       map[string]string{e.settings.Label: tracked},
	}
	facts := e.factsFor(job)

	if failure := e.failureOfVanished(ctx, r, app.State().StartedAt.Time); failure != nil {
		const failed = "the last sync of %s applied this Job, which failed (%s) and is gone; " +
			"a Job that failed is never kept, so %s"
		e.report("job-ttl", finding.Warning, r.String(), fmt.Sprintf(failed, app.Name, failure.Message, nextRun(facts)),
			"read the logs of its next run, and correct the Job in Git")
		return
	}
	if !e.controllerIsAbsent {
		// The controller deletes even a Job that is worth keeping, and nothing that is left tells which this was.
		const letGo = "the last sync of %s applied this Job and it is gone, so the next sync runs it again; " +
			"hookhealth's controller lets a Job go if it has changed in Git, has failed, " +
			"is not worth keeping or has " + lifecycle.SkipAnnotation
		events := "kubectl get events -n " + r.Namespace + " --field-selector involvedObject.name=" + r.Name
		e.report("job-ttl", finding.Note, r.String(), fmt.Sprintf(letGo, app.Name),
			"nothing, if it should run again; if not, see why it went while its Events last: "+events)
		return
	}

	fix := e.keepTheJob(job.Object, facts)
	if !lifecycle.WorthKeeping(job.Object, facts, e.Policy).Keep {
		fix += " (the Job's own annotations went with it, so Git may have some of this already)"
	}
	e.report("job-ttl", finding.Warning, r.String(), fmt.Sprintf(hasGone, app.Name, r.Kind), fix)
}

// checkWorkloads looks at every Job and Workflow.
func (e *exam) checkWorkloads(ctx context.Context) error {
	renewed, err := e.live.LastRenewal(ctx, metav1.NamespaceAll)
	e.controllerIsAbsent = err == nil && time.Since(renewed) > time.Minute
	e.controllerIsRunning = err == nil && !e.controllerIsAbsent
	e.leaseError = err

	return e.live.EachWorkload(ctx, func(kind *workload.Kind, u *unstructured.Unstructured) {
		w := workload.Read(kind, u)
		e.workloads[w.Resource()] = true
		if w.Terminating {
			return
		}
		facts := e.factsFor(w)
		if w.TTL.Parked || w.Spent == lifecycle.MarkedWithoutPolicy {
			e.checkUntended(w, facts)
		}

		app := e.byKey[e.settings.OwnerOf(w)]
		if facts.Presence != lifecycle.Found || app == nil || e.placeOf(app) == elsewhere {
			return
		}
		if facts.Refused {
			e.refused[app.Key()] = append(e.refused[app.Key()], refusedJob{w, facts})
		}
		listed, isListed := app.Listing(w.Resource())
		isInGit := isListed && !listed.RequiresPruning && !w.Hook.IsHook
		switch {
		case isInGit && w.IsJob:
			e.checkJobTTL(w, facts)
		case isInGit:
			e.checkWorkflowTTL(w, u)
		}
		// A CronJob's Job or a Helm release's may carry the label, and no sync waits for those.
		if isListed || w.Tracked != "" || (w.Hook.IsHook && !w.Exempt) {
			e.checkPods(ctx, w, u)
		}
	})
}

// factsFor returns what the controller would know of an object's Application.
func (e *exam) factsFor(w *workload.Workload) lifecycle.Application {
	find := func(name string) ([]*workload.App, error) { return e.apps[name], nil }
	facts, _ := e.settings.ApplicationOf(w, find) // find cannot fail.
	return facts
}

func (e *exam) policyWith(keep lifecycle.KeepJobs) lifecycle.Policy {
	policy := e.Policy
	policy.KeepJobs = keep
	return policy
}
