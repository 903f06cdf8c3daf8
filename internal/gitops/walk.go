package gitops

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/machine/program"
)

// The limits of a walk. An Application that names its child after itself would never end.
const (
	maxDepth        = 20
	maxApplications = 20_000
	maxRounds       = 4
)

// A walk goes from some roots to every Application that they lead to.
type walk struct {
	*Reader
	roots []*node
	// until, unless it is empty, names an Application that is all that is wanted.
	until    string
	clusters []argocd.Cluster
	// takenOver has the Applications that a root starts, and that another then syncs in another form.
	takenOver map[name]*node

	// nodes are in the order in which they were found.
	nodes         []*node
	needsClusters bool
	notes         []string
	// sets has every ApplicationSet, and idle those that generate nothing.
	sets []*node
	idle []string
	// leftOut has what the search could not take for a root. For each that another root leads to, ledTo has that one.
	leftOut []*node
	ledTo   map[string]string
	// samples has what it has passed over, going by the name of its folder.
	samples []string
	// rivals has the roots that it has found to lead to Applications of the same names.
	rivals []string
}

// walkAll finds the roots, and walks from them.
func (r *Reader) walkAll(until string) (w *walk, err error) {
	w = &walk{Reader: r, clusters: r.Clusters, takenOver: map[name]*node{}, ledTo: map[string]string{}}
	if len(r.Roots) > 0 {
		w.until = until
		w.roots = r.readRoots()
	} else if err := w.searchRoots(); err != nil {
		return nil, err
	}
	if err = w.settle(); err == nil && len(r.Roots) == 0 {
		w.joinGroups()
	}
	return w, err
}

// settle walks again for as long as a walk brings news for the next: a cluster's Secret, or
// the form that a root's Application ends up in. That is cheap, since nothing is rendered twice.
func (w *walk) settle() error {
	for range maxRounds {
		known := len(w.takenOver)
		if err := w.once(); err != nil {
			return err
		}
		clusters := w.findClusters()
		isSettled := len(w.takenOver) == known && (!w.needsClusters || reflect.DeepEqual(clusters, w.clusters))
		if w.clusters = clusters; isSettled {
			return nil
		}
	}
	w.notes = append(w.notes, "some Applications may be missing, since generated clusters keep bringing more; list them under apps.clusters")
	return nil
}

func (w *walk) once() error {
	w.nodes = slices.DeleteFunc(slices.Clone(w.roots), func(root *node) bool { return root.State == Rendered })
	w.notes, w.sets, w.idle = nil, nil, nil
	seen := map[name][]*node{}
	for level, depth := w.roots, 0; len(level) > 0; depth++ {
		var next []*node
		for _, parent := range level {
			next = append(next, slices.DeleteFunc(w.children(parent), func(n *node) bool { return !w.admit(n, seen) })...)
		}
		if w.nodes = append(w.nodes, next...); depth > maxDepth && len(next) > 0 || len(w.nodes) > maxApplications {
			return fmt.Errorf("the Applications under %s pass the limit of %d, or of %d levels; "+
				"look for one that makes itself under a new name, or list a parent under apps.skip", next[0].root().Name, maxApplications, maxDepth)
		}
		// The rest of the walk could still change a root's Application, or bring a cluster.
		if depth > 0 && !w.needsClusters && slices.ContainsFunc(next, func(n *node) bool { return n.isCalled(w.until) }) {
			break
		}
		for _, n := range next {
			n.skipIfNamed(w.Skip)
		}
		if err := w.each(next, w.renderOrDefer); err != nil {
			return err
		}
		level = slices.DeleteFunc(next, func(n *node) bool { return n.isRepeat || n.app == nil || n.State != Rendered })
	}
	return nil
}

// admit notes a node as seen. It turns away a root's Application that comes again, since one that
// syncs itself is no loop and no duplicate, and keeps the later form for the next walk.
func (w *walk) admit(n *node, seen map[name][]*node) bool {
	if n.app == nil {
		return true
	}
	for _, earlier := range seen[n.name()] {
		isSame := reflect.DeepEqual(earlier.app.Spec, n.app.Spec)
		if earlier.parent.isRoot() && earlier.synced == nil && !n.parent.isRoot() {
			if earlier.synced = n; !isSame && w.takenOver[n.name()] == nil {
				w.takenOver[n.name()] = n
			}
			return false
		}
		n.isRepeat = n.isRepeat || isSame
	}
	seen[n.name()] = append(seen[n.name()], n)
	return true
}

func (w *walk) children(parent *node) (children []*node) {
	for _, d := range parent.definitions {
		n := parent.child(d, w.target(parent))
		if d.Kind == argocd.ApplicationSetKind {
			children = append(children, w.expand(n)...)
		} else {
			n.readApplication(d.Node.Exact().(map[string]any))
			children = append(children, n)
		}
	}
	for _, n := range children {
		if later := w.takenOver[n.name()]; later != nil && parent.isRoot() && n.app != nil {
			n.app, n.definition, n.holder, n.DefinedBy = later.app, later.definition, later.holder, later.DefinedBy
		}
	}
	return children
}

// each works on some nodes side by side. It fails only if it is interrupted.
func (w *walk) each(nodes []*node, work func(*node)) error {
	var group errgroup.Group
	// The renderer runs one program on each core. The others may be waiting for the network.
	group.SetLimit(runtime.GOMAXPROCS(0) + 6)
	var done atomic.Int64
	for _, n := range nodes {
		group.Go(func() error {
			defer func() { w.Progress(len(w.nodes)-len(nodes)+int(done.Add(1)), len(w.nodes)) }()
			work(n)
			return nil
		})
	}
	_ = group.Wait() // Each node has its own error.
	return context.Cause(w.ctx)
}

// checkPrograms returns an error for each program that some nodes need, and that is not installed.
func checkPrograms(nodes []*node) error {
	var errs []error
	isNamed := map[program.Name]bool{}
	for _, n := range nodes {
		if missing, isMissing := errors.AsType[program.MissingError](n.err); isMissing && !isNamed[missing.Name] {
			isNamed[missing.Name] = true
			errs = append(errs, fmt.Errorf("%s: %w", n.subject(), missing))
		}
	}
	return errors.Join(errs...)
}

func (w *walk) render(n *node) {
	server := w.destination(n).Server
	// All else in an Application's metadata has no bearing on its manifests.
	key, _ := json.Marshal([]any{n.app.Spec, n.instanceName(), n.app.Annotations[argocd.CompareOptionsAnnotation], server, w.keepsOutput})
	var err error
	n.isDeferred = false
	n.rendering, err = w.renderings.Get(string(key)+n.inputs.Digest, func() (*rendering, error) {
		out, err := w.renderer.Application(w.ctx, n.app, n.instanceName())
		return w.read(out, err, reading{app: n.app, server: server})
	})
	n.setState(err)
}

func (n *node) setState(err error) {
	if err != nil {
		n.fail(err)
		return
	}
	n.State, n.Reason, n.Objects = Rendered, "", len(n.objects)
}
