package manifest

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/hookhealth/hookhealth/controller/lifecycle"
	"github.com/hookhealth/hookhealth/controller/workload"
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/plan/order"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

const (
	jobKind      health.GroupKind = "batch/Job"
	workflowKind health.GroupKind = "argoproj.io/Workflow"
	podKind      health.GroupKind = "Pod"
)

// An Object is the facts about one rendered Kubernetes object.
type Object struct {
	rule.Context

	// planned has its name, and its place in a plan.
	planned     *order.Object
	root        *yamlfile.Node
	annotations map[string]string
	// declared is what the annotations say. hook is the same without the phases
	// that this version of Argo CD never runs.
	declared argocd.Hook
	hook     argocd.Hook

	// ttl is nil if no TTL would ever delete the object.
	ttl *ttl
}

// Read returns the facts about an object.
func Read(ctx rule.Context, object kube.Object) *Object {
	o := &Object{
		Context: ctx.InObject(object.String()), planned: order.Describe(ctx.Version, object),
		root: object.Node, annotations: object.Annotations(), ttl: shortestTTL(object.Kind, object.Node),
	}
	if o.Use == kube.Patch {
		// Null takes an annotation away.
		maps.DeleteFunc(o.annotations, func(name, _ string) bool { return o.annotation(name).IsNull() })
	}
	o.declared, o.hook = argocd.Version{}.Hook(o.annotations), o.Version.Hook(o.annotations)
	return o
}

// subject names the object in a message, as Kind/name.
func (o *Object) subject() string { return o.planned.Subject() }

func (o *Object) saysSkip() bool {
	return strings.TrimSpace(o.annotations[argocd.HookAnnotation]) == "Skip"
}

func (o *Object) annotation(name string) *yamlfile.Node {
	return o.root.Get("metadata", "annotations", name)
}

// words returns the items of an annotation that holds a list.
func (o *Object) words(annotation string) []string {
	return argocd.Words(o.annotations[annotation])
}

func (o *Object) hasSyncOption(option string) bool {
	return slices.Contains(o.planned.Options, option)
}

// isReplaced reports whether a sync replaces the object, by its own option or by its Application's.
func (o *Object) isReplaced() bool {
	return o.planned.HasOption(argocd.SyncOptionReplace, o.Owner)
}

// syncPolicy is the default one if the object's Application is not known.
func (o *Object) syncPolicy() lifecycle.Application {
	if o.Owner == nil {
		return lifecycle.Application{}
	}
	return workload.SyncPolicyOf(o.Owner)
}

// runs reports whether the object runs to a result.
func (o *Object) runs() bool { return runsToResult(o.planned.Kind) }

func runsToResult(kind health.GroupKind) bool {
	return kind == jobKind || kind == workflowKind || kind == podKind
}

// A deletePhase is a hook phase that only some versions of Argo CD run.
type deletePhase struct {
	name  argocd.Phase
	needs argocd.Behavior
	since string
}

var (
	preDelete  = deletePhase{name: argocd.PreDelete, needs: argocd.PreDeleteHooks, since: "3.3"}
	postDelete = deletePhase{name: argocd.PostDelete, needs: argocd.PostDeleteHooks, since: "2.10"}
)

// An unsupportedPhase is one that an object asks for and will not get.
type unsupportedPhase struct {
	deletePhase
	annotation *yamlfile.Node
	// isInList is set if the annotation names other phases too.
	isInList bool
}

// unsupported returns the delete phases that the object names, and that this Argo CD does not run.
func (o *Object) unsupported() []unsupportedPhase {
	var all []unsupportedPhase
	for _, phase := range []deletePhase{preDelete, postDelete} {
		if o.declared.RunsIn(phase.name) && !o.hook.RunsIn(phase.name) {
			annotation := o.phaseAnnotation(phase)
			all = append(all, unsupportedPhase{deletePhase: phase, annotation: annotation, isInList: len(argocd.Words(annotation.Text())) > 1})
		}
	}
	return all
}

// lastDeletePhase returns the last phase in which a delete hook runs.
func (o *Object) lastDeletePhase() deletePhase {
	if o.hook.RunsIn(argocd.PostDelete) {
		return postDelete
	}
	return preDelete
}

// phaseAnnotation returns Argo CD's annotation if that names the phase, and
// otherwise Helm's.
func (o *Object) phaseAnnotation(phase deletePhase) *yamlfile.Node {
	if slices.Contains(o.words(argocd.HookAnnotation), string(phase.name)) {
		return o.annotation(argocd.HookAnnotation)
	}
	return o.annotation(argocd.HelmHookAnnotation)
}

// hookAnnotation returns Argo CD's annotation if the object has it, and otherwise Helm's.
func (o *Object) hookAnnotation() *yamlfile.Node {
	own := o.annotation(argocd.HookAnnotation)
	if own.Exists() {
		return own
	}
	return o.annotation(argocd.HelmHookAnnotation)
}

// isAlwaysDeleted reports whether the delete policy removes each run of a hook
// before the next one is created, whatever its result.
func isAlwaysDeleted(hook argocd.Hook) bool {
	return hook.BeforeHookCreation || (hook.HookSucceeded && hook.HookFailed)
}

// A ttl is a field that deletes an object some time after it has finished.
type ttl struct {
	field    *yamlfile.Node
	duration time.Duration
}

// shortestTTL returns nil if no TTL would ever delete the object.
func shortestTTL(gk health.GroupKind, root *yamlfile.Node) *ttl {
	var shortest *ttl
	for _, kind := range workload.Kinds {
		if kind.GroupKind() != gk {
			continue
		}
		for _, path := range kind.TTLFields {
			field := root.Get(path...)
			seconds, isNumber := field.Decode().(float64)
			value := lifecycle.ReadTTL(int64(seconds))
			// A TTL that cannot be parked is parked already, or lasts for years.
			if !isNumber || !value.Parkable {
				continue
			}
			if shortest == nil || value.Duration < shortest.duration {
				shortest = &ttl{field: field, duration: value.Duration}
			}
		}
	}
	return shortest
}

// getsParked reports whether admission is installed and the object has not
// opted out of it.
func (o *Object) getsParked() bool {
	return o.HasBundle && !o.optsOut()
}

func (o *Object) optsOut() bool { return o.annotations[lifecycle.SkipAnnotation] == "true" }

// safeKeeping says whether "--keep-jobs safe" would keep an ordinary Job of an
// Application.
func (o *Object) safeKeeping(app lifecycle.Application) lifecycle.Keeping {
	policy := lifecycle.Policy{Version: o.Version, ServerSideDiff: o.ServerSideDiff}
	return lifecycle.WorthKeeping(workload.Annotated(workload.Job, o.annotations), app, policy)
}
