// Package config finds the content of argocd-cm in the files that teams keep it
// in: a ConfigMap or a patch to one, argo-helm values, an Application that
// installs Argo CD, or the operator's ArgoCD resource.
//
// [Find] gives each as a [Source]: the keys that Argo CD would see, and where
// each is written. Package argocd says what the keys mean.
package config

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/hookhealth/hookhealth/argocd"
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/suggest"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// Name is the name of Argo CD's ConfigMap.
const Name = "argocd-cm"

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

	blob *yamlfile.Node // parsed on first use
	keys *yamlfile.Node // the mapping that takes new keys
}

// An Entry is a key of argocd-cm, with the value that Argo CD would be given.
type Entry struct {
	Key, Value string
	// Node is a string, unless the user erred or the entry is Typed.
	Node *yamlfile.Node
	// Typed is set if the operator makes the key from its own fields.
	Typed bool
}

// One returns the file's only argocd-cm.
func One(file *yamlfile.File) (*Source, error) {
	var all, named []*Source
	for _, root := range file.Roots() {
		sources, err := Find(root)
		if err != nil {
			return nil, err
		}
		for _, s := range sources {
			if all = append(all, s); s.Root.Get("metadata", "name").Text() == Name {
				named = append(named, s)
			}
		}
	}
	if len(named) > 0 {
		all = named
	}
	switch len(all) {
	case 0:
		return nil, yamlfile.Pos{File: file.Name, Line: 1}.Errorf("no argocd-cm here; use a file with a ConfigMap named argocd-cm, " +
			"argo-helm values (add `configs: {cm: {}}` if they have no configs), an Application that installs Argo CD, or an ArgoCD resource")
	case 1:
		if s := all[0]; s.ValueFiles != nil && len(s.ValueFiles.Items()) > 0 && !s.hasCustomizations() {
			return nil, s.ValueFiles.Pos().Errorf("the values are in other files, which anything here would override; name the one that has configs.cm instead")
		}
		return all[0], nil
	}
	return nil, all[1].Root.Pos().Errorf("a second argocd-cm, after the one on line %d; keep each in a file of its own", all[0].Root.Pos().Line)
}

// Entry returns the entry that sets a key.
func (s *Source) Entry(key string) (Entry, bool) {
	for _, e := range slices.Backward(s.Entries) {
		if e.Key == key {
			return e, true
		}
	}
	return Entry{}, false
}

// Data returns the keys as Argo CD would see them.
func (s *Source) Data() map[string]string {
	data := map[string]string{}
	for _, e := range s.Entries {
		if e.Value != "" || s.Form != HelmValues { // the chart leaves those out
			data[e.Key] = e.Value
		}
	}
	return data
}

// Load returns the customizations, or the first fault that makes Argo CD reject
// them.
func (s *Source) Load() (argocd.Customizations, error) {
	for _, e := range s.Entries {
		if problem := IllegalKey(e.Key); problem != "" && strings.HasPrefix(e.Key, argocd.BlobKey) {
			return nil, e.Node.Pos().Errorf("%s", problem)
		}
	}
	customizations, faults := argocd.Load(s.Data())
	if len(faults) > 0 {
		return nil, s.FaultPos(faults[0]).Errorf("Argo CD would reject every customization: %s", s.Explain(faults[0]))
	}
	return customizations, nil
}

// IllegalKey says why Kubernetes would refuse a ConfigMap with this key, or "".
func IllegalKey(key string) string {
	switch {
	case len(validation.IsConfigMapKey(key)) == 0:
		return ""
	case strings.Contains(key, "*"):
		return fmt.Sprintf("a ConfigMap cannot have the key %q; a wildcard belongs in the map under %s", key, argocd.BlobKey)
	}
	return fmt.Sprintf("a ConfigMap cannot have the key %q; use letters, digits, dots and dashes, with _ between the group and the kind", key)
}

// Explain words a fault for the user, who may have written a map where the
// installer needs a string.
func (s *Source) Explain(fault *argocd.LoadError) string {
	if e, _ := s.Entry(fault.Key); !e.Typed && (e.Node.IsMap() || e.Node.IsList()) {
		return fault.Key + " must be a string that holds YAML; put | after its colon"
	}
	return fault.Error()
}

// FaultPos returns where a fault is written.
func (s *Source) FaultPos(fault *argocd.LoadError) yamlfile.Pos {
	if fault.GroupKind != "" {
		return s.BlobEntry(fault.GroupKind).Pos()
	}
	entry, _ := s.Entry(fault.Key)
	return entry.Node.Pos()
}

// BlobEntry returns the place of a kind in the blob, or the blob's own if that
// is not YAML.
func (s *Source) BlobEntry(gk health.GroupKind) *yamlfile.Node {
	if s.blob == nil {
		node := s.place(argocd.BlobKey)
		blob, err := node.Embedded()
		if err != nil {
			return node
		}
		s.blob = blob
	}
	return s.blob.Get(string(gk))
}

// ScriptNode returns the string that holds a loaded script.
func (s *Source) ScriptNode(gk health.GroupKind, c argocd.Customization) *yamlfile.Node {
	if c.HealthKey == argocd.BlobKey {
		return s.BlobEntry(gk).GetFold(argocd.Health.BlobName())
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

func (s *Source) addKeys(mapping *yamlfile.Node) {
	for _, field := range mapping.Fields() {
		if field.IsNull() { // a patch's way to remove a key, and Helm's
			continue
		}
		value := field.Text()
		if !field.IsString() {
			value = fmt.Sprint(field.Decode()) // as argo-helm's toString does
		}
		s.Entries = append(s.Entries, Entry{Key: field.Key(), Value: value, Node: field})
	}
}

// Resembles reports whether a key is a customization's, or is meant as one.
func Resembles(key string) bool {
	parts := strings.SplitN(key, ".", 3)
	_, near := suggest.Closest(strings.Join(parts[:min(2, len(parts))], "."), []string{argocd.BlobKey})
	return near || strings.HasPrefix(key, argocd.BlobKey)
}

func (s *Source) hasCustomizations() bool {
	for _, e := range s.Entries {
		if Resembles(e.Key) {
			return true
		}
	}
	return false
}
