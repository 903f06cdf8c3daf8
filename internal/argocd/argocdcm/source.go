package argocdcm

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/suggest"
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

// Settings is [Source.Data] with the keys that steer rendering, which the operator makes from fields of its own.
func (s *Source) Settings() map[string]string {
	data := s.Data()
	for field, key := range map[string]string{
		"kustomizeBuildOptions": "kustomize.buildOptions",
		"resourceExclusions":    "resource.exclusions",
		"resourceInclusions":    "resource.inclusions",
	} {
		if value := s.Root.Get("spec", field).Text(); s.Form == Operator && value != "" && data[key] == "" {
			data[key] = value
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

// Load returns the customizations, or a [*yamlfile.Error] for the first fault
// that keeps Argo CD from having them.
func (s *Source) Load() (argocd.Customizations, error) {
	for _, e := range s.Entries {
		illegal := CheckKey(e.Key)
		if illegal != nil && strings.HasPrefix(e.Key, argocd.BlobKey) {
			return nil, e.Node.Pos().Fault(illegal.Problem, illegal.Fix)
		}
	}
	customizations, faults := argocd.Load(s.Data())
	if len(faults) > 0 {
		fault := s.explain(faults[0])
		return nil, fault.Pos.Fault("Argo CD would reject every customization: "+fault.Problem, fault.Fix)
	}
	return customizations, nil
}

// explain places a fault in the user's file, and words it for that user, who may
// have written a map where the installer needs a string.
func (s *Source) explain(fault *argocd.LoadError) *yamlfile.Error {
	pos := s.FaultPos(fault)
	entry, _ := s.Entry(fault.Key)
	if !entry.Typed && isCollection(entry.Node) {
		problem := fault.Key + " must be a string that holds YAML"
		return &yamlfile.Error{Pos: pos, Problem: problem, Fix: "put | after its colon"}
	}
	subject := fault.Key
	if fault.GroupKind != "" {
		subject += ", entry " + string(fault.GroupKind)
	}
	return &yamlfile.Error{Pos: pos, Problem: subject + ": " + fault.Problem, Fix: fault.Fix}
}

func isCollection(n *yamlfile.Node) bool { return n.IsMap() || n.IsList() }

// FaultPos returns where a fault is written.
func (s *Source) FaultPos(fault *argocd.LoadError) yamlfile.Pos {
	if fault.GroupKind != "" {
		return s.blobEntry(fault.GroupKind).Pos()
	}
	entry, _ := s.Entry(fault.Key)
	return entry.Node.Pos()
}

// Resembles reports whether a key is a customization's, or is meant as one.
func Resembles(key string) bool {
	parts := strings.SplitN(key, ".", 3)
	prefix := strings.Join(parts[:min(2, len(parts))], ".")
	_, misspelt := suggest.Closest(prefix, []string{argocd.BlobKey})
	return misspelt || strings.HasPrefix(key, argocd.BlobKey)
}

// CheckKey says why Kubernetes would refuse a ConfigMap with this key. It returns
// nil for a legal key. The error has no position.
func CheckKey(key string) *yamlfile.Error {
	if len(validation.IsConfigMapKey(key)) == 0 {
		return nil
	}
	fix := "use letters, digits, dots and dashes, with _ between the group and the kind"
	if strings.Contains(key, "*") {
		fix = "a wildcard belongs in the map under " + argocd.BlobKey
	}
	return &yamlfile.Error{Problem: fmt.Sprintf("a ConfigMap cannot have the key %q", key), Fix: fix}
}
