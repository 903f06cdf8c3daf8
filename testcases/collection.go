package testcases

import (
	"maps"
	"slices"
	"strconv"

	"github.com/hookhealth/hookhealth/internal/kube/fieldpath"
)

// A collection is a list or a map in a fixture. An item is known by its place in steps.
type collection struct {
	path  []string
	value any
	// steps has the indexes of a list, or the keys of a map in the order of a loop over it.
	steps []string
	// kept has the items that are in every miniature, in ascending order.
	kept []int
}

// longCollections returns those of which more than maxWhole items were read, unless they
// lie within another such.
func longCollections(obj map[string]any, reads [][]string) []*collection {
	itemsRead := map[string]int{}
	for _, path := range reads {
		itemsRead[pathKey(path[:len(path)-1])]++
	}
	var long []*collection
	for _, path := range reads {
		holdsPath := func(c *collection) bool { return fieldpath.StartsWith(path, c.path) }
		if itemsRead[pathKey(path)] > maxWhole && !slices.ContainsFunc(long, holdsPath) {
			long = append(long, newCollection(path, fieldpath.At(obj, path)))
		}
	}
	return long
}

func newCollection(path []string, value any) *collection {
	c := &collection{path: path, value: value}
	switch v := value.(type) {
	case map[string]any:
		c.steps = slices.Sorted(maps.Keys(v))
	case []any:
		for i := range v {
			c.steps = append(c.steps, strconv.Itoa(i))
		}
	}
	return c
}

// cut returns an object in which the collection has only some items.
func (c *collection) cut(obj map[string]any, items []int) map[string]any {
	var fewer any
	switch v := c.value.(type) {
	case map[string]any:
		fields := make(map[string]any, len(items))
		for _, item := range items {
			fields[c.steps[item]] = v[c.steps[item]]
		}
		fewer = fields
	case []any:
		fewer = arranged(v, order{indexes: items})
	}
	return fieldpath.With(obj, c.path, fewer)
}

// stepAfterCut returns the step to an item that a cut has left at some index.
func (c *collection) stepAfterCut(item, index int) string {
	if _, isList := c.value.([]any); isList {
		return strconv.Itoa(index)
	}
	return c.steps[item]
}
