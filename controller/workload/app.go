package workload

import (
	"cmp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/hookhealth/hookhealth/controller/lifecycle"
	"github.com/hookhealth/hookhealth/internal/argocd"
)

// An App is the summary of an Application that the controller keeps in its cache.
type App struct {
	Namespace, Name string
	// ControllerNamespace is the namespace of the Argo CD that reconciles it.
	ControllerNamespace string
	// OtherHooks are the hooks of the last sync that are neither Jobs nor Workflows.
	OtherHooks []argocd.Resource

	facts lifecycle.Application
	jobs  map[types.NamespacedName]listedJob
	// listsAll is set if the last comparison had no error, and so left nothing out.
	listsAll bool
	// lastSync is the sync in flight, or else the last one.
	lastSync syncRequest
	refusals []refusal
}

// A listedJob is what an Application's status says of one Job.
type listedJob struct {
	// These come from the last comparison.
	listed, outOfSync, prunable bool
	// These come from the last attempt to sync.
	applied, passed, failed bool
}

// ReadApp sums up an unstructured Application. Nothing is decided about the objects of one
// that cannot be read.
func ReadApp(u *unstructured.Unstructured) *App {
	app, err := argocd.ReadApplication(u.Object)
	if err != nil {
		return &App{Namespace: u.GetNamespace(), Name: u.GetName(), facts: Doubt("its Application cannot be read: %v", err)}
	}
	return Summarize(app)
}

// Summarize keeps what the controller needs of an Application.
func Summarize(app *argocd.Application) *App {
	options := app.Spec.SyncPolicy.SyncOptions
	stage := deletionStage(app.Finalizers)
	return &App{
		Namespace:           app.Namespace,
		Name:                app.Name,
		ControllerNamespace: app.Status.ControllerNamespace,
		OtherHooks:          otherHooks(app.Results()),

		jobs:     listedJobs(app),
		listsAll: app.Status.Sync.Status == "Synced" || app.Status.Sync.Status == "OutOfSync",
		lastSync: readSyncRequest(app),
		refusals: refusalsIn(append(app.Conditions("ComparisonError"), app.State().Message)),
		facts: lifecycle.Application{
			Presence:         lifecycle.Found,
			Operation:        readOperation(app),
			Deleted:          cmp.Or(app.DeletionTimestamp, &metav1.Time{}).Time,
			AwaitsPreDelete:  stage == argocd.PreDeleteFinalizer,
			AwaitsPostDelete: stage == argocd.PostDeleteFinalizer,
			Compared:         app.Status.ReconciledAt.Time,
			Replace:          slices.Contains(options, argocd.SyncOptionReplace),
			ServerSideApply:  slices.Contains(options, argocd.SyncOptionServerSide),
			Diff:             readDiff(app.Annotations, options),
			SelfHeals:        app.SelfHeals(),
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

func otherHooks(results []argocd.Result) []argocd.Resource {
	var hooks []argocd.Resource
	for _, result := range results {
		isWatched := result.GroupKind() == Job.GroupKind() || result.GroupKind() == Workflow.GroupKind()
		if result.IsHook() && !isWatched {
			hooks = append(hooks, result.Resource)
		}
	}
	return hooks
}

func listedJobs(app *argocd.Application) map[types.NamespacedName]listedJob {
	jobs := map[types.NamespacedName]listedJob{}
	for _, r := range app.Status.Resources {
		if r.GroupKind() == Job.GroupKind() {
			jobs[nameOf(r)] = listedJob{listed: true, outOfSync: r.Status == "OutOfSync", prunable: r.RequiresPruning}
		}
	}
	for _, r := range app.Results() {
		if r.GroupKind() == Job.GroupKind() {
			job := jobs[nameOf(r)]
			job.applied, job.passed, job.failed = r.Status == "Synced", r.HookPhase == "Succeeded", r.Status == "SyncFailed"
			jobs[nameOf(r)] = job
		}
	}
	return jobs
}

func nameOf(r argocd.Result) types.NamespacedName {
	return types.NamespacedName{Namespace: r.Namespace, Name: r.Name}
}

func readOperation(app *argocd.Application) lifecycle.Operation {
	if app.IsOnlyRequested() {
		// Argo CD has not started it yet, so the times are still the last sync's.
		return lifecycle.Operation{InFlight: true}
	}
	return lifecycle.Operation{
		InFlight:       app.IsInFlight(),
		BetweenRetries: app.IsBetweenRetries(),
		Started:        app.State().StartedAt.Time,
		Finished:       app.State().FinishedAt.Time,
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

	job := a.jobs[types.NamespacedName{Namespace: w.Namespace, Name: w.Name}]
	namesakes := 0
	for name, other := range a.jobs {
		if name.Name == w.Name && other.listed {
			namesakes++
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

func readDiff(annotations map[string]string, syncOptions []string) lifecycle.Diff {
	compareOptions := argocd.Words(annotations[argocd.CompareOptionsAnnotation])
	switch {
	case slices.Contains(compareOptions, argocd.CompareOptionClientSide):
		return lifecycle.ClientSideDiff
	case slices.Contains(compareOptions, argocd.CompareOptionServerSide):
		return lifecycle.ServerSideDiff
	case slices.Contains(syncOptions, argocd.SyncOptionServerSide):
		return lifecycle.ImpliedServerSideDiff
	}
	return lifecycle.DefaultDiff
}

// A syncRequest is how one sync was asked for. Its options need not be the ones
// in the Application's spec.
type syncRequest struct {
	replace, serverSide bool
	// selected is empty unless it syncs only some resources.
	selected []argocd.Resource
}

func readSyncRequest(app *argocd.Application) syncRequest {
	sync := cmp.Or(app.Operation, &app.State().Operation).Sync
	request := syncRequest{
		replace:    slices.Contains(sync.SyncOptions, argocd.SyncOptionReplace),
		serverSide: slices.Contains(sync.SyncOptions, argocd.SyncOptionServerSide),
		selected:   sync.Resources,
	}
	if sync.DryRun || (!request.replace && !request.serverSide) {
		return syncRequest{}
	}
	return request
}

// covers reports whether the sync includes an object.
func (r syncRequest) covers(key Key) bool {
	return len(r.selected) == 0 || slices.ContainsFunc(r.selected, func(selected argocd.Resource) bool {
		inNamespace := selected.Namespace == "" || selected.Namespace == key.Namespace
		return selected.GroupKind() == key.Kind.GroupKind() && selected.Name == key.Name && inNamespace
	})
}
