package argocdcm

import (
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// field returns where an edit writes one field for a kind: in its own key, or in the
// blob for a glob that has no key.
func (s *Source) field(field argocd.Field, gk health.GroupKind) (node *yamlfile.Node, isInBlob bool) {
	if gk.IsGlob() && !s.hasKey(field, gk) {
		return s.blobEntry(gk).GetFold(field.BlobName()), true
	}
	return s.place(argocd.Key{Field: field, GroupKind: gk}.String()), false
}

func (s *Source) hasKey(field argocd.Field, gk health.GroupKind) bool {
	_, exists := s.Entry(argocd.Key{Field: field, GroupKind: gk}.String())
	return exists
}

// OpenLibsNode returns where [Edit.SetOpenLibs] writes. The place may be vacant.
func (s *Source) OpenLibsNode(gk health.GroupKind) *yamlfile.Node {
	node, _ := s.field(argocd.UseOpenLibs, gk)
	return node
}

// AllScripts returns the strings that hold a script for each kind, with those that a
// later one hides.
func (s *Source) AllScripts() map[health.GroupKind][]*yamlfile.Node {
	scripts := map[health.GroupKind][]*yamlfile.Node{}
	for _, entry := range s.blobRoot().Fields() {
		script := entry.GetFold(argocd.Health.BlobName())
		if script.Exists() {
			gk := health.GroupKind(entry.Key())
			scripts[gk] = append(scripts[gk], script)
		}
	}
	for _, e := range s.Entries {
		key, _ := argocd.ParseKey(e.Key)
		if key.Field == argocd.Health {
			scripts[key.GroupKind] = append(scripts[key.GroupKind], e.Node)
		}
	}
	return scripts
}
