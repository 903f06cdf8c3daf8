package plan

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/lint/finding"
	"github.com/hookhealth/hookhealth/internal/plan/order"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// An Input is one Application, and the Argo CD that runs it.
type Input struct {
	Manifests []Manifest
	// Destination is the Application's namespace, or "" if that is not known.
	Destination string
	Findings    []finding.Finding

	Version argocd.Version
	Builtin *argocd.Catalog
	// Configs has each argocd-cm that is known. The first with a script for a kind answers.
	Configs []argocd.Customizations
	// AssumesBundle is set if the default bundle is installed, whatever Configs has.
	AssumesBundle bool
}

// A Manifest is an object, and where it starts.
type Manifest struct {
	*order.Object
	Pos yamlfile.Pos
}

// Validate refuses an input that is not what Argo CD would apply.
func (in Input) Validate() error {
	if len(in.Manifests) == 0 {
		return errors.New("the input has no Kubernetes object; give rendered manifests, such as those of helm template")
	}
	for _, m := range in.Manifests {
		group, _ := m.Kind.Split()
		if group == "kustomize.config.k8s.io" {
			return fmt.Errorf("%s is a kustomization, so render it first: kustomize build %s | hookhealth plan -",
				m.Pos.File, filepath.Dir(m.Pos.File))
		}
	}
	return nil
}

// LacksDestination reports whether no destination was given, and a Namespace of the
// input would be applied in an earlier step if it were the one.
func (in Input) LacksDestination() bool {
	isNamespace := func(m Manifest) bool { return m.Kind == order.NamespaceKind }
	if in.Destination != "" || !slices.ContainsFunc(in.Manifests, isNamespace) {
		return false
	}
	isNeeded := false
	for _, step := range order.Sync(newBuilder(in).used, "").Steps {
		neededEarlier := isNeeded
		for _, task := range step.Tasks {
			if task.Kind == order.NamespaceKind && neededEarlier {
				return true
			}
			isNeeded = isNeeded || task.NamespaceIn("") == "" || in.Version.Has(argocd.DestinationFirst)
		}
	}
	return false
}
