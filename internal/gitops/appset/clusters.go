package appset

import (
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/hookhealth/hookhealth/internal/argocd"
)

type clustersSettings struct {
	Selector metav1.LabelSelector `json:"selector"`
	Values   map[string]string    `json:"values"`
	FlatList bool                 `json:"flatList"`
}

func (s set) clusters(settings clustersSettings) (all []params, err error) {
	known := s.Clusters
	*s.usesClusters = true
	selectsAll := len(settings.Selector.MatchLabels)+len(settings.Selector.MatchExpressions) == 0
	delete(settings.Selector.MatchLabels, argocd.SecretTypeLabel) // Argo CD puts its own value there.
	for _, c := range known {
		labels := map[string]string{argocd.SecretTypeLabel: "cluster"}
		maps.Copy(labels, c.Labels)
		if !matches(settings.Selector, labels) {
			continue
		}
		metadata := params{"labels": labels}
		if len(c.Annotations) > 0 {
			metadata["annotations"] = maps.Clone(c.Annotations) // A matrix merges into it.
		}
		p := clusterParams(c)
		s.put(p, params{"metadata": metadata})
		all = append(all, p)
	}
	// Without a Secret, Argo CD's own cluster has no labels to select it by.
	if selectsAll && !slices.ContainsFunc(known, func(c argocd.Cluster) bool { return c.Server == argocd.InClusterServer }) {
		all = append(all, clusterParams(argocd.Cluster{Name: argocd.InClusterName, Server: argocd.InClusterServer}))
	}
	for _, p := range all {
		if err := s.addValues(p, settings.Values); err != nil {
			return nil, err
		}
	}
	if settings.FlatList {
		all = []params{{"clusters": all}}
	}
	return all, check(settings.Selector)
}

func clusterParams(c argocd.Cluster) params {
	return params{"name": c.Name, "nameNormalized": normalize(c.Name), "server": c.Server, "project": c.Project}
}
