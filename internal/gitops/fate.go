package gitops

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/machine/parallel"
	"github.com/hookhealth/hookhealth/internal/plan/change"
)

// planAll plans the syncs side by side, and then what depends on a parent's.
func (c *comparison) planAll() {
	c.world = c.newWorld()
	for i, plan := range slices.Collect(parallel.Map(slices.Values(c.pairs), c.planSync)) {
		c.pairs[i].plan = plan
	}
	for _, p := range c.pairs {
		c.finish(p)
	}
}

// planSync returns nil if there is nothing to compare.
func (c *comparison) planSync(p *pair) *change.Plan {
	if n := p.next; n == nil || n.app == nil || n.State != Rendered || !p.isReached() && !c.RendersAll || c.isBaseUnknown(p) {
		return nil
	}
	world, after := c.worldOf(c.head, p.next), c.head.stateOf(p.next)
	if p.old == nil {
		return world.Sync(change.State{Application: after.Application, Cluster: after.Cluster}, after)
	}
	before := c.base.stateOf(p.old)
	// A name and an address that nothing ties together are likely to be one cluster.
	isByName := func(s change.State) bool { return s.Spec.Destination.Name != "" }
	if isByName(before) != isByName(after) && !c.head.isKnown(before.Application, after.Application) {
		after.Cluster = before.Cluster
	}
	plan := world.Sync(before, after)
	holdsData := func(o *change.Object) bool { return o.Data.Loss != "" }
	if !reflect.DeepEqual(p.old.app.Spec, p.next.app.Spec) && slices.ContainsFunc(plan.Objects, holdsData) {
		if early := c.underOldSettings(p); early != nil {
			c.head.render(early)
			if early.State == Rendered {
				plan.Race(world.Sync(before, c.head.stateOf(early)))
			}
		}
	}
	return plan
}

// underOldSettings returns an Application as it sees the change until its own manifest is synced, or nil if it sees none.
func (c *comparison) underOldSettings(p *pair) *node {
	early := *p.next
	early.app, early.inputs = p.old.app, c.head.inputsOf(p.old.app, p.old.instanceName())
	if early.inputs.Digest == p.old.inputs.Digest {
		return nil
	}
	return &early
}

// isKnown reports whether the cluster is known by name and address, for each of some Applications that names it.
func (w *walk) isKnown(apps ...*argocd.Application) bool {
	return !slices.ContainsFunc(apps, func(app *argocd.Application) bool { return w.destination(&node{app: app}).Server == "" })
}

func (w *walk) stateOf(n *node) change.State {
	state := change.State{Application: n.app, Cluster: w.target(n), FollowsCheckout: n.inputs.FollowsCheckout}
	for _, m := range n.manifests() {
		planned := change.Manifest{Object: m.planned, Fields: m.Node.Exact().(map[string]any), IsRandom: m.isRandom}
		if m.again != nil {
			planned.Again = m.again.Node.Exact().(map[string]any)
		}
		state.Manifests = append(state.Manifests, planned)
	}
	return state
}

// finish adds to the plan of a pair what its parents make of it.
func (c *comparison) finish(p *pair) {
	// Two Applications may hold each other.
	if p.isFinished {
		return
	}
	p.isFinished = true
	if p.plan != nil && p.plan.Start == change.Syncs && c.awaitsParent(p) {
		p.plan.Start = change.AwaitsParent
	}
	if !p.isAtRisk {
		return
	}
	when, isKnown := c.whenDeleted(p)
	if !isKnown || p.next != nil && when != change.Surely {
		return
	}
	state := change.State{Application: &argocd.Application{}}
	if p.old.app != nil {
		state = c.base.stateOf(p.old)
	}
	deletion := c.worldOf(c.base, p.old).Deletion(state, when)
	if p.next == nil {
		p.plan = deletion
	} else {
		p.handover = deletion
	}
}

// markRisks finds, before anything is planned, each Application that the change may delete.
func (c *comparison) markRisks() {
	for isNews := true; isNews; {
		isNews = false
		for _, p := range c.pairs {
			if !p.isAtRisk && p.old != nil && !p.old.isRoot() && c.mayBeDeleted(p) {
				p.isAtRisk, isNews = true, true
			}
		}
	}
}

func (c *comparison) mayBeDeleted(p *pair) bool {
	if p.next == nil {
		return true
	}
	old, next := p.old.managed(), p.next.managed()
	// Nothing prunes what is applied by hand.
	if old.holder.isRoot() {
		return old.isGenerated() && old.DefinedBy != next.DefinedBy
	}
	return old.DefinedBy != next.DefinedBy || old.holder.subject() != next.holder.subject() || c.pairOf[old.holder].isAtRisk ||
		old.mayBeRemade() || next.mayBeRemade()
}

// mayBeRemade reports whether a sync may delete a node's definition in order to create it anew.
func (n *node) mayBeRemade() bool {
	annotations := n.definition.Annotations()
	return argocd.Version{}.Hook(annotations).IsHook || argocd.HasWord(annotations[argocd.SyncOptionsAnnotation], argocd.SyncOptionForce)
}

// handoverWords says why an Application that is still in Git is deleted.
func (p *pair) handoverWords() string {
	old, next := p.old.managed(), p.next.managed()
	const race = "%s from %s to %s, and the first may delete it before the second has it"
	switch {
	case old.DefinedBy != next.DefinedBy:
		return fmt.Sprintf(race, "moves", old.DefinedBy, next.DefinedBy)
	case old.holder.subject() != next.holder.subject():
		return fmt.Sprintf(race, "moves with its set", old.holder.subject(), next.holder.subject())
	}
	return "is still in Git, and yet " + old.holder.subject() + " may delete it"
}

// managed returns the node as its parent has it, if a root has it too.
func (n *node) managed() *node { return cmp.Or(n.synced, n) }

func (n *node) isGenerated() bool {
	return n.Kind == ApplicationKind && n.definition.Kind == argocd.ApplicationSetKind
}

// setOf returns the namesake in a walk of the set that a node is, or that has generated it.
func (w *walk) setOf(n *node) *node {
	i := slices.IndexFunc(w.sets, func(set *node) bool {
		isRival := set.group != "" && n.group != "" && set.group != n.group
		return n.definition.Kind == argocd.ApplicationSetKind && set.Name == n.definition.Name && set.host == n.host && !isRival
	})
	if i < 0 {
		return nil
	}
	return w.sets[i]
}

// applicationsSync is the policy of an ApplicationSet, which may forbid updates or deletions.
func (n *node) applicationsSync() string {
	return n.definition.Node.Get("spec", "syncPolicy", "applicationsSync").Text()
}

// whenDeleted says whether what held an Application in the base deletes it. That is not known if the holder no longer renders.
func (c *comparison) whenDeleted(p *pair) (when change.When, isKnown bool) {
	n := p.old.managed()
	if set := c.head.setOf(n); set != nil {
		isDropped := p.next == nil || p.next.managed().DefinedBy != n.DefinedBy
		mayDelete := set.applicationsSync() != "create-only" && set.applicationsSync() != "create-update"
		switch {
		case set.State != "" || n.Kind != ApplicationKind:
			return change.Never, false
		case isDropped && mayDelete:
			return change.Surely, true
		}
		// A set takes its Applications with it.
		when, _ = c.whenParentDeletes(n)
		return when, true
	}
	// One of two namesakes has gone, and the Application has not.
	isNamesake := func(other *node) bool { return other.identity() == n.identity() && other.group == n.group }
	switch {
	case p.next == nil && slices.ContainsFunc(c.head.nodes, isNamesake):
		return change.Never, false
	// One that holds itself goes with its root.
	case n.holder.isRoot(), n.holder == p.old && p.next == nil:
		return change.Surely, !c.head.lacks(n.root())
	}
	return c.whenParentDeletes(n)
}

// whenParentDeletes looks up the definition of a node of the base in the plans of its holder.
func (c *comparison) whenParentDeletes(n *node) (when change.When, isKnown bool) {
	if n.holder.isRoot() {
		return change.Never, false
	}
	parent := c.pairOf[n.holder]
	c.finish(parent)
	for _, plan := range []*change.Plan{parent.plan, parent.handover} {
		o := objectFor(plan, n)
		switch {
		case o == nil:
			continue
		case plan.Acts() && plan.Reaches(o):
			when = max(when, o.Deleted)
		default:
			when = max(when, min(o.Deleted, change.OnRequest))
		}
		isKnown = true
	}
	return when, isKnown
}

// lacks reports whether the walk has a root of the same name as another's, which it could not read.
func (w *walk) lacks(root *node) bool {
	return slices.ContainsFunc(w.roots, func(n *node) bool { return n.Name == root.Name && n.State != Rendered })
}

// objectFor returns a node's definition in a plan of its holder. Either may be nil.
func objectFor(parent *change.Plan, n *node) *change.Object {
	if parent == nil {
		return nil
	}
	i := slices.IndexFunc(parent.Objects, func(o *change.Object) bool {
		return o.Kind == n.definition.Kind && o.ID.Name == n.definition.Name && cmp.Or(o.Namespace, n.Namespace) == n.Namespace
	})
	if i < 0 {
		return nil
	}
	return parent.Objects[i]
}

// awaitsParent reports whether all that is new for an Application is in its own manifest, and does not arrive by itself.
func (c *comparison) awaitsParent(p *pair) bool {
	n := p.next.managed()
	if p.old != nil {
		if reflect.DeepEqual(p.old.app.Spec, n.app.Spec) || c.underOldSettings(p) != nil {
			return false
		}
		if policy := n.applicationsSync(); n.isGenerated() && (policy == "create-only" || policy == "create-delete") {
			return true
		}
	}
	if n.holder.isRoot() || n.holder == p.next {
		return false
	}
	parent := c.pairOf[n.holder]
	c.finish(parent)
	o := objectFor(parent.plan, n)
	return o != nil && o.IsChanged() && (!parent.plan.Acts() || !parent.plan.Reaches(o))
}

// isBaseUnknown reports whether an Application may be live, with contents that the base does not show.
func (c *comparison) isBaseUnknown(p *pair) bool {
	if p.old != nil {
		return p.old.State != Rendered
	}
	n := p.next
	if set := c.base.setOf(n); set != nil {
		return set.State != ""
	}
	if n.isRoot() || n.parent.isRoot() {
		return c.base.lacks(n.root())
	}
	return c.isBaseUnknown(c.pairOf[n.parent])
}
