package tend

import (
	"iter"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/hookhealth/hookhealth/controller/lifecycle"
	"github.com/hookhealth/hookhealth/health"
)

// An App is all that is kept of an Application.
type App struct {
	Namespace, Name string
	// ControllerNamespace is that of the Argo CD that reconciles it.
	ControllerNamespace string

	// OtherHooks are the last sync's hooks that are no Job or Workflow.
	OtherHooks []HookName

	facts     lifecycle.Application
	selfHeals bool
	jobs      []listedJob
	// uncomparable has the names of the Jobs that a ComparisonError mentions.
	uncomparable []string
}

// A HookName is a hook as a sync's result names it.
type HookName struct {
	GroupKind health.GroupKind
	types.NamespacedName
}

type listedJob struct {
	types.NamespacedName
	outOfSync, prunable, applied bool
}

// As in `resource Job/seed` and `Job.batch "seed" is invalid`.
var jobMention = regexp.MustCompile(`\bJob(?:/|\.batch \\?")([a-z0-9](?:[a-z0-9.-]*[a-z0-9])?)`)

// ReadApp reads an Application.
func ReadApp(u *unstructured.Unstructured) *App {
	f := fields(u.Object)
	options := f.texts("spec", "syncPolicy", "syncOptions")
	a := &App{
		Namespace: u.GetNamespace(), Name: u.GetName(), ControllerNamespace: f.text("status", "controllerNamespace"),
		selfHeals: f.get("spec", "syncPolicy", "automated", "selfHeal") == true,
		facts: lifecycle.Application{
			Presence:  lifecycle.Found,
			Operation: readOperation(f),
			Deleted:   f.time("metadata", "deletionTimestamp"),
			Compared:  f.time("status", "reconciledAt"),
			Replace:   slices.Contains(options, "Replace=true"),
		},
	}

	// Argo CD deletes in stages, and drops a finalizer after each. The cascade
	// between the two kinds of hook waits on any terminating object, so no hook
	// may be held through it.
	switch finalizers := u.GetFinalizers(); {
	case slices.Contains(finalizers, "pre-delete-finalizer.argocd.argoproj.io"):
		a.facts.AwaitsPreDelete = true
	case slices.ContainsFunc(finalizers, func(f string) bool { return strings.HasPrefix(f, "resources-finalizer.argocd.argoproj.io") }):
	case slices.Contains(finalizers, "post-delete-finalizer.argocd.argoproj.io"):
		a.facts.AwaitsPostDelete = true
	}

	results := f.list("status", "operationState", "syncResult", "resources")
	for _, r := range results {
		if gk := health.NewGroupKind(r.text("group"), r.text("kind")); r.text("hookType") != "" && gk != Job.GroupKind() && gk != Workflow.GroupKind() {
			a.OtherHooks = append(a.OtherHooks, HookName{gk, types.NamespacedName{Namespace: r.text("namespace"), Name: r.text("name")}})
		}
	}
	applied := map[types.NamespacedName]bool{}
	for name, r := range jobsIn(results) {
		applied[name] = r.text("status") == "Synced"
	}
	for name, r := range jobsIn(f.list("status", "resources")) {
		a.jobs = append(a.jobs, listedJob{name, r.text("status") == "OutOfSync", r.get("requiresPruning") == true, applied[name]})
	}
	for _, condition := range f.list("status", "conditions") {
		if condition.text("type") == "ComparisonError" {
			for _, m := range jobMention.FindAllStringSubmatch(condition.text("message"), -1) {
				a.uncomparable = append(a.uncomparable, strings.Clone(m[1]))
			}
		}
	}
	return a
}

func jobsIn(resources []fields) iter.Seq2[types.NamespacedName, fields] {
	return func(yield func(types.NamespacedName, fields) bool) {
		for _, r := range resources {
			isJob := r.text("kind") == Job.Name && r.text("group") == Job.Resource.Group
			if isJob && !yield(types.NamespacedName{Namespace: r.text("namespace"), Name: r.text("name")}, r) {
				return
			}
		}
	}
}

func readOperation(app fields) lifecycle.Operation {
	requested, phase := app.get("operation") != nil, app.text("status", "operationState", "phase")
	running := phase == "Running" || phase == "Terminating"
	if requested && !running { // the state is still the last sync's
		return lifecycle.Operation{InFlight: true}
	}
	op := lifecycle.Operation{
		InFlight: running,
		Started:  app.time("status", "operationState", "startedAt"),
		Finished: app.time("status", "operationState", "finishedAt"),
	}
	op.BetweenRetries = phase == "Running" && !op.Finished.IsZero()
	return op
}

// about returns what the Application says of one object.
func (a *App) about(w *Workload, argo *ArgoCD) lifecycle.Application {
	facts := a.facts
	facts.UndoesParking = a.selfHeals && !argo.IgnoresTTL
	for _, job := range a.jobs {
		if w.IsJob && job.Namespace == w.Namespace && job.Name == w.Name {
			facts.Lists, facts.Differs, facts.Prunable = true, job.outOfSync, job.prunable
			facts.Applied = job.applied && !facts.Operation.Started.IsZero()
		}
	}
	facts.Differs = facts.Differs || w.IsJob && slices.Contains(a.uncomparable, w.Name)
	return facts
}
