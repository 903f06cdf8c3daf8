package config

import (
	"slices"
	"strings"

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
		if sources := spec.Get("sources").Items(); len(sources) > 0 {
			return findEach(sources, applicationSource)
		}
		return applicationSource(spec.Get("source"))
	case "HelmRelease":
		return helmValues(root.Get("spec", "values"), root.Get("spec", "chart", "spec", "chart").Text() == chartName), nil
	case "Kustomization", "Component":
		return kustomization(root)
	case "":
		if sources, err := kustomization(root); sources != nil || err != nil {
			return sources, err
		}
		if root.Get("data").IsMap() { // a patch for kubectl needs no kind
			return keep(configMap(root)), nil
		}
		return helmValues(root, false), nil
	}
	return nil, nil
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
	if s.hasCustomizations() || s.Root.Get("metadata", "name").Text() == Name {
		return []*Source{s}
	}
	return nil
}

func configMap(root *yamlfile.Node) *Source {
	s := &Source{Form: ConfigMap, Root: root, keys: root.Get("data")}
	s.addKeys(s.keys)
	return s
}

const chartName = "argo-cd"

func applicationSource(source *yamlfile.Node) ([]*Source, error) {
	isArgoCD := source.Get("chart").Text() == chartName
	values := source.Get("helm", "valuesObject")
	// Argo CD ignores values where there is a valuesObject.
	if text := source.Get("helm", "values"); values.IsNull() && text.IsString() {
		var err error
		if values, err = text.Embedded(); err != nil {
			if isArgoCD || mentionsCustomizations(text) {
				return nil, err
			}
			return nil, nil
		}
	}
	sources := helmValues(values, isArgoCD)
	for _, s := range sources {
		s.ValueFiles = source.Get("helm", "valueFiles")
	}
	return sources, nil
}

func mentionsCustomizations(n *yamlfile.Node) bool {
	return strings.Contains(n.Text(), "resource.customizations") || strings.Contains(n.Text(), "resourceHealthChecks")
}

// maxChartDepth is how far down parent charts can nest Argo CD's values.
const maxChartDepth = 3

func helmValues(values *yamlfile.Node, isArgoCD bool) []*Source {
	if isArgoCD {
		return []*Source{chartValues(values)}
	}
	level := []*yamlfile.Node{values}
	for range maxChartDepth {
		var sources []*Source
		var next []*yamlfile.Node
		for _, node := range level {
			if s := chartValues(node); s.hasCustomizations() || looksLikeChart(node) {
				sources = append(sources, s)
			}
			next = append(next, slices.DeleteFunc(node.Fields(), func(n *yamlfile.Node) bool { return !n.IsMap() })...)
		}
		if sources != nil {
			return sources
		}
		level = next
	}
	return nil
}

func looksLikeChart(values *yamlfile.Node) bool {
	marks := [][]string{
		{"configs", "cm"},
		{"configs", "params"},
		{"configs", "rbac"},
		{"configs", "repositories"},
		{"server", "config", "url"},
		{"repoServer"},
		{"applicationSet"},
	}
	misplaced := slices.ContainsFunc(values.Get("configs").Fields(), func(n *yamlfile.Node) bool { return Resembles(n.Key()) })
	return values.Key() == chartName || misplaced || slices.ContainsFunc(marks, func(path []string) bool { return values.Get(path...).Exists() })
}

func chartValues(values *yamlfile.Node) *Source {
	current, older := values.Get("configs", "cm"), values.Get("server", "config")
	s := &Source{Form: HelmValues, Root: values, keys: current}
	if !current.Exists() && older.IsMap() {
		s.keys = older
	}
	s.addKeys(older)
	s.addKeys(current)
	return s
}
