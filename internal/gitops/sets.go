package gitops

import (
	"context"
	"errors"
	"path"
	"strings"
	"time"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/gitops/appset"
	"github.com/hookhealth/hookhealth/internal/gitops/source"
	"github.com/hookhealth/hookhealth/internal/kube"
)

// maxExpansion leaves a generator time to fetch its repository.
const maxExpansion = 5 * time.Minute

// expand returns a set's Applications, and the set itself unless those are all.
func (w *walk) expand(set *node) (nodes []*node) {
	if w.sets = append(w.sets, set); set.skipIfNamed(w.Skip) {
		return []*node{set}
	}
	expansion, err := w.generate(set)
	for _, object := range expansion.Applications {
		n := *set
		n.DefinedBy = set.subject()
		n.readApplication(object)
		nodes = append(nodes, &n)
	}
	if err = errors.Join(err, expansion.Unknown); err != nil {
		set.fail(err)
		return append(nodes, set)
	}
	if len(nodes) == 0 {
		w.idle = append(w.idle, set.Name)
	}
	return nodes
}

// generate gives up on a template that loops, since nothing can stop one.
func (w *walk) generate(set *node) (appset.Expansion, error) {
	object := kube.Fields(set.definition.Node.Exact().(map[string]any))
	ctx, cancel := context.WithTimeoutCause(w.ctx, maxExpansion, source.Transientf("it passed the limit of %s", maxExpansion))
	defer cancel()
	world := appset.World{
		Version: w.Rendering.Version, Clusters: w.clusters,
		Tree: func(url, revision string) (*source.Tree, error) { return w.store.Tree(w.ctx, url, revision) },
	}
	var expansion appset.Expansion
	done := make(chan error, 1)
	go func() {
		var err error
		expansion, err = appset.Expand(object, world)
		done <- err
	}()
	select {
	case <-ctx.Done():
		return appset.Expansion{}, context.Cause(ctx)
	case err := <-done:
		if w.needsClusters = w.needsClusters || expansion.UsesClusters; expansion.UsesClusters && len(w.Clusters) == 0 {
			return w.doubtClusters(set, expansion, err)
		}
		return expansion, err
	}
}

// doubtClusters qualifies what a set gives when the user has not listed the clusters, whose Secrets are seldom all in Git.
func (w *walk) doubtClusters(set *node, expansion appset.Expansion, err error) (appset.Expansion, error) {
	const advice = "list the clusters under apps.clusters"
	switch {
	case err == nil && expansion.Unknown == nil && len(expansion.Applications) == 0:
		return expansion, source.Unknownf("it selects no cluster whose Secret is in the repository; %s", advice)
	case len(w.clusters) > 0:
	case err != nil && !source.IsUnknown(err):
		return expansion, source.Unknownf("%v, but no cluster's Secret is in the repository; %s", err, advice)
	case len(expansion.Applications) > 0:
		w.notes = append(w.notes, set.subject()+" is expanded only for Argo CD's own cluster; "+advice)
	}
	return expansion, err
}

// template returns an Application with the folders that a set's own would be in, as far as their paths are
// literal. It is nil for any other node.
func (n *node) template() *argocd.Application {
	if n.Kind != SetKind {
		return nil
	}
	app := &argocd.Application{}
	spec := n.definition.Node.Get("spec", "template", "spec")
	for _, src := range append(spec.Get("sources").Items(), spec.Get("source")) {
		dir, _, isTemplated := strings.Cut(src.Get("path").Text(), "{{")
		if isTemplated {
			dir, _ = path.Split(dir)
		}
		if dir != "" {
			app.Spec.Sources = append(app.Spec.Sources,
				argocd.Source{RepoURL: src.Get("repoURL").Text(), TargetRevision: src.Get("targetRevision").Text(), Path: dir})
		}
	}
	return app
}
