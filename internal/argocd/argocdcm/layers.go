package argocdcm

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/hookhealth/hookhealth/health"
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
		sources, err := findInDocument(root)
		return len(sources) > 0 || err != nil || !couldHoldConfig(root)
	})
}

func couldHoldConfig(root *yamlfile.Node) bool {
	kind := root.Get("kind").Text()
	return root.IsNull() || root.IsMap() && slices.Contains([]string{"", "Kustomization", "Component"}, kind)
}

// HiddenBy returns the entries of s that have no effect once a later file has gone from
// before to after: those that the change hides, and those that the keys of our kinds hid
// already. isOurs tells a generated script, and one that the later script updates is no loss.
func (s *Source) HiddenBy(
	before, after *Source, isOurs func(script string) bool, updates func(gk health.GroupKind, next, script string) bool,
) (newly, already []Entry) {
	// Whoever loads these files reports their faults.
	lower, _ := argocd.Load(s.Data())
	upper, _ := argocd.Load(after.Data())
	existing := before.Data()

	for _, later := range after.Entries {
		key, _ := argocd.ParseKey(later.Key)
		was := lower[key.GroupKind]
		losesScript := key.Field == argocd.Health && was.Health != "" && !updates(key.GroupKind, upper[key.GroupKind].Health, was.Health)
		losesIgnored := key.Field == argocd.IgnoreDifferences && !covers(upper[key.GroupKind].IgnoreDifferences, was.IgnoreDifferences)
		if !losesScript && !losesIgnored && later.Key != argocd.BlobKey {
			continue
		}
		// What has no key of its own is in the blob.
		entry, exists := s.Entry(later.Key)
		if !exists {
			entry, exists = s.Entry(argocd.BlobKey)
		}
		_, existed := existing[later.Key]
		switch {
		case !exists:
		case !existed && !slices.Contains(newly, entry):
			newly = append(newly, entry)
		case existed && isOurs(upper[key.GroupKind].Health) && !slices.Contains(already, entry):
			already = append(already, entry)
		}
	}
	return newly, already
}

// covers reports whether a ignores all that b does.
func covers(a, b argocd.Ignore) bool {
	has := func(all, some []string) bool { return sets.New(all...).HasAll(some...) }
	return has(a.JSONPointers, b.JSONPointers) && has(a.JQPathExpressions, b.JQPathExpressions) &&
		has(a.ManagedFieldsManagers, b.ManagedFieldsManagers)
}
