package ignore

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
	"sigs.k8s.io/structured-merge-diff/v6/value"
)

// NoManagedFields is the problem of an object that does not say who owns its fields.
const NoManagedFields = "managedFieldsManagers applies, but the object has no metadata.managedFields; " +
	"get it with kubectl's --show-managed-fields"

// ownedFields returns the fields of an object that each of some managers owns.
func ownedFields(obj map[string]any, managers []string) (owned map[string][]string, problems []string) {
	if len(managers) == 0 {
		return nil, nil
	}
	found, _, _ := unstructured.NestedFieldNoCopy(obj, "metadata", "managedFields")
	records, _ := found.([]any)
	if len(records) == 0 {
		return nil, []string{NoManagedFields}
	}
	for _, manager := range slices.Compact(slices.Sorted(slices.Values(managers))) {
		set, err := fieldSet(records, manager)
		if err != nil {
			problems = append(problems, fmt.Sprintf("the managedFields of %q cannot be read", manager))
			continue
		}
		pointers := pointersOf(set, obj)
		if len(pointers) == 0 {
			continue
		}
		if owned == nil {
			owned = map[string][]string{}
		}
		owned[manager] = pointers
	}
	return owned, problems
}

// fieldSet joins a manager's records. It has one for each operation and subresource.
func fieldSet(records []any, manager string) (*fieldpath.Set, error) {
	all := fieldpath.NewSet()
	for _, item := range records {
		record, _ := item.(map[string]any)
		if record["manager"] != manager {
			continue
		}
		data, err := json.Marshal(record["fieldsV1"])
		if err != nil {
			return nil, err
		}
		set := fieldpath.NewSet()
		if err := set.FromJSON(bytes.NewReader(data)); err != nil {
			return nil, err
		}
		all = all.Union(set)
	}
	return all, nil
}

// pointersOf lists the leaves of a set that an object has. To own a map or an item
// is not to own the fields in it, so only leaves count.
func pointersOf(set *fieldpath.Set, obj map[string]any) []string {
	if set.Empty() {
		return nil
	}
	root := newNode(obj)
	for path := range set.Leaves().All() {
		// An item that is known by its key or its value cannot differ. It can only be
		// added or taken away, which Argo CD never ignores.
		last := path[len(path)-1]
		if last.Key != nil || last.Value != nil {
			continue
		}
		if n := root.followManaged(path); n != nil {
			n.removed = true
		}
	}
	return root.removedPointers("")
}

// followManaged returns the node at a path of managedFields, or nil.
func (n *node) followManaged(path fieldpath.Path) *node {
	for _, step := range path {
		switch {
		case step.FieldName != nil:
			n = n.fields[*step.FieldName]
		case step.Key != nil:
			n = n.itemWithKey(*step.Key)
		case step.Index != nil:
			n = n.item(*step.Index)
		default:
			return nil
		}
		if n == nil {
			return nil
		}
	}
	return n
}

func (n *node) itemWithKey(key value.FieldList) *node {
	for _, item := range n.items {
		differs := func(part value.Field) bool {
			field := item.fields[part.Name]
			return field == nil || !value.Equals(part.Value, value.NewValueInterface(field.value))
		}
		if !slices.ContainsFunc(key, differs) {
			return item
		}
	}
	return nil
}
