package testcases

import (
	"maps"
	"slices"
	"strconv"

	"github.com/hookhealth/hookhealth/internal/kube/fieldpath"
)

// A script that loops over n items reads some n fields, and a run without each of them
// would take n² steps. So a change to an item is first tried in a shrunk copy: the fixture
// with only that item and a few others. A shrunk copy can only clear a change. Whatever is
// reported has been seen in the whole fixture.

const (
	// maxWhole is how many items of a list or map a script may read before it is shrunk.
	maxWhole = 64
	// keptAtEnds items stay at each end, where a script may pick them by position.
	keptAtEnds = 3
)

// A shrunkFixture is a small stand-in for a fixture, and the path of one field in it.
type shrunkFixture struct {
	obj  map[string]any
	path []string
}

// shrunkFixtures holds a shrunk fixture for each field that has one, by [fieldpath.Key].
type shrunkFixtures map[string]shrunkFixture

// shrink returns the shrunk copies of a fixture, given its [longCollections].
func (o *outcome) shrink(obj map[string]any, long []*collection) shrunkFixtures {
	// All are cut down first, so that one's shrunk copies do not hold the whole of another.
	for _, c := range long {
		c.kept = o.neededItems(obj, c)
		obj = c.cut(obj, c.kept)
	}
	all := shrunkFixtures{}
	for _, c := range long {
		maps.Copy(all, o.shrinkItems(obj, c))
	}
	return all
}

// neededItems returns some items with which the script runs the same lines, and gives the
// same status, as with all. It drops ever shorter runs of items for as long as that holds.
func (o *outcome) neededItems(obj map[string]any, c *collection) []int {
	kept := make([]int, len(c.steps))
	for i := range kept {
		kept[i] = i
	}
	for length := len(kept); length > 0; length /= 2 {
		for start := keptAtEnds; start < len(kept)-keptAtEnds; {
			end := min(start+length, len(kept)-keptAtEnds)
			fewer := slices.Concat(kept[:start], kept[end:])
			trace := o.script.Trace(c.cut(obj, fewer))
			if trace.Err == nil && trace.Result.Status == o.Got.Status && slices.Equal(trace.Lines, o.lines) {
				kept = fewer
			} else {
				start = end
			}
		}
	}
	return kept
}

// shrinkItems adds each of the other items to the kept ones in turn. A field gets
// that shrunk copy only if the script reads it there too.
func (o *outcome) shrinkItems(obj map[string]any, c *collection) shrunkFixtures {
	found := shrunkFixtures{}
	for item, step := range c.steps {
		at, isKept := slices.BinarySearch(c.kept, item)
		if isKept {
			continue
		}
		small := c.cut(obj, slices.Concat(c.kept[:at], []int{item}, c.kept[at:]))
		trace := o.script.Trace(small)
		if trace.Err != nil || (trace.Result.Status == "" && o.Got.Status != "") {
			// The items depend on one another, so none can be judged alone.
			return nil
		}
		itemPath := append(slices.Clip(c.path), c.stepAfterCut(item, at))
		for _, read := range trace.Reads {
			if fieldpath.StartsWith(read, itemPath) {
				inWhole := slices.Concat(c.path, []string{step}, read[len(itemPath):])
				found[fieldpath.Key(inWhole)] = shrunkFixture{obj: small, path: read}
			}
		}
	}
	return found
}

// A collection is a list or a map in a fixture. An item is known by its place in steps.
type collection struct {
	path  []string
	value any
	// steps has the indexes of a list, or the keys of a map in the order of a loop over it.
	steps []string
	// kept has the items that are in every shrunk copy, in ascending order.
	kept []int
}

// longCollections returns those of which more than maxWhole items were read, unless they
// lie within another such.
func longCollections(obj map[string]any, reads [][]string) []*collection {
	itemsRead := map[string]int{}
	for _, path := range reads {
		itemsRead[fieldpath.Key(path[:len(path)-1])]++
	}
	var long []*collection
	for _, path := range reads {
		holdsPath := func(c *collection) bool { return fieldpath.StartsWith(path, c.path) }
		if itemsRead[fieldpath.Key(path)] > maxWhole && !slices.ContainsFunc(long, holdsPath) {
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
