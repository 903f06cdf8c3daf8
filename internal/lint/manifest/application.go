package manifest

import (
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/lint/deadlock"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/plan/order"
)

// An Application is the objects of one folder.
type Application struct {
	rule.Cluster
	Objects []Summary
	// Destination is the namespace of the objects that name none, or "" if it is not known.
	Destination string
	// IsWhole is set if the objects are known to be one Application, whichever files hold them.
	IsWhole bool
	// Customizations has every argocd-cm of the input, in whichever folder.
	Customizations []argocd.Customizations
	// RuleKinds has the kind or glob of every check in a rule file.
	RuleKinds []health.GroupKind
}

// A Summary is what the rules about several objects know of one. There is one
// for every object of the input, so it is small and holds no YAML node.
type Summary struct {
	// Object has no phases if a controller made it.
	*order.Object
	file  string
	needs *deadlock.Object
	// hookAt is the annotation that makes it a hook. It is nil unless Argo CD runs it as one.
	hookAt *rule.Place
	// deleteHook is nil unless Argo CD runs the object as a delete hook.
	deleteHook *deleteHook
	idleWaves  []idleWave
	mounts     []mount
}

// A deleteHook is an object that runs when its Application is deleted.
type deleteHook struct {
	// phase is the last one that it runs in, and at is the annotation that names it.
	phase deletePhase
	at    rule.Place
}

// Summary returns the facts that outlive the object's document.
func (o *Object) Summary() Summary {
	planned := o.describe()
	summary := Summary{Object: planned, file: o.File, needs: deadlock.Read(o.Context, planned, o.root)}
	if o.isApplied && (o.hook.Sync() || o.hook.Delete()) {
		summary.hookAt = new(o.At(o.hookAnnotation()))
	}
	if o.isApplied && o.hook.Delete() {
		phase := o.lastDeletePhase()
		summary.deleteHook = &deleteHook{phase: phase, at: o.At(o.phaseAnnotation(phase))}
	}
	summary.idleWaves = o.idleWaves()
	summary.mounts = o.mounts()
	return summary
}

func (o *Object) describe() *order.Object {
	object := order.Describe(o.Version, o.id(), o.annotations)
	object.IsGenerated = o.name == ""
	if o.isOwned() {
		object.Phases, object.IsOwned = nil, true
	}
	if o.kind == order.CRDKind {
		spec := o.root.Get("spec")
		object.Defines = health.GroupKind(spec.Get("group").Text() + "/" + spec.Get("names", "kind").Text())
	}
	return object
}

// graph returns the Application as the rules about deadlocks see it.
func (app Application) graph() deadlock.Application {
	objects := make([]*deadlock.Object, len(app.Objects))
	for i, summary := range app.Objects {
		objects[i] = summary.needs
	}
	return deadlock.Application{
		Objects: objects, Destination: app.Destination, IsWhole: app.IsWhole,
		HasCheck: app.hasCheck, HasOwnCheck: app.hasOwnCheck, MayBeDatabase: mayBeDatabase,
	}
}
