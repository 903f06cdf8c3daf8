// Package order works out the order in which Argo CD applies an Application's
// objects, prunes them, and deletes them with it.
//
// Start with [Describe], and give the objects to [Sync], [LaterSync] or [Deletion]. The package is
// pure. It knows nothing of health checks or of what one object needs from another.
package order

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/kube/kinds"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// The kinds that Argo CD treats apart.
const (
	NamespaceKind health.GroupKind = "Namespace"
	CRDKind       health.GroupKind = "apiextensions.k8s.io/CustomResourceDefinition"
)

// Delete is the phase between a deletion's hooks. No annotation can name it.
const Delete argocd.Phase = "Delete"

// An Object is what decides a manifest's place in a plan.
type Object struct {
	kube.ID
	Pos yamlfile.Pos
	// Hook has no phases if the object is never applied.
	argocd.Hook
	// Declared has the phases that the annotations name, even if this version does not run them.
	Declared argocd.Hook
	Wave     int
	// Options are its own sync options.
	Options []string
	// OutlivesApp is set if the object asks to stay when its Application is deleted.
	OutlivesApp bool
	// Defines is the kind that a CRD defines.
	Defines health.GroupKind
	// IsGenerated is set if Name is a generateName.
	IsGenerated bool
	// IsOwned is set if the object has no phases because a controller made it.
	IsOwned bool

	version argocd.Version
}

// Describe reads an object as one version of Argo CD does.
func Describe(version argocd.Version, object kube.Object) *Object {
	annotations := object.Annotations()
	o := &Object{
		ID: object.ID, Pos: object.Node.Pos(), Hook: version.Hook(annotations), Wave: Wave(annotations),
		Options: argocd.Words(strings.Clone(annotations[argocd.SyncOptionsAnnotation])),
		OutlivesApp: argocd.HasWord(annotations[argocd.SyncOptionsAnnotation], argocd.SyncOptionNoDelete) ||
			argocd.HasWord(annotations[argocd.HelmResourcePolicyAnnotation], "keep"),
		IsGenerated: object.IsGenerated, IsOwned: object.IsOwned(), Declared: argocd.Version{}.Hook(annotations), version: version,
	}
	if o.IsOwned {
		o.Phases = nil
	}
	if o.Kind == CRDKind {
		spec := object.Node.Get("spec")
		o.Defines = health.GroupKind(spec.Get("group").Text() + "/" + spec.Get("names", "kind").Text())
	}
	return o
}

// HasOption reports whether the object has a sync option, or its Application does. That is nil if it is not known.
func (o *Object) HasOption(option string, app *argocd.Application) bool {
	return slices.Contains(o.Options, option) || app != nil && app.HasSyncOption(option) && o.version.ReadsInPolicy(option)
}

// AddOption returns the annotation, as YAML, that gives the object one more sync option.
func (o *Object) AddOption(option string) string {
	name, _, _ := strings.Cut(option, "=")
	others := slices.DeleteFunc(slices.Clone(o.Options), func(own string) bool { return strings.HasPrefix(own, name+"=") })
	return argocd.SyncOptionsAnnotation + ": " + strings.Join(append(others, option), ",")
}

// IsAppliedOnServer reports whether the object gets a server-side apply, unless it is replaced.
func (o *Object) IsAppliedOnServer(app *argocd.Application) bool {
	return o.HasOption(argocd.SyncOptionServerSide, app) && !slices.Contains(o.Options, argocd.SyncOptionClientSide)
}

// Outlives reports whether the object stays when its Application is deleted, by its own options or by that one's.
func (o *Object) Outlives(app *argocd.Application) bool {
	return o.OutlivesApp || app != nil && o.Protection("Delete=", app) == argocd.SyncOptionNoDelete
}

// Protection returns the option, such as Prune=false, that counts for the object among those that start with a prefix.
func (o *Object) Protection(prefix string, app *argocd.Application) string {
	options := o.Options
	if o.version.Has(argocd.DefaultProtections) {
		options = slices.Concat(options, app.Spec.SyncPolicy.SyncOptions)
	}
	i := slices.IndexFunc(options, func(option string) bool { return strings.HasPrefix(option, prefix) })
	if i < 0 || strings.HasSuffix(options[i], "=confirm") && !o.version.Has(argocd.Confirmations) {
		return ""
	}
	return options[i]
}

// Wave returns an object's sync wave: the first of Argo CD's annotation and Helm's
// weight that is an integer, or else 0.
func Wave(annotations map[string]string) int {
	for _, name := range []string{argocd.SyncWaveAnnotation, argocd.HelmWeightAnnotation} {
		wave, err := strconv.Atoi(annotations[name])
		if err == nil {
			return wave
		}
	}
	return 0
}

// A Plan is a sync or a deletion.
type Plan struct {
	// Steps are in order. A sync's last may be SyncFail, which runs only on a failure.
	Steps []Step
	// Untouched has the objects that are in no step, in the order given.
	Untouched []*Object
}

// A Step is the objects that Argo CD applies, or deletes, before it next waits.
type Step struct {
	Phase argocd.Phase
	// Wave is 0 in the phases that ignore waves: SyncFail, PreDelete and PostDelete.
	Wave  int
	Tasks []Task
}

// hasWaves reports whether waves order the step's phase.
func (s Step) hasWaves() bool {
	return s.Phase != argocd.SyncFail && !s.Phase.IsDelete()
}

// String returns the step's name, such as "PreSync wave -1".
func (s Step) String() string {
	if !s.hasWaves() {
		return string(s.Phase)
	}
	return fmt.Sprintf("%s wave %d", s.Phase, s.Wave)
}

// A Task is one object in one step. A hook with several phases has a task in each.
type Task struct {
	*Object
	// Awaited is set if Argo CD goes on only once the object is healthy, or is gone.
	Awaited bool
	// MovedFor is the first object that needs this Namespace or CRD, if Argo CD
	// applies it earlier for that.
	MovedFor *Object
	// MovedFirst is set for the destination's Namespace, under [argocd.DestinationFirst].
	MovedFirst bool
	// IsPrune is set if the object has left Git, and the task is to delete it.
	IsPrune bool
}

func newPlan(objects []*Object, steps []Step) Plan {
	inStep := map[*Object]bool{}
	for _, step := range steps {
		for _, task := range step.Tasks {
			inStep[task.Object] = true
		}
	}
	untouched := slices.DeleteFunc(slices.Clone(objects), func(o *Object) bool { return inStep[o] })
	return Plan{Steps: steps, Untouched: untouched}
}

// A placed task knows its step, until it is put in one.
type placed struct {
	Task
	phase argocd.Phase
	wave  int
	// round is above 0 for a prune that follows the rest of its wave.
	round int
}

// inSteps makes one step of each run of tasks with the same phase, wave and round.
func inSteps(tasks []placed) []Step {
	var steps []Step
	for i, t := range tasks {
		if i == 0 || t.phase != tasks[i-1].phase || t.wave != tasks[i-1].wave || t.round != tasks[i-1].round {
			steps = append(steps, Step{Phase: t.phase, Wave: t.wave})
		}
		last := &steps[len(steps)-1]
		last.Tasks = append(last.Tasks, t.Task)
	}
	return steps
}

// Distinct returns the objects that Argo CD uses, in the order given: of several with
// one name, that is the last. It maps each of the others to the one in its place.
func Distinct(objects []*Object, destination string) (used []*Object, replacedBy map[*Object]*Object) {
	key := func(o *Object) kube.ID {
		return kube.ID{Kind: o.Kind, Namespace: o.NamespaceIn(destination), Name: o.Name}
	}
	last := make(map[kube.ID]*Object, len(objects))
	for _, o := range objects {
		if !o.IsGenerated {
			last[key(o)] = o
		}
	}
	replacedBy = map[*Object]*Object{}
	for _, o := range objects {
		if o.IsGenerated || last[key(o)] == o {
			used = append(used, o)
		} else {
			replacedBy[o] = last[key(o)]
		}
	}
	return used, replacedBy
}

// NamespaceIn returns the namespace that a sync files the object under. For a kind
// without namespaces that is the destination, whatever the manifest says.
func (o *Object) NamespaceIn(destination string) string {
	if kinds.IsClusterScoped(o.Kind) {
		return destination
	}
	return cmp.Or(o.Namespace, destination)
}

// A Scope reports whether a kind's objects have no namespace, and whether that is known.
type Scope func(health.GroupKind) (isClusterScoped, isKnown bool)

// LiveID names the object as its cluster does. Like Argo CD, it takes a kind that it does not know to have namespaces.
func (o *Object) LiveID(destination string, scope Scope) kube.ID {
	id := o.ID
	id.Namespace = cmp.Or(o.Namespace, destination)
	if isClusterScoped, _ := scope(o.Kind); isClusterScoped {
		id.Namespace = ""
	}
	return id
}
