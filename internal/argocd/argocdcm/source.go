package argocdcm

import (
	"fmt"
	"slices"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// A Form is a way of keeping argocd-cm.
type Form int

// The forms.
const (
	ConfigMap Form = iota
	HelmValues
	Operator
	// Overlay is a JSON patch or a configMapGenerator, which can only be read.
	Overlay
)

// A Source is one argocd-cm, or part of one.
type Source struct {
	Form Form
	// Root is the ConfigMap, the top of the values, or the ArgoCD resource.
	Root *yamlfile.Node
	// Entries may repeat a key. The last wins.
	Entries []Entry

	// IsPatch is set if it is known to be laid over another argocd-cm.
	IsPatch bool
	// ValueFiles, if it exists, lists more values that cannot be read from here.
	ValueFiles *yamlfile.Node
	// DeadBlob, unless it is nil, is the operator's spec.resourceCustomizations. The
	// operator no longer reads that field, so it gives no entry.
	DeadBlob *yamlfile.Node

	indexes map[string]int            // of the last entry for each key
	blob    *yamlfile.Node            // parsed on first use
	inBlob  map[string]*yamlfile.Node // its fields, by key
	keys    *yamlfile.Node            // the mapping that takes new keys
}

// An Entry is a key of argocd-cm, with the value that Argo CD would be given.
type Entry struct {
	Key, Value string
	// Node is a string, unless the user erred or the entry is Typed.
	Node *yamlfile.Node
	// Typed is set if the operator makes the key from its own fields.
	Typed bool
}

// Entry returns the entry that sets a key.
func (s *Source) Entry(key string) (Entry, bool) {
	i, exists := s.indexes[key]
	if !exists {
		return Entry{}, false
	}
	return s.Entries[i], true
}

// Precedes reports whether the entry that sets one key comes before that of another. Both must exist.
func (s *Source) Precedes(key, other string) bool { return s.indexes[key] < s.indexes[other] }

// add appends an entry, which then sets its key.
func (s *Source) add(e Entry) {
	if s.indexes == nil {
		s.indexes = map[string]int{}
	}
	s.indexes[e.Key] = len(s.Entries)
	s.Entries = append(s.Entries, e)
}

// Data returns the keys as Argo CD would see them.
func (s *Source) Data() map[string]string {
	data := map[string]string{}
	for _, e := range s.Entries {
		droppedByChart := s.Form == HelmValues && e.Value == ""
		if !droppedByChart {
			data[e.Key] = e.Value
		}
	}
	return data
}

// blobEntry returns the place of a kind in the blob, or the blob's own if that
// is not YAML.
func (s *Source) blobEntry(gk health.GroupKind) *yamlfile.Node {
	root := s.blobRoot()
	if s.blob == nil {
		return root
	}
	if entry, ok := s.inBlob[string(gk)]; ok {
		return entry
	}
	return root.Get(string(gk))
}

// blobRoot returns the YAML in the blob, or the blob itself if it is not YAML.
func (s *Source) blobRoot() *yamlfile.Node {
	if s.blob == nil {
		node := s.place(argocd.BlobKey)
		blob, err := node.Embedded()
		if err != nil {
			return node
		}
		s.blob = blob
		s.inBlob = map[string]*yamlfile.Node{}
		for _, field := range blob.Fields() {
			s.inBlob[field.Key()] = field
		}
	}
	return s.blob
}

// ScriptNode returns the string that holds a loaded script.
func (s *Source) ScriptNode(gk health.GroupKind, c argocd.Customization) *yamlfile.Node {
	if c.HealthKey == argocd.BlobKey {
		return s.blobEntry(gk).GetFold(argocd.Health.BlobName())
	}
	return s.place(c.HealthKey)
}

// place returns where a key is written, or would be.
func (s *Source) place(key string) *yamlfile.Node {
	if entry, ok := s.Entry(key); ok {
		return entry.Node
	}
	return s.keys.Get(key)
}

// addKeys adds an entry for each field of a mapping.
func (s *Source) addKeys(mapping *yamlfile.Node) {
	for _, field := range mapping.Fields() {
		// Null is how a patch, or Helm, removes a key.
		if field.IsNull() {
			continue
		}
		value := field.Text()
		if !field.IsString() {
			// This is what argo-helm's toString makes of it.
			value = fmt.Sprint(field.Decode())
		}
		s.add(Entry{Key: field.Key(), Value: value, Node: field})
	}
}

// hasCustomizations reports whether any key is a customization's, or is meant as one.
func (s *Source) hasCustomizations() bool {
	return slices.ContainsFunc(s.Entries, func(e Entry) bool { return Resembles(e.Key) })
}

// isNamed reports whether the source is an object with argocd-cm's name.
func (s *Source) isNamed() bool {
	return s.Root.Get("metadata", "name").Text() == argocd.ConfigMapName
}
