package ignore

import (
	"cmp"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube"
)

// A Scope is an Application in an Argo CD. Each has ignoreDifferences of its own.
type Scope struct {
	argocd.Instance
	Application *argocd.Application
}

// Paths returns the fields of one of the Application's objects that are left out of a comparison.
func (s Scope) Paths(id kube.ID, object map[string]any) (paths [][]string) {
	configs := []argocd.Customizations{s.Config}
	for _, entry := range s.Application.Spec.IgnoreDifferences {
		inNamespace := entry.Namespace == "" || entry.Namespace == cmp.Or(id.Namespace, s.Application.Spec.Destination.Namespace)
		if inNamespace && (entry.Name == "" || entry.Name == id.Name) {
			configs = append(configs, argocd.Customizations{entry.GroupKind(): {IgnoreDifferences: entry.Ignore}})
		}
	}
	for _, config := range configs {
		rules, _ := New(config, s.Version) // Lint reports an expression that does not compile.
		for _, pointer := range rules.Find(object).Fields {
			paths = append(paths, Steps(pointer))
		}
	}
	return paths
}
