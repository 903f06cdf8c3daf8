package argocdcm

import (
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// kustomization finds argocd-cm in inline patches, inline Helm values and literals.
func kustomization(root *yamlfile.Node) ([]*Source, error) {
	patches := root.Get("patchesStrategicMerge").Items()
	for _, patch := range slices.Concat(root.Get("patches").Items(), root.Get("patchesJson6902").Items()) {
		patches = append(patches, patch.Get("patch"))
	}
	sources, err := findEach(patches, inlinePatch)
	sources = asPatches(sources)
	for _, chart := range root.Get("helmCharts").Items() {
		values := chart.Get("valuesInline")
		if values.IsMap() {
			sources = append(sources, helmValues(values, chart.Get("name").Text() == argocd.ChartName)...)
		}
	}
	for _, generator := range root.Get("configMapGenerator").Items() {
		if generator.Get("name").Text() == argocd.ConfigMapName {
			sources = append(sources, literals(generator))
		}
	}
	return sources, err
}

// inlinePatch finds argocd-cm in a patch that is written as a string.
func inlinePatch(patch *yamlfile.Node) ([]*Source, error) {
	isRelevant := mentionsCustomizations(patch) || strings.Contains(patch.Text(), argocd.ConfigMapName)
	if !isRelevant {
		return nil, nil
	}
	inline, err := patch.Embedded()
	if err != nil {
		return nil, err
	}
	return findInDocument(inline)
}

// literals reads the key=value strings of a configMapGenerator.
func literals(generator *yamlfile.Node) *Source {
	s := &Source{Form: Overlay, Root: generator, keys: generator}
	for _, literal := range generator.Get("literals").Items() {
		key, value, _ := strings.Cut(literal.Text(), "=")
		// A literal with no "=" has an empty value at its end.
		start := min(len(key)+len("="), len(literal.Text()))
		// Kustomize takes the quotes off a value.
		if isQuoted(value) {
			value = value[1 : len(value)-1]
			start++
		}
		s.add(Entry{Key: key, Value: value, Node: literal.Slice(start, len(value))})
	}
	return s
}

func isQuoted(value string) bool {
	if len(value) < 2 {
		return false
	}
	first, last := value[0], value[len(value)-1]
	return first == last && (first == '"' || first == '\'')
}

// jsonPatch reads the operations that set a key under /data or in the operator's
// extraConfig, or one of the operator's health checks.
func jsonPatch(operations *yamlfile.Node) *Source {
	s := &Source{Form: Overlay, Root: operations, keys: operations}
	for _, operation := range operations.Items() {
		path := operation.Get("path").Text()
		// The operator copies its extraConfig into the ConfigMap's data.
		path = strings.Replace(path, "/spec/extraConfig", "/data", 1)
		value := operation.Get("value")
		key, setsKey := strings.CutPrefix(path, "/data/")
		switch {
		case setsKey && !value.IsNull():
			s.add(Entry{Key: key, Value: value.Text(), Node: value})
		case path == "/data":
			s.addKeys(value)
		case path == "/spec/"+DeadBlobField:
			s.setDeadBlob(value)
		case strings.HasPrefix(path, "/spec/"+healthChecksField):
			// The value is either the whole list or one item of it.
			for _, item := range append(value.Items(), value) {
				if item.Get("check").Exists() {
					s.addTyped(argocd.Health, KindOfItem(item), item.Get("check"))
				}
			}
		}
	}
	return s
}
