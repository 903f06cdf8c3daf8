package config

import (
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/argocd"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// kustomization finds argocd-cm in inline patches, inline Helm values and literals.
func kustomization(root *yamlfile.Node) ([]*Source, error) {
	patches := root.Get("patchesStrategicMerge").Items()
	for _, patch := range slices.Concat(root.Get("patches").Items(), root.Get("patchesJson6902").Items()) {
		patches = append(patches, patch.Get("patch"))
	}
	sources, err := findEach(patches, func(patch *yamlfile.Node) ([]*Source, error) {
		if !mentionsCustomizations(patch) && !strings.Contains(patch.Text(), Name) {
			return nil, nil
		}
		inline, err := patch.Embedded()
		if err != nil {
			return nil, err
		}
		return Find(inline)
	})
	for _, s := range sources {
		s.IsPatch = true
	}
	for _, chart := range root.Get("helmCharts").Items() {
		if values := chart.Get("valuesInline"); values.IsMap() {
			sources = append(sources, helmValues(values, chart.Get("name").Text() == chartName)...)
		}
	}
	for _, generator := range root.Get("configMapGenerator").Items() {
		if generator.Get("name").Text() == Name {
			sources = append(sources, literals(generator))
		}
	}
	return sources, err
}

func literals(generator *yamlfile.Node) *Source {
	s := &Source{Form: Overlay, Root: generator, keys: generator}
	for _, literal := range generator.Get("literals").Items() {
		key, value, _ := strings.Cut(literal.Text(), "=")
		start := len(key) + len("=")
		if len(value) > 1 && value[0] == value[len(value)-1] && strings.ContainsAny(value[:1], `"'`) {
			value, start = value[1:len(value)-1], start+1
		}
		s.Entries = append(s.Entries, Entry{Key: key, Value: value, Node: literal.Slice(min(start, len(literal.Text())), len(value))})
	}
	return s
}

// jsonPatch reads the operations that set a key under /data, or one of the
// operator's health checks.
func jsonPatch(operations *yamlfile.Node) *Source {
	s := &Source{Form: Overlay, Root: operations, keys: operations}
	for _, operation := range operations.Items() {
		path, value := operation.Get("path").Text(), operation.Get("value")
		if key, ok := strings.CutPrefix(path, "/data/"); ok && !value.IsNull() {
			s.Entries = append(s.Entries, Entry{Key: key, Value: value.Text(), Node: value})
		} else if path == "/data" {
			s.addKeys(value)
		} else if strings.HasPrefix(path, "/spec/resourceHealthChecks") {
			for _, item := range append(value.Items(), value) {
				if item.Get("check").Exists() {
					s.addTyped(argocd.Health, groupKind(item), item.Get("check"))
				}
			}
		}
	}
	return s
}
