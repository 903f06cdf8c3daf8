package argocdcm

import (
	"maps"
	"slices"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// Layered returns the argocd-cm that some files make together. A later file wins key
// by key, as with Helm's values, and removes a key by giving it null. The result of
// several files is for reading only.
func Layered(files ...*yamlfile.File) (*Source, error) {
	// Values that say nothing of argocd-cm are a fair layer, but not all may be such.
	layers := slices.DeleteFunc(slices.Clone(files), Awaits)
	if len(layers) == 0 {
		return One(files[len(files)-1])
	}
	if len(layers) == 1 {
		return One(layers[0])
	}

	all := &Source{Form: Overlay}
	for _, file := range layers {
		layer, err := One(file)
		if err != nil {
			return nil, err
		}
		all.lay(layer)
	}
	return all, nil
}

// lay puts a layer over what s holds.
func (s *Source) lay(layer *Source) {
	s.Root, s.keys = layer.Root, layer.keys
	mentioned := map[string]bool{}
	for _, field := range layer.keys.Fields() {
		mentioned[field.Key()] = field.IsNull()
	}
	for _, e := range layer.Entries {
		mentioned[e.Key] = true
	}
	below := s.Entries
	s.Entries, s.indexes = nil, nil
	for _, e := range below {
		if !mentioned[e.Key] {
			s.add(e)
		}
	}

	data := layer.Data()
	for _, e := range layer.Entries {
		if _, reachesArgoCD := data[e.Key]; reachesArgoCD {
			s.add(e)
		}
	}
}

// Awaits reports whether a file has no argocd-cm, and is of a form that could be
// given one: it is empty, or holds Helm values or a kustomization.
func Awaits(file *yamlfile.File) bool {
	return !slices.ContainsFunc(file.Roots(), func(root *yamlfile.Node) bool {
		sources, err := Find(root)
		return len(sources) > 0 || err != nil || !couldHoldConfig(root)
	})
}

func couldHoldConfig(root *yamlfile.Node) bool {
	kind := root.Get("kind").Text()
	return root.IsNull() || root.IsMap() && slices.Contains([]string{"", "Kustomization", "Component"}, kind)
}

// With returns the scripts as they would be once a bundle's customizations were merged
// in: its scripts replace those for the same kinds, and its ignore lists add to theirs.
func (s *Scripts) With(bundle argocd.Customizations) *Scripts {
	merged := argocd.Customizations{}
	maps.Copy(merged, s.customizations)
	for gk, ours := range bundle {
		c := merged[gk]
		c.Health, c.HealthKey = ours.Health, ours.HealthKey
		c.UseOpenLibs = c.UseOpenLibs || ours.UseOpenLibs
		pointers := slices.Clone(c.IgnoreDifferences.JSONPointers)
		for _, pointer := range ours.IgnoreDifferences.JSONPointers {
			if !slices.Contains(pointers, pointer) {
				pointers = append(pointers, pointer)
			}
		}
		c.IgnoreDifferences.JSONPointers = pointers
		merged[gk] = c
	}

	// The bundle's scripts are in no file, and the others keep their places.
	with := NewScripts(merged, nil, s.options)
	for gk, script := range s.scripts {
		if _, isReplaced := bundle[gk]; !isReplaced {
			with.scripts[gk] = script
		}
	}
	return with
}
