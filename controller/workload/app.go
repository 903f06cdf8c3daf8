package workload

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/hookhealth/hookhealth/controller/lifecycle"
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
)

// An App is all that is kept of an Application.
type App struct {
	Namespace, Name string
	// ControllerNamespace is the namespace of the Argo CD that reconciles it.
	ControllerNamespace string
	// OtherHooks are the hooks of the last sync that are neither Jobs nor Workflows.
	OtherHooks []Resource

	facts lifecycle.Application
	jobs  []listedJob
	// listsAll is set if the last comparison had no error, and so left nothing out.
	listsAll bool
	// lastSync is the sync in flight, or else the last one.
	lastSync syncRequest
	refusals []refusal
}

// A Resource is an object as an Application's status names it.
type Resource struct {
	GroupKind       health.GroupKind
	Namespace, Name string
}

// A listedJob is what an Application's status says of one Job.
type listedJob struct {
	types.NamespacedName
	// These come from the last comparison.
	listed, outOfSync, prunable bool
	// These come from the last attempt to sync.
	applied, passed, failed bool
}

// ReadApp reads an Application.
func ReadApp(u *unstructured.Unstructured) *App {
	app := fields(u.Object)
	results := app.list("status", "operationState", "syncResult", "resources")
	options := app.texts("spec", "syncPolicy", "syncOptions")
	stage := deletionStage(u.GetFinalizers())
	syncStatus := app.text("status", "sync", "status")
	return &App{
		Namespace:           u.GetNamespace(),
		Name:                u.GetName(),
		ControllerNamespace: app.text("status", "controllerNamespace"),
		OtherHooks:          otherHooks(results),

		jobs:     listedJobs(app.list("status", "resources"), results),
		listsAll: syncStatus == "Synced" || syncStatus == "OutOfSync",
		lastSync: readSyncRequest(app),
		refusals: readRefusals(app),
		facts: lifecycle.Application{
			Presence:         lifecycle.Found,
			Operation:        readOperation(app),
			Deleted:          app.time("metadata", "deletionTimestamp"),
			AwaitsPreDelete:  stage == argocd.PreDeleteFinalizer,
			AwaitsPostDelete: stage == argocd.PostDeleteFinalizer,
			Compared:         app.time("status", "reconciledAt"),
			Replace:          slices.Contains(options, argocd.SyncOptionReplace),
			ServerSideApply:  slices.Contains(options, argocd.SyncOptionServerSide),
			Diff:             readDiff(u.GetAnnotations(), options),
			SelfHeals:        selfHeals(app),
		},
	}
}

// deletionStage returns the finalizer that a deletion would work on now. Argo CD
// deletes in stages, and drops a finalizer after each. The cascade in the middle
// waits on any terminating object, so no hook may be held through it.
func deletionStage(finalizers []string) string {
	cascades := func(finalizer string) bool { return strings.HasPrefix(finalizer, argocd.ResourcesFinalizer) }
	switch {
	case slices.Contains(finalizers, argocd.PreDeleteFinalizer):
		return argocd.PreDeleteFinalizer
	case slices.ContainsFunc(finalizers, cascades):
		return argocd.ResourcesFinalizer
	case slices.Contains(finalizers, argocd.PostDeleteFinalizer):
		return argocd.PostDeleteFinalizer
	}
	return ""
}

func resourceOf(entry fields) Resource {
	return Resource{
		GroupKind: health.NewGroupKind(entry.text("group"), entry.text("kind")),
		Namespace: entry.text("namespace"),
		Name:      entry.text("name"),
	}
}

func otherHooks(results []fields) []Resource {
	var hooks []Resource
	for _, result := range results {
		resource := resourceOf(result)
		isWatched := resource.GroupKind == Job.GroupKind() || resource.GroupKind == Workflow.GroupKind()
		if result.text("hookType") != "" && !isWatched {
			hooks = append(hooks, resource)
		}
	}
	return hooks
}

func listedJobs(resources, results []fields) []listedJob {
	var jobs []listedJob
	indexes := map[types.NamespacedName]int{}
	jobOf := func(resource Resource) *listedJob {
		name := types.NamespacedName{Namespace: resource.Namespace, Name: resource.Name}
		if _, ok := indexes[name]; !ok {
			indexes[name] = len(jobs)
			jobs = append(jobs, listedJob{NamespacedName: name})
		}
		return &jobs[indexes[name]]
	}
	for _, entry := range resources {
		if resource := resourceOf(entry); resource.GroupKind == Job.GroupKind() {
			job := jobOf(resource)
			job.listed = true
			job.outOfSync = entry.text("status") == "OutOfSync"
			job.prunable = entry.get("requiresPruning") == true
		}
	}
	for _, result := range results {
		if resource := resourceOf(result); resource.GroupKind == Job.GroupKind() {
			job := jobOf(resource)
			job.applied = result.text("status") == "Synced"
			job.passed = result.text("hookPhase") == "Succeeded"
			job.failed = result.text("status") == "SyncFailed"
		}
	}
	return jobs
}

func readOperation(app fields) lifecycle.Operation {
	phase := app.text("status", "operationState", "phase")
	running := phase == "Running" || phase == "Terminating"
	requested := app.get("operation") != nil
	if requested && !running {
		// Argo CD has not started it yet, so the times are still the last sync's.
		return lifecycle.Operation{InFlight: true}
	}
	finished := app.time("status", "operationState", "finishedAt")
	return lifecycle.Operation{
		InFlight:       running,
		BetweenRetries: phase == "Running" && !finished.IsZero(),
		Started:        app.time("status", "operationState", "startedAt"),
		Finished:       finished,
	}
}

// isBusy reports whether it may be running hooks.
func (a *App) isBusy() bool { return a.facts.Operation.InFlight || !a.facts.Deleted.IsZero() }

// about returns what the Application says of one object.
func (a *App) about(w *Workload, settings *Settings) lifecycle.Application {
	facts := a.facts
	facts.UndoesParking = facts.SelfHeals && !settings.IgnoresTTL
	if !w.IsJob {
		return facts
	}

	var job listedJob
	namesakes := 0
	for _, candidate := range a.jobs {
		if candidate.Name != w.Name {
			continue
		}
		if candidate.listed {
			namesakes++
		}
		if candidate.Namespace == w.Namespace {
			job = candidate
		}
	}
	facts.Lists = job.listed
	facts.Disowns = a.listsAll && !job.listed
	facts.Differs = job.outOfSync
	facts.Prunable = job.prunable
	// The results are still the last sync's while a new one is only requested.
	facts.Applied = job.applied && !facts.Operation.Started.IsZero()
	facts.Passed = facts.Applied && job.passed

	isOnlyOne := job.listed && namesakes == 1
	facts.Refused = job.failed || slices.ContainsFunc(a.refusals, func(r refusal) bool { return r.isOf(w, isOnlyOne) })

	if a.lastSync.covers(w.Key) {
		// Whoever synced on the server side once may well do it again.
		facts.ServerSideApply = facts.ServerSideApply || a.lastSync.serverSide
		facts.Replace = facts.Replace || (a.lastSync.replace && isYetToApply(facts, w))
	}
	return facts
}

// isYetToApply reports whether a sync is in flight that will meet this very Job.
func isYetToApply(app lifecycle.Application, job *Workload) bool {
	op := app.Operation
	predatesSync := op.Started.IsZero() || job.Created.Before(op.Started)
	return op.InFlight && predatesSync && !app.Applied
}
