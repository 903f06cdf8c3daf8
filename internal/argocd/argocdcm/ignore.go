package argocdcm

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// JSONPointers is the list of an ignoreDifferences that checks add to.
const JSONPointers = "jsonPointers"

// listNames are the lists of an ignoreDifferences.
var listNames = []string{JSONPointers, "jqPathExpressions", "managedFieldsManagers"}

// An Ignored is one item of an ignoreDifferences, with the list that it is in.
type Ignored struct{ List, Value string }

// MarshalText gives the list, a space and the value.
func (i Ignored) MarshalText() ([]byte, error) { return []byte(i.List + " " + i.Value), nil }

// UnmarshalText reads what MarshalText gives.
func (i *Ignored) UnmarshalText(text []byte) error {
	i.List, i.Value, _ = strings.Cut(string(text), " ")
	if !slices.Contains(listNames, i.List) {
		return fmt.Errorf("%q does not start with the name of a list, such as %s", text, JSONPointers)
	}
	return nil
}

// IgnoredIn returns the items of all three lists.
func IgnoredIn(ignore argocd.Ignore) []Ignored {
	var items []Ignored
	for i, values := range [][]string{ignore.JSONPointers, ignore.JQPathExpressions, ignore.ManagedFieldsManagers} {
		for _, value := range values {
			items = append(items, Ignored{listNames[i], value})
		}
	}
	return items
}

// An IgnoreList is the ignoreDifferences that an edit writes for a kind: its own key,
// or its entry in the blob for a glob.
type IgnoreList struct {
	Exists bool
	Items  []Ignored

	kind    health.GroupKind
	node    *yamlfile.Node // the string, or the operator's field
	mapping *yamlfile.Node // what it holds
}

// IgnoreList returns a kind's list, which need not exist yet.
func (s *Source) IgnoreList(gk health.GroupKind) (*IgnoreList, error) {
	node, _ := s.field(argocd.IgnoreDifferences, gk)
	entry, hasKey := s.Entry(argocd.Key{Field: argocd.IgnoreDifferences, GroupKind: gk}.String())
	list := &IgnoreList{Exists: hasKey || !node.IsNull(), kind: gk, node: node, mapping: node}
	// The operator's field is a mapping, and not a string that holds one.
	if !entry.Typed {
		var err error
		list.mapping, err = node.Embedded()
		if err != nil {
			return nil, err
		}
	}
	for _, name := range listNames {
		for _, item := range list.mapping.GetFold(name).Items() {
			list.Items = append(list.Items, Ignored{name, item.Text()})
		}
	}
	return list, nil
}

// Pos returns where the list is written.
func (l *IgnoreList) Pos() yamlfile.Pos { return l.node.Pos() }

// Follows reports whether the list is the very next field after a script.
func (l *IgnoreList) Follows(script *yamlfile.Node) bool { return l.node.Follows(script) }

// nodesOf returns what to remove so that some items go: each of them, or a whole list
// if all of its items go and another field stays.
func (l *IgnoreList) nodesOf(items []Ignored) []*yamlfile.Node {
	var nodes []*yamlfile.Node
	fieldsLeft := len(l.mapping.Fields())
	for _, name := range listNames {
		list := l.mapping.GetFold(name)
		var going []*yamlfile.Node
		for _, node := range list.Items() {
			if slices.Contains(items, Ignored{name, node.Text()}) {
				going = append(going, node)
			}
		}
		if len(going) > 0 && len(going) == len(list.Items()) && fieldsLeft > 1 {
			going = []*yamlfile.Node{list}
			fieldsLeft--
		}
		nodes = append(nodes, going...)
	}
	return nodes
}

func newIgnore(items []Ignored) yamlfile.Map {
	var mapping yamlfile.Map
	for _, name := range listNames {
		var list yamlfile.List
		for _, item := range items {
			if item.List == name {
				list = append(list, yamlfile.String(item.Value))
			}
		}
		if len(list) > 0 {
			mapping = append(mapping, yamlfile.Field{Key: name, Value: list})
		}
	}
	return mapping
}
