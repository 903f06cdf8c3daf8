package gitops

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/gitops/source"
	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/kube/crd"
	"github.com/hookhealth/hookhealth/internal/lint/review"
	"github.com/hookhealth/hookhealth/internal/plan/change"
	"github.com/hookhealth/hookhealth/internal/suggest"
	"github.com/hookhealth/hookhealth/internal/yamlfile/input"
)

// A Base is the repository before a change, and how it was read then.
type Base struct {
	*source.Base
	Options Options
	// IsUndescribed is set if its project file, if it had one, said nothing of Applications.
	IsUndescribed bool
}

// CompareOptions say what to make of a change.
type CompareOptions struct {
	// Accepted is added to what the commits accept.
	Accepted review.Accepted
	// Application, unless it is empty, is the only one that is wanted.
	Application string
	// RendersAll renders both sides of every Application. It must be set if the base has another argocd-cm.
	RendersAll bool
}

// OpenBase returns the repository as it was where the change began. It lasts as long as the reader.
func (r *Reader) OpenBase() (*source.Base, error) { return r.store.OpenBase(r.ctx) }

// A comparison is a walk of each side of a change.
type comparison struct {
	CompareOptions
	base, head *walk
	// pairs has those of the head in its order, and then those that are gone.
	pairs  []*pair
	pairOf map[*node]*pair
	world  change.World
}

// A pair is an Application, or a set that was not expanded, on both sides. Either may be nil.
type pair struct {
	old, next *node
	// plan is nil if nothing changes, or if there is no telling.
	plan *change.Plan
	// handover is the deletion that may come first, although it is still in Git. Only one that isAtRisk can be deleted.
	handover             *change.Plan
	isAtRisk, isFinished bool
}

// either returns the new side, or else the old one.
func (p *pair) either() *node { return cmp.Or(p.next, p.old) }

// sides has a node with no objects for one that is missing.
func (p *pair) sides() [2]*node {
	none := &node{rendering: &rendering{}}
	return [2]*node{cmp.Or(p.old, none), cmp.Or(p.next, none)}
}

// Compare says what Argo CD will do once the working tree is merged, given that the cluster holds the base.
func (r *Reader) Compare(base Base, o CompareOptions) (*Change, error) {
	before := newReader(r.ctx, base.Store, base.Options)
	for _, side := range []*Reader{before, r} {
		side.keepsOutput, side.defers, side.Progress = true, !o.RendersAll, r.Progress
	}
	if !o.RendersAll {
		before.renderings = r.renderings
	}
	// A team whose root is applied from elsewhere writes that down in its first change, and it is live all the same.
	before.borrowsRoots = base.IsUndescribed && len(r.Roots) > 0 &&
		!slices.ContainsFunc(r.Roots, func(root string) bool { return input.Exists(base.OnDisk(root)) })
	c := &comparison{CompareOptions: o, pairOf: map[*node]*pair{}}
	c.Accepted = slices.Concat(o.Accepted, review.Trailers(base.Messages))
	if err := c.walkBoth(before, r); err != nil {
		return nil, err
	}
	c.match()
	c.markRisks()
	if err := c.renderReached(); err != nil {
		return nil, err
	}
	if err := cmp.Or(checkPrograms(c.head.nodes), checkPrograms(c.base.nodes), c.checkName()); err != nil {
		return nil, err
	}
	if len(c.pairs) == 0 {
		return nil, c.head.whyNone()
	}
	if base.IsBehind {
		c.head.notes = append(c.head.notes, r.Sources.Base+" has gone on since the change left it; to have its later commits count, merge it in")
	}
	c.noteNewRoots()
	c.planAll()
	return c.result(), nil
}

func (c *comparison) walkBoth(base, head *Reader) (err error) {
	var failure error
	var walks sync.WaitGroup
	walks.Go(func() { c.base, failure = base.walkAll("") })
	c.head, err = head.walkAll("")
	walks.Wait()
	if err = cmp.Or(err, failure); err != nil {
		return err
	}
	if base.borrowsRoots {
		c.base.nodes = slices.DeleteFunc(c.base.nodes, func(n *node) bool { return source.IsMissing(n.err) })
		c.head.notes = append(c.head.notes, "the base has no file for "+suggest.Some(head.Roots, 3)+", which is taken to be applied already")
	}
	return cmp.Or(c.base.alignRoots(c.head), c.head.alignRoots(c.base))
}

// alignRoots corrects a search by what the other side's has found. A file that a parent stops reading is
// no root that somebody applies, and a root that stops rendering is no template that lacks its values.
func (w *walk) alignRoots(other *walk) error {
	count := len(w.roots)
	isRoot := func(w *walk, name string) bool {
		return slices.ContainsFunc(w.roots, func(n *node) bool { return n.Name == name })
	}
	roots := slices.DeleteFunc(slices.Clone(w.roots), func(root *node) bool { return isRoot(w, other.ledTo[root.Name]) })
	isAligned := len(roots) == count
	w.leftOut = slices.DeleteFunc(w.leftOut, func(root *node) bool {
		if isRoot(other, root.Name) {
			roots, isAligned = append(roots, root), false
		}
		return isRoot(other, root.Name)
	})
	if isAligned {
		return nil
	}
	for _, root := range roots {
		root.group = root.Name
	}
	w.roots = roots
	clear(w.takenOver)
	err := w.settle()
	w.joinGroups()
	return err
}

// An identity is the same for an Application or a set on both sides.
type identity struct {
	kind                  Kind
	host, namespace, name string
}

func (n *node) identity() identity { return identity{n.Kind, n.host, n.Namespace, n.Name} }

// match pairs those of one name. Where roots reuse names, each goes with that of its own root.
func (c *comparison) match() {
	earlier := map[identity][]*node{}
	for _, n := range c.base.nodes {
		earlier[n.identity()] = append(earlier[n.identity()], n)
	}
	for _, n := range c.head.nodes {
		c.pairOf[n] = &pair{next: n}
		c.pairs = append(c.pairs, c.pairOf[n])
	}
	for _, isAlike := range []func(a, b *node) bool{
		func(a, b *node) bool { return a.root().Name == b.root().Name && a.DefinedBy == b.DefinedBy },
		func(a, b *node) bool { return a.root().Name == b.root().Name },
		func(_, _ *node) bool { return true },
	} {
		for _, p := range c.pairs {
			namesakes := earlier[p.next.identity()]
			if i := slices.IndexFunc(namesakes, func(n *node) bool { return c.pairOf[n] == nil && isAlike(n, p.next) }); i >= 0 && p.old == nil {
				p.old, c.pairOf[namesakes[i]] = namesakes[i], p
			}
		}
	}
	for _, n := range c.base.nodes {
		if c.pairOf[n] == nil {
			c.pairOf[n] = &pair{old: n}
			c.pairs = append(c.pairs, c.pairOf[n])
		}
	}
}

func (c *comparison) checkName() error {
	if c.Application == "" || slices.ContainsFunc(c.pairs, func(p *pair) bool { return p.either().isCalled(c.Application) }) {
		return nil
	}
	return c.head.whyNotFound(c.Application)
}

// newWorld takes a CRD that has left Git to be in the cluster still.
func (c *comparison) newWorld() change.World {
	before, after := c.base.kinds(), c.head.kinds()
	world := change.World{Instance: c.head.Lint.Instance, ServerSideDiff: c.head.Lint.ServerSideDiff}
	world.CRDs = crd.Set{}
	maps.Copy(world.CRDs, before.CRDs())
	maps.Copy(world.CRDs, after.CRDs())
	world.Scope = func(kind health.GroupKind) (isClusterScoped, isKnown bool) {
		if isClusterScoped, isKnown = after.Scope(kind); isKnown {
			return isClusterScoped, true
		}
		return before.Scope(kind)
	}
	return world
}

// worldOf adds what is particular to an Application.
func (c *comparison) worldOf(w *walk, n *node) change.World {
	world := c.world
	world.Config = argocd.Join(world.Config, n.facts.Config())
	world.MayBeRevert = func(object string) bool { return c.Accepted.Has(object, n.Name) }
	world.StorageClasses = map[string]kube.Fields{}
	for _, other := range w.nodes {
		if len(other.classes) > 0 && w.target(other) == w.target(n) {
			maps.Copy(world.StorageClasses, other.classes)
		}
	}
	return world
}
