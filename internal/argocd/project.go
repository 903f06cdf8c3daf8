package argocd

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/gobwas/glob"

	"github.com/hookhealth/hookhealth/health"
)

// A Project is the spec of an AppProject: what its Applications may sync, and to where.
// A repository or a destination is a glob, which "!" turns into a ban.
type Project struct {
	SourceRepos  []string      `json:"sourceRepos"`
	Destinations []Destination `json:"destinations"`

	ClusterResourceWhitelist []Resource `json:"clusterResourceWhitelist"`
	ClusterResourceBlacklist []Resource `json:"clusterResourceBlacklist"`
	// NamespaceResourceWhitelist allows every kind if it is nil, and none if it is empty.
	NamespaceResourceWhitelist []Resource `json:"namespaceResourceWhitelist"`
	NamespaceResourceBlacklist []Resource `json:"namespaceResourceBlacklist"`
}

// PermitsSource reports whether manifests may come from a repository.
func (p Project) PermitsSource(repoURL string) bool {
	isPermitted := false
	for _, written := range p.SourceRepos {
		pattern, isBan := strings.CutPrefix(written, "!")
		matches := written == "*" || matchGlob(NormalizeURL(pattern), NormalizeURL(repoURL), '/')
		if matches && isBan {
			return false
		}
		isPermitted = isPermitted || matches || isBan
	}
	return isPermitted
}

// PermitsDestination reports whether objects may go to a namespace of a cluster, which has both its names.
func (p Project) PermitsDestination(to Destination) bool {
	isBan := func(pattern string) bool { return strings.HasPrefix(pattern, "!") }
	allows := func(pattern, value string) bool {
		return matchGlob(strings.TrimPrefix(pattern, "!"), value) != isBan(pattern)
	}
	isPermitted := false
	for _, entry := range p.Destinations {
		byName, byServer := to.Name != "" && allows(entry.Name, to.Name), to.Server != "" && allows(entry.Server, to.Server)
		inNamespace := allows(entry.Namespace, to.Namespace)
		bansCluster := isBan(entry.Name) && !byName || isBan(entry.Server) && !byServer
		if inNamespace && bansCluster || !inNamespace && isBan(entry.Namespace) && (byName || byServer) {
			return false
		}
		isPermitted = isPermitted || inNamespace && (byName || byServer)
	}
	return isPermitted
}

// PermitsKind reports whether an object of a kind may be synced. Only one without a namespace is told by its name.
func (p Project) PermitsKind(gk health.GroupKind, name string, isClusterScoped bool) bool {
	group, kind := gk.Split()
	matches := func(pattern, value string) bool {
		ok, _ := path.Match(pattern, value) // A bad pattern matches nothing.
		return ok
	}
	lists := func(list []Resource) bool {
		return slices.ContainsFunc(list, func(r Resource) bool {
			return matches(r.Group, group) && matches(r.Kind, kind) && (!isClusterScoped || matches(cmp.Or(r.Name, "*"), name))
		})
	}
	if isClusterScoped {
		return lists(p.ClusterResourceWhitelist) && !lists(p.ClusterResourceBlacklist)
	}
	return (p.NamespaceResourceWhitelist == nil || lists(p.NamespaceResourceWhitelist)) && !lists(p.NamespaceResourceBlacklist)
}

// matchGlob is false for a pattern that is not valid.
func matchGlob(pattern, text string, separators ...rune) bool {
	compiled, err := glob.Compile(pattern, separators...)
	return err == nil && compiled.Match(text)
}
