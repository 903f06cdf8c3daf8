package workload

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/hookhealth/hookhealth/controller/lifecycle"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube"
)

// An App is the summary of an Application that the controller keeps in its cache.
type App struct {
	Namespace, Name string
	// ControllerNamespace is the namespace of the Argo CD that reconciles it.
	ControllerNamespace string
	// OtherHooks are the hooks of the last sync that are neither Jobs nor Workflows.
	OtherHooks []argocd.Resource

	facts lifecycle.Application
	jobs  []listedJob
	// listsAll is set if the last comparison had no error, and so left nothing out.
	listsAll bool
	// lastSync is the sync in flight, or else the last one.
	lastSync syncRequest
	refusals []refusal
}

// A listedJob is what an Application's status says of one Job.
type listedJob struct {
	namespace, name string
	// These come from the last comparison.
	listed, outOfSync, prunable bool
	// These come from the last attempt to sync.
	applied, passed, failed bool
}

// ReadApp sums up an unstructured Application. Nothing is decided about the objects of one
// that cannot be read.
func ReadApp(u *unstructured.Unstructured) *App {
	// This runs for each change to an Application, which may list thousands of other objects.
	obj := onlyJobsAndHooks(u.Object, "status", "resources")
	obj = onlyJobsAndHooks(obj, "status", "operationState", "syncResult", "resources")
	app, err := argocd.ReadApplication(obj)
	if err != nil {
		controller := kube.Fields(obj).Text("status", "controllerNamespace")
		facts := Doubt("its Application cannot be read: %v", err)
		return &App{Namespace: u.GetNamespace(), Name: u.GetName(), ControllerNamespace: controller, facts: facts}
	}
	return Summarize(app)
}

// onlyJobsAndHooks returns a shallow copy of obj, less the other entries of the list at a path.
func onlyJobsAndHooks(obj map[string]any, path ...string) map[string]any {
	obj = maps.Clone(obj)
	if inner, ok := obj[path[0]].(map[string]any); ok && len(path) > 1 {
		obj[path[0]] = onlyJobsAndHooks(inner, path[1:]...)
	}
	if list, ok := obj[path[0]].([]any); ok {
		obj[path[0]] = slices.DeleteFunc(slices.Clone(list), func(item any) bool {
			entry, ok := item.(map[string]any)
			return ok && entry["kind"] != "Job" && entry["hookType"] == nil
		})
	}
	return obj
}

// Summarize keeps what the controller needs of an Application.
func Summarize(app *argocd.Application) *App {
	facts, stage := SyncPolicyOf(app), deletionStage(app.Finalizers)
	facts.Presence, facts.Operation = lifecycle.Found, readOperation(app)
	facts.Deleted, facts.Compared = cmp.Or(app.DeletionTimestamp, &metav1.Time{}).Time, app.Status.ReconciledAt.Time
	facts.AwaitsPreDelete, facts.AwaitsPostDelete = stage == argocd.PreDeleteFinalizer, stage == argocd.PostDeleteFinalizer
	return &App{
		Namespace:           app.Namespace,
		Name:                app.Name,
		ControllerNamespace: app.Status.ControllerNamespace,
		OtherHooks:          otherHooks(app.Results()),

		jobs:     listedJobs(app),
		listsAll: app.Status.Sync.Status == "Synced" || app.Status.Sync.Status == "OutOfSync",
		lastSync: readSyncRequest(app),
		refusals: refusalsIn(append(app.Conditions("ComparisonError"), app.State().Message)),
		facts:    facts,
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

func listedJobs(app *argocd.Application) []listedJob {
	jobs := map[argocd.Resource]listedJob{}
	for _, r := range app.Status.Resources {
		if r.GroupKind() == Job.GroupKind() {
			jobs[r.Resource] = listedJob{listed: true, outOfSync: r.Status == "OutOfSync", prunable: r.RequiresPruning}
		}
	}
	for _, r := range app.Results() {
		if r.GroupKind() == Job.GroupKind() {
			job := jobs[r.Resource]
			job.applied, job.passed, job.failed = r.Status == "Synced", r.HookPhase == "Succeeded", r.Status == "SyncFailed"
			jobs[r.Resource] = job
		}
	}
	// A map would take several times the memory, in each Application of the cache.
	list := make([]listedJob, 0, len(jobs))
	for r, job := range jobs {
		job.namespace, job.name = r.Namespace, r.Name
		list = append(list, job)
	}
	return list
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

	var job listedJob
	namesakes := 0
	for _, candidate := range a.jobs {
		if candidate.name == w.Name && candidate.listed {
			namesakes++
		}
		if candidate.name == w.Name && candidate.namespace == w.Namespace {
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

// SyncPolicyOf returns what an Application's manifest says of its syncs.
func SyncPolicyOf(app *argocd.Application) lifecycle.Application {
	return lifecycle.Application{
		Replace: app.HasSyncOption(argocd.SyncOptionReplace), ServerSideApply: app.HasSyncOption(argocd.SyncOptionServerSide),
		Diff: readDiff(app.Annotations, app.Spec.SyncPolicy.SyncOptions), SelfHeals: app.SelfHeals(),
	}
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

// A refusal is an error of Argo CD's which says that a Job cannot be updated.
// Under server-side diff, such an error ends a sync before it has any result.
// Argo CD keeps only the API server's text, which does not give the namespace.
type refusal struct {
	name string
	// uid is empty unless the text quotes the template, whose labels hold it.
	uid types.UID
}

// isOf reports whether the refusal is of this Job. A name alone shows that only
// if the Application has no other Job of that name.
func (r refusal) isOf(job *Workload, isOnlyOne bool) bool {
	if r.uid != "" {
		return r.uid == job.UID
	}
	return isOnlyOne && r.name == job.Name
}

var (
	invalidObject = regexp.MustCompile(`([\w.]+) \\?"([^"\\]+)\\?" is invalid`)
	uidLabel      = regexp.MustCompile(`controller-uid\W+([0-9a-f-]{36})`)
)

// ImmutableJobs returns the names, in order, of the Jobs that Argo CD's errors
// say cannot be updated.
func ImmutableJobs(messages []string) []string {
	var names []string
	for _, r := range refusalsIn(messages) {
		names = append(names, r.name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// refusalsIn reads some messages, each of which may join the errors of several objects.
func refusalsIn(messages []string) []refusal {
	var refusals []refusal
	for _, message := range messages {
		subjects := invalidObject.FindAllStringSubmatch(message, -1)
		details := invalidObject.Split(message, -1)[1:]
		for i, subject := range subjects {
			kind, name := subject[1], subject[2]
			if kind != "Job.batch" || !strings.Contains(details[i], validation.FieldImmutableErrorMsg) {
				continue
			}
			// Without the copies, the whole message would stay in memory.
			r := refusal{name: strings.Clone(name)}
			if label := uidLabel.FindStringSubmatch(details[i]); label != nil {
				r.uid = types.UID(strings.Clone(label[1]))
			}
			refusals = append(refusals, r)
		}
	}
	return refusals
}
