package config

import (
	"encoding/json"

	"github.com/hookhealth/hookhealth/argocd"
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// operator gives the keys that argocd-operator makes from an ArgoCD resource.
func operator(root *yamlfile.Node) *Source {
	spec := root.Get("spec")
	s := &Source{Form: Operator, Root: root, keys: spec.Get("extraConfig")}
	if blob := spec.Get("resourceCustomizations"); !blob.IsNull() { // v1alpha1
		s.Entries = append(s.Entries, Entry{Key: argocd.BlobKey, Value: blob.Text(), Node: blob})
	}
	for _, item := range s.healthChecks().Items() {
		s.addTyped(argocd.Health, groupKind(item), item.Get("check"))
	}
	for _, item := range spec.Get("resourceActions").Items() {
		s.addTyped(argocd.Actions, groupKind(item), item.Get("action"))
	}
	if all := spec.Get("resourceIgnoreDifferences", "all"); !all.IsNull() {
		s.addTyped(argocd.IgnoreDifferences, "all", all)
	}
	for _, item := range s.ignoreIdentifiers().Items() {
		s.addTyped(argocd.IgnoreDifferences, groupKind(item), item.Get("customization"))
	}
	s.addKeys(s.keys)
	return s
}

func (s *Source) healthChecks() *yamlfile.Node { return s.Root.Get("spec", "resourceHealthChecks") }

func (s *Source) ignoreIdentifiers() *yamlfile.Node {
	return s.Root.Get("spec", "resourceIgnoreDifferences", "resourceIdentifiers")
}

func (s *Source) addTyped(field argocd.Field, gk health.GroupKind, node *yamlfile.Node) {
	value := node.Text()
	if node.IsMap() || node.IsList() {
		encoded, _ := json.Marshal(node.Decode()) // an unencodable value reads as an empty one
		value = string(encoded)
	}
	suffix := string(gk)
	if group, kind := gk.Split(); group != "" {
		suffix = group + "_" + kind
	}
	key := argocd.BlobKey + "." + string(field) + "." + suffix
	s.Entries = append(s.Entries, Entry{Key: key, Value: value, Node: node, Typed: true})
}

func groupKind(item *yamlfile.Node) health.GroupKind {
	return health.NewGroupKind(item.Get("group").Text(), item.Get("kind").Text())
}

// operatorItem is an item of one of the operator's lists.
func operatorItem(gk health.GroupKind, key string, value yamlfile.Value) yamlfile.Map {
	var item yamlfile.Map
	group, kind := gk.Split()
	if group != "" {
		item = append(item, yamlfile.Field{Key: "group", Value: yamlfile.String(group)})
	}
	return append(item, yamlfile.Field{Key: "kind", Value: yamlfile.String(kind)}, yamlfile.Field{Key: key, Value: value})
}
