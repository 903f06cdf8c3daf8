package config

import (
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// kustomization finds argocd-cm in a kustomization's inline patches.
func kustomization(root *yamlfile.Node) ([]*Source, error) {
	patches := root.Get("patchesStrategicMerge").Items()
	for _, patch := range slices.Concat(root.Get("patches").Items(), root.Get("patchesJson6902").Items()) {
		patches = append(patches, patch.Get("patch"))
	}
	return findEach(patches, func(patch *yamlfile.Node) ([]*Source, error) {
		if !mentionsCustomizations(patch) && !strings.Contains(patch.Text(), Name) {
			return nil, nil
		}
		inline, err := patch.Embedded()
		if err != nil {
			return nil, err
		}
		return Find(inline)
	})
}

// jsonPatch reads the operations that set a key under /data.
func jsonPatch(operations *yamlfile.Node) *Source {
	s := &Source{Form: JSONPatch, Root: operations, keys: operations}
	for _, operation := range operations.Items() {
		path, value := operation.Get("path").Text(), operation.Get("value")
		if key, ok := strings.CutPrefix(path, "/data/"); ok && !value.IsNull() {
			s.Entries = append(s.Entries, Entry{Key: key, Value: value.Text(), Node: value})
		} else if path == "/data" {
			s.addKeys(value)
		}
	}
	return s
}
