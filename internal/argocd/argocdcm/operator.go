package argocdcm

import (
	"encoding/json"
	"slices"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

const (
	// healthChecksField is where an ArgoCD resource lists its health scripts.
	healthChecksField = "resourceHealthChecks"
	// DeadBlobField held the blob until the operator's 0.8, which came with Argo CD 2.8.
	DeadBlobField = "resourceCustomizations"
)

// operatorFields are the fields of an ArgoCD resource that hold nothing but customizations.
var operatorFields = []string{healthChecksField, "resourceActions", "resourceIgnoreDifferences", DeadBlobField}

// isOperatorPatch reports whether a document with no kind is a merge patch for an
// ArgoCD resource.
func isOperatorPatch(root *yamlfile.Node) bool {
	spec := root.Get("spec")
	isSet := func(name string) bool { return spec.Get(name).Exists() }
	isCustomization := func(field *yamlfile.Node) bool { return Resembles(field.Key()) }
	return slices.ContainsFunc(operatorFields, isSet) || slices.ContainsFunc(spec.Get("extraConfig").Fields(), isCustomization)
}

// operator gives the keys that argocd-operator makes from an ArgoCD resource.
func operator(root *yamlfile.Node) *Source {
	spec := root.Get("spec")
	s := &Source{Form: Operator, Root: root, keys: spec.Get("extraConfig")}
	s.setDeadBlob(spec.Get(DeadBlobField))
	for _, item := range s.healthChecks().Items() {
		s.addTyped(argocd.Health, KindOfItem(item), item.Get("check"))
	}
	for _, item := range spec.Get("resourceActions").Items() {
		s.addTyped(argocd.Actions, KindOfItem(item), item.Get("action"))
	}
	all := spec.Get("resourceIgnoreDifferences", "all")
	// The operator writes no key for all: {}.
	if !all.IsNull() && !isEmptyMap(all) {
		s.addTyped(argocd.IgnoreDifferences, "all", all)
	}
	for _, item := range s.ignoreIdentifiers().Items() {
		s.addTyped(argocd.IgnoreDifferences, KindOfItem(item), item.Get("customization"))
	}
	s.addKeys(s.keys)
	return s
}

func isEmptyMap(n *yamlfile.Node) bool { return n.IsMap() && len(n.Fields()) == 0 }

// HidesAllKinds reports whether the operator keeps the blob's ignoreDifferences for */*
// from Argo CD. For a resourceIgnoreDifferences without "all", it writes an empty key
// for */*, which outranks the blob.
func (s *Source) HidesAllKinds() bool {
	const allKinds = "*/*"
	field := s.Root.Get("spec", "resourceIgnoreDifferences")
	writesEmptyKey := s.Form == Operator && field.IsMap() && field.Get("all").IsNull()
	if !writesEmptyKey || s.hasKey(argocd.IgnoreDifferences, allKinds) {
		return false
	}
	return s.blobEntry(allKinds).GetFold(argocd.IgnoreDifferences.BlobName()).Text() != ""
}

func (s *Source) setDeadBlob(node *yamlfile.Node) {
	if node.Text() != "" || isCollection(node) {
		s.DeadBlob = node
	}
}

func (s *Source) healthChecks() *yamlfile.Node { return s.Root.Get("spec", healthChecksField) }

func (s *Source) ignoreIdentifiers() *yamlfile.Node {
	return s.Root.Get("spec", "resourceIgnoreDifferences", "resourceIdentifiers")
}

// addTyped adds the key that the operator makes from one of its own fields.
func (s *Source) addTyped(field argocd.Field, gk health.GroupKind, node *yamlfile.Node) {
	value := node.Text()
	if isCollection(node) {
		// A value that JSON cannot hold, such as .nan, reads as an empty one.
		encoded, _ := json.Marshal(node.Decode())
		value = string(encoded)
	}
	// The operator spells a wildcard out, where argocd.Key would write */* as "all".
	suffix := string(gk)
	group, kind := gk.Split()
	if group != "" {
		suffix = group + "_" + kind
	}
	key := argocd.BlobKey + "." + string(field) + "." + suffix
	s.add(Entry{Key: key, Value: value, Node: node, Typed: true})
}

// KindOfItem returns what the fields group and kind of a list's item say.
func KindOfItem(item *yamlfile.Node) health.GroupKind {
	return health.NewGroupKind(item.Get("group").Text(), item.Get("kind").Text())
}

// operatorItem is an item of one of the operator's lists.
func operatorItem(gk health.GroupKind, key string, value yamlfile.Value) yamlfile.Map {
	var item yamlfile.Map
	group, kind := gk.Split()
	if group != "" {
		item = append(item, yamlfile.Field{Key: "group", Value: yamlfile.String(group)})
	}
	return append(item,
		yamlfile.Field{Key: "kind", Value: yamlfile.String(kind)},
		yamlfile.Field{Key: key, Value: value})
}
