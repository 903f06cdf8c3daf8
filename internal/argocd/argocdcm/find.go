package argocdcm

import (
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// Find returns each argocd-cm in a document. It fails if one is inside a string
// that is not valid YAML.
func Find(root *yamlfile.Node) ([]*Source, error) {
	if root.IsList() {
		return keep(jsonPatch(root)), nil
	}
	switch root.Get("kind").Text() {
	case "ConfigMap":
		return keep(configMap(root)), nil
	case "List", "ConfigMapList", "ApplicationList", "ArgoCDList":
		return findEach(root.Get("items").Items(), Find)
	case "ArgoCD":
		return []*Source{operator(root)}, nil
	case "Application":
		spec := root.Get("spec")
		sources := spec.Get("sources").Items()
		if len(sources) > 0 {
			return findEach(sources, applicationSource)
		}
		return applicationSource(spec.Get("source"))
	case "HelmRelease":
		isArgoCD := root.Get("spec", "chart", "spec", "chart").Text() == chartName
		return helmValues(root.Get("spec", "values"), isArgoCD), nil
	case "Kustomization", "Component":
		return kustomization(root)
	case "":
		return findWithoutKind(root)
	}
	return nil, nil
}

// findWithoutKind tries the forms that need no kind: a kustomization, kubectl's patch
// for the ConfigMap or for the operator's resource, and Helm values.
func findWithoutKind(root *yamlfile.Node) ([]*Source, error) {
	sources, err := kustomization(root)
	if sources != nil || err != nil {
		return sources, err
	}
	if root.Get("data").IsMap() {
		return keep(configMap(root)), nil
	}
	if isOperatorPatch(root) {
		return []*Source{operator(root)}, nil
	}
	return helmValues(root, false), nil
}

func findEach(nodes []*yamlfile.Node, find func(*yamlfile.Node) ([]*Source, error)) ([]*Source, error) {
	var all []*Source
	for _, node := range nodes {
		sources, err := find(node)
		if err != nil {
			return nil, err
		}
		all = append(all, sources...)
	}
	return all, nil
}

// keep returns s if its name or its keys show it to be argocd-cm.
func keep(s *Source) []*Source {
	if s.hasCustomizations() || s.isNamed() || s.DeadBlob != nil {
		return []*Source{s}
	}
	return nil
}

func configMap(root *yamlfile.Node) *Source {
	s := &Source{Form: ConfigMap, Root: root, keys: root.Get("data")}
	s.addKeys(s.keys)
	return s
}

// mentionsCustomizations reports whether a string is worth parsing, and worth an
// error if it does not parse.
func mentionsCustomizations(n *yamlfile.Node) bool {
	mentions := func(word string) bool { return strings.Contains(n.Text(), word) }
	return mentions(argocd.BlobKey) || slices.ContainsFunc(operatorFields, mentions)
}
