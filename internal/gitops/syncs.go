package gitops

import (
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
