package argocd

import (
	"fmt"
	"slices"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// Exclusions say which kinds Argo CD neither applies nor prunes. The zero value has only those that it always leaves out.
type Exclusions struct{ excluded, included []kindFilter }

// A kindFilter matches anything in a field that is empty.
type kindFilter struct {
	APIGroups []string `json:"apiGroups"`
	Kinds     []string `json:"kinds"`
	Clusters  []string `json:"clusters"`
}

var alwaysExcluded = []kindFilter{
	{APIGroups: []string{"events.k8s.io", "metrics.k8s.io"}},
	{APIGroups: []string{""}, Kinds: []string{"Event"}},
	{APIGroups: []string{"coordination.k8s.io"}, Kinds: []string{"Lease"}},
}

// ExclusionsOf reads the data of argocd-cm.
func ExclusionsOf(data map[string]string) (e Exclusions, err error) {
	const badFilters = "%s: %w; in argocd-cm, write it as a list of entries with apiGroups, kinds and clusters"
	if err := yamlfile.Unmarshal(data["resource.exclusions"], &e.excluded); err != nil {
		return e, fmt.Errorf(badFilters, "resource.exclusions", err)
	}
	if err := yamlfile.Unmarshal(data["resource.inclusions"], &e.included); err != nil {
		return e, fmt.Errorf(badFilters, "resource.inclusions", err)
	}
	return e, nil
}

// Has reports whether a kind is left out on the cluster with some address.
func (e Exclusions) Has(gk health.GroupKind, server string) bool {
	group, kind := gk.Split()
	covers := func(patterns []string, value string) bool {
		return len(patterns) == 0 || slices.ContainsFunc(patterns, func(pattern string) bool { return matchGlob(pattern, value) })
	}
	isForCluster := func(f kindFilter) bool { return covers(f.Clusters, server) }
	matches := func(f kindFilter) bool {
		hasKind := len(f.Kinds) == 0 || slices.Contains(f.Kinds, kind) || slices.Contains(f.Kinds, "*")
		return hasKind && covers(f.APIGroups, group) && isForCluster(f)
	}
	if slices.ContainsFunc(alwaysExcluded, matches) || slices.ContainsFunc(e.excluded, matches) {
		return true
	}
	return slices.ContainsFunc(e.included, isForCluster) && !slices.ContainsFunc(e.included, matches)
}
