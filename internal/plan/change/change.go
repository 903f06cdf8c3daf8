// Package change works out what Argo CD does with one Application when its manifests change,
// given that the cluster holds the old ones, synced.
//
// The package is pure. Start with [World.Sync] or [World.Deletion]. What Kubernetes makes of each
// update comes from package update, and the rules that judge a [Plan] are in lint's package review.
package change

import (
	"cmp"
	"slices"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/kube/update"
	"github.com/hookhealth/hookhealth/internal/plan"
	"github.com/hookhealth/hookhealth/internal/plan/order"
)

// A World is what is known of Argo CD and of the cluster.
type World struct {
	argocd.Instance
	update.Cluster
	// ServerSideDiff is set if Argo CD has that on for every Application.
	ServerSideDiff bool
	Scope          order.Scope
	// MayBeRevert reports whether the user has said that an object, by its name, may not be as its old manifest says.
	MayBeRevert func(name string) bool
}

// A State is an Application on one side of a change.
type State struct {
	*argocd.Application
	// Cluster is the same for one cluster, by whichever name that is known.
	Cluster   string
	Manifests []Manifest
	// FollowsCheckout is set if the change gives a source a new revision.
	FollowsCheckout bool
}

// A Manifest is one of an Application's.
type Manifest struct {
	*order.Object
	Fields kube.Fields
	// Again is what a second render gave, if there was one. IsRandom is set if that had no object of this name.
	Again    kube.Fields
	IsRandom bool
}

// ID names an object of an Application as its cluster does.
func (w World) ID(app *argocd.Application, o *order.Object) kube.ID {
	return o.LiveID(app.Spec.Destination.Namespace, w.Scope)
}

// A Plan is the next sync of an Application, or its deletion. It holds no manifest.
type Plan struct {
	Start Start
	// End is how it ends once it has started, and Obstacle the object at which it stops, if any.
	End      End
	Obstacle *Object
	// Objects has those of both sides, in the order of their manifests.
	Objects []*Object
	Steps   []plan.Step

	// stop is the step that is never finished, and isHeld is set if nothing in that is applied.
	stop   int
	isHeld bool
}

// A Start says whether Argo CD acts by itself, and why not.
type Start int

// The starts.
const (
	Syncs Start = iota
	// InSync has no difference that Argo CD looks at.
	InSync
	Manual
	// OnlyPrunes are due, and pruning is off.
	OnlyPrunes
	// WouldEmpty is the refusal to prune every object without allowEmpty.
	WouldEmpty
	// Blocked has a refused update, on which server-side diff fails.
	Blocked
	// SameRevision has been synced from these sources before, and is not tried again.
	SameRevision
	// AwaitsParent gets its new settings only once somebody syncs the Application that holds it.
	AwaitsParent

	// Deleted is the start of a deletion, and the two after it are Applications that have left Git and stay.
	Deleted
	DeletedOnRequest
	NeverDeleted
)

// An End is how a sync or a deletion ends.
type End string

// The ends.
const (
	Succeeds           End = "succeeds"
	Fails              End = "fails"
	Hangs              End = "hangs"
	AwaitsConfirmation End = "awaits-confirmation"
)

// An Object is what becomes of one.
type Object struct {
	// ID has the namespace that the object is in.
	kube.ID
	// Old is nil for one that is new, and New for one that has left Git.
	Old, New *order.Object
	Action   plan.Action
	// Fields are those that change, as a user would write them.
	Fields []string
	// Unseen has those that leave the manifest, that Argo CD's diff does not miss, and that this sync does not remove.
	Unseen []string
	// Way is how an update is sent.
	Way      update.Way
	Refusals []update.Refusal
	Kept     []update.Kept
	// MayBeGone is set for a Job with a TTL.
	MayBeGone bool

	// Deleted says whether the live object is, and Stays why one that has left Git is not.
	Deleted When
	Stays   Stay
	// NeedsConfirmation is the option that holds up its deletion, or "".
	NeedsConfirmation string
	// IsRaced is set if only new settings of the Application spare it, which Argo CD may get later than the commit.
	IsRaced bool
	Data    Data
	// DropsClaims is set for a StatefulSet that is scaled down, and whose policy then deletes claims.
	DropsClaims bool
	// MountedBy is a workload that keeps a claim from going when Argo CD deletes it.
	MountedBy *Object
	// stop is set if a finding about its manifest ends the sync.
	stop Stop

	// step is where it is applied, or else pruned, and place its turn in that.
	step, place int
	// isPruned is set if pruneStep deletes it. One that becomes a hook may have a later step too.
	isPruned  bool
	pruneStep int
}

// When says how sure a deletion is.
type When int

// The degrees, from the least.
const (
	Never When = iota
	// OnRequest waits for somebody to sync with pruning, or to confirm.
	OnRequest
	Surely
)

// A Stay is why an object outlives its manifest.
type Stay int

// The reasons.
const (
	// Protected has asked to stay.
	Protected Stay = iota + 1
	// Unpruned waits for a sync that prunes.
	Unpruned
	// Untracked is a CRD, and Leftover is what a hook has made.
	Untracked
	Leftover
	// Orphaned belongs to an Application that goes without a cascade.
	Orphaned
	// Managed is the destination's Namespace, of an Application that sets its metadata.
	Managed
	// InOldCluster is where its Application no longer looks.
	InOldCluster
)

// Name returns Kind/namespace/name, or Kind/name for an object that has no namespace.
func (o *Object) Name() string { return plan.Name(o.ID) }

// IsRefused reports whether Kubernetes is sure to refuse the object's update.
func (o *Object) IsRefused() bool { return slices.ContainsFunc(o.Refusals, isSure) }

func isSure(r update.Refusal) bool { return r.Unless == "" }

// LosesData reports whether the object is deleted, or may be before anybody can tell, and takes data with it.
func (o *Object) LosesData() bool { return o.Data.Loss != "" && (o.Deleted == Surely || o.IsRaced) }

// IsChanged reports whether the object's manifest comes, goes or differs in any way that Kubernetes would see.
func (o *Object) IsChanged() bool {
	return o.Old == nil || o.New == nil || o.Fields != nil || o.Unseen != nil
}

// Acts reports whether Argo CD does anything by itself.
func (p *Plan) Acts() bool { return p.Start == Syncs || p.Start == Deleted }

// IsDue reports whether there is a sync or a deletion to speak of, whoever starts it.
func (p *Plan) IsDue() bool {
	return p.Acts() || p.Start == Manual || p.Start == Blocked || p.Start == AwaitsParent || p.Start == DeletedOnRequest
}

// DependsOnDiff reports whether another kind of diff would give another plan.
func (p *Plan) DependsOnDiff() bool {
	return p.Start == Blocked || slices.ContainsFunc(p.Objects, func(o *Object) bool { return o.Unseen != nil })
}

// IsDeletion reports whether the Application has left Git.
func (p *Plan) IsDeletion() bool { return p.Start >= Deleted }

// Reaches reports whether an object's action is carried out, once the plan has started.
func (p *Plan) Reaches(o *Object) bool {
	switch {
	case o.step == noStep, p.stop == noStep, o.IsRefused(), o.stop.At == OnApply:
		return false
	case p.Steps[o.step].Phase == argocd.SyncFail:
		return p.End == Fails
	case o.Action == plan.Prune:
		return p.reachesPrunes(o.step)
	case p.End == Succeeds || o.step != p.stop || !p.isHeld:
		return p.End == Succeeds || o.step <= p.stop
	}
	// Old hooks are deleted before anything is applied, and a forced object only in its turn.
	return p.End == Hangs && !p.Obstacle.New.BeforeHookCreation && o.place < p.Obstacle.place
}

// reachesPrunes goes by this: the prunes of a step come before all else in it but their confirmation.
func (p *Plan) reachesPrunes(step int) bool {
	return p.End == Succeeds || step < p.stop || step == p.stop && p.End != AwaitsConfirmation
}

const noStep = -1

// stopAt ends the plan at a step, unless it ends earlier. Argo CD fails a step only once
// the rest of that is done, so in one step any wait wins over a failure.
func (p *Plan) stopAt(step int, o *Object, end End, isHeld bool) {
	if step == noStep || p.Steps[step].Phase == argocd.SyncFail {
		return
	}
	winsTie := isHeld && !p.isHeld || p.End == Fails && end != Fails
	if p.End == Succeeds || step < p.stop || step == p.stop && winsTie {
		p.End, p.Obstacle, p.stop, p.isHeld = end, o, step, isHeld
	}
}

// A Stop is how a fault in one manifest ends any sync that has it. The zero value does not.
type Stop struct {
	At Moment
	// Cause completes a sentence about the object.
	Cause string
}

// A Moment is the point at which a sync stops.
type Moment int

// The moments.
const (
	// BeforeSync is a failure with nothing applied or pruned.
	BeforeSync Moment = iota + 1
	// OnApply is a failure to apply the object.
	OnApply
	// OnDegraded is a failure once the object is applied.
	OnDegraded
	// WhileWaiting is a wait for the object that never ends.
	WhileWaiting
)

// Stop ends the sync for an object, which is named as a finding names it.
func (p *Plan) Stop(object string, stop Stop) {
	if stop == (Stop{}) {
		return
	}
	o := p.Find(object)
	if o == nil || o.step == noStep {
		return
	}
	o.stop = cmp.Or(o.stop, stop)
	switch stop.At {
	case BeforeSync:
		p.End, p.Obstacle, p.stop, o.stop = Fails, o, noStep, stop
	case OnApply, OnDegraded:
		p.stopAt(o.step, o, Fails, false)
	case WhileWaiting:
		p.stopAt(o.step, o, Hangs, false)
	}
}

// Find returns the object in Git that a finding names, or nil.
func (p *Plan) Find(object string) *Object {
	for _, o := range p.Objects {
		if o.New != nil && o.New.String() == object {
			return o
		}
	}
	return nil
}
