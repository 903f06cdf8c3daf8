package gitops

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/plan/change"
)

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
