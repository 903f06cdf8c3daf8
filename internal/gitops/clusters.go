package gitops

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/internal/argocd"
)

// findClusters returns those of the settings and those whose Secrets the walk has met. If there
// are none, and a generator needs them, a Secret may be in a file that is applied by hand.
func (w *walk) findClusters() (clusters []argocd.Cluster) {
	add := func(found []argocd.Cluster) {
		for _, c := range found {
			if !slices.ContainsFunc(clusters, func(known argocd.Cluster) bool { return known.Name == c.Name }) {
				clusters = append(clusters, c)
			}
		}
	}
	add(w.Clusters)
	for _, n := range slices.Concat(w.roots, w.nodes) {
		add(n.clusters)
	}
	if len(clusters) == 0 && w.needsClusters && len(w.Roots) > 0 {
		for _, file := range w.filesThat(func(_, text string) bool { return strings.Contains(text, argocd.SecretTypeLabel) }) {
			add(w.fileRoot(w.store.Checkout.Name(file)).clusters)
		}
	}
	return clusters
}

// destination returns an Application's, with both the name and the address of its cluster if they are known.
func (w *walk) destination(n *node) argocd.Destination {
	to := n.app.Spec.Destination
	to.Server = strings.TrimRight(to.Server, "/")
	for _, c := range w.clusters {
		if server := strings.TrimRight(c.Server, "/"); to.Server == server || to.Server == "" && to.Name == c.Name {
			to.Name, to.Server = c.Name, server
			return to
		}
	}
	// The reverse is not safe, since a Secret outside Git may give that cluster another name.
	if to.Name == argocd.InClusterName && to.Server == "" {
		to.Server = argocd.InClusterServer
	}
	return to
}

// target names the cluster that a node's objects go to. An Application among them belongs to
// that cluster's Argo CD, for which "in-cluster" means that cluster.
func (w *walk) target(n *node) string {
	if n.app == nil {
		return n.host
	}
	if to := w.destination(n); to.Server != argocd.InClusterServer {
		return cmp.Or(to.Server, to.Name)
	}
	return n.host
}
