package testcases

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/kube/fieldpath"
	"github.com/hookhealth/hookhealth/lua"
)

// A Reordering is another order of a fixture's conditions, or of the keys of one of
// its maps, in which a script gives another result. It fails nothing.
type Reordering struct {
	Check health.GroupKind `json:"check"`
	Input string           `json:"input"`
	// Field is the list or the map, such as status.conditions. Change says in words
	// how it was reordered.
	Field  string `json:"field"`
	Change string `json:"change"`
	// Before and After are the two results, and Script is the line that gave the second.
	Before health.Result `json:"before"`
	After  health.Result `json:"after"`
	Script Position      `json:"script"`
}

// An order is a way to arrange some items, as their indexes.
type order struct {
	indexes []int
	words   string
}

// maxMoved is how many items of one list or map are each tried in front.
const maxMoved = 16

// otherOrders returns the reverse order, and those with one item moved to the front.
// So any two items change places, and each gets to win where the first one does.
func otherOrders(names []string) []order {
	var same []int
	for i := range names {
		same = append(same, i)
	}
	var orders []order
	for i := 1; i < min(len(names), maxMoved); i++ {
		orders = append(orders, order{slices.Concat([]int{i}, same[:i], same[i+1:]), "with " + names[i] + " first"})
	}
	if len(names) > 2 {
		slices.Reverse(same)
		orders = append(orders, order{same, "in reverse order"})
	}
	return orders
}

func arranged[T any](items []T, o order) []T {
	var result []T
	for _, i := range o.indexes {
		result = append(result, items[i])
	}
	return result
}

// reorder runs a case's script on other orders of each map and each list of conditions
// that it read, and returns the first order of each that changes the result.
func (o *outcome) reorder(obj map[string]any, reads [][]string, small shrunkFixtures) []Reordering {
	wasRead := map[string]bool{}
	for _, path := range reads {
		wasRead[fieldpath.Describe(obj, path)] = true
	}

	var found []Reordering
	for _, path := range reads {
		var change Reordering
		switch value := fieldpath.At(obj, path).(type) {
		case []any:
			if strings.HasSuffix(strings.ToLower(path[len(path)-1]), "conditions") {
				change = small.tryFirst(obj, path, func(obj map[string]any, path []string) Reordering {
					return o.reorderConditions(obj, path, value)
				})
			}
		case map[string]any:
			// A loop over a map reads every key that is not null.
			keys := slices.DeleteFunc(slices.Sorted(maps.Keys(value)), func(key string) bool { return value[key] == nil })
			isUnread := func(key string) bool { return !wasRead[fieldpath.Describe(obj, append(slices.Clip(path), key))] }
			if len(keys) > 1 && !slices.ContainsFunc(keys, isUnread) {
				change = small.tryFirst(obj, path, func(obj map[string]any, path []string) Reordering {
					return o.reorderKeys(obj, path, value, keys)
				})
			}
		}
		if change.Change != "" {
			change.Check, change.Input = o.Check, o.Input
			change.Field = fieldpath.Describe(obj, path)
			found = append(found, change)
		}
	}
	return found
}

// tryFirst searches a fixture for a reordering, unless the field's shrunk copy has none.
func (small shrunkFixtures) tryFirst(obj map[string]any, path []string, search func(map[string]any, []string) Reordering) Reordering {
	m, ok := small[fieldpath.Key(path)]
	if ok && search(m.obj, m.path).Change == "" {
		return Reordering{}
	}
	return search(obj, path)
}

// reorderConditions looks only at the status. A message that lists the conditions
// follows their order, and is no less right for that.
func (o *outcome) reorderConditions(obj map[string]any, path []string, list []any) Reordering {
	var names []string
	for i, item := range list {
		condition, _ := item.(map[string]any)
		name, _ := condition["type"].(string)
		names = append(names, cmp.Or(name, fmt.Sprintf("item %d", i)))
	}
	for _, other := range otherOrders(names) {
		after := o.traceWith(obj, path, arranged(list, other))
		if after.Result.Status != o.Got.Status {
			return Reordering{Change: other.words, Before: o.Got, After: after.Result, Script: o.endOf(after)}
		}
	}
	return Reordering{}
}

// reorderKeys looks at the message too, since that would change while the object does not.
func (o *outcome) reorderKeys(obj map[string]any, path []string, fields map[string]any, keys []string) Reordering {
	inOrder := func(keys []string) lua.Trace {
		return o.traceWith(obj, path, lua.OrderedMap{Fields: fields, Keys: keys})
	}
	before := inOrder(keys).Result
	for _, other := range otherOrders(keys) {
		after := inOrder(arranged(keys, other))
		// A result that holds the time changes in any order.
		if after.Result != before && inOrder(keys).Result == before {
			return Reordering{Change: other.words, Before: before, After: after.Result, Script: o.endOf(after)}
		}
	}
	return Reordering{}
}

// traceWith runs the script on an object with another value at a path.
func (o *outcome) traceWith(obj map[string]any, path []string, value any) lua.Trace {
	return o.script.Trace(fieldpath.With(obj, path, value))
}

func (o *outcome) endOf(trace lua.Trace) Position {
	return position(o.script.Pos(cmp.Or(failureOf(trace.Err).Line, trace.LastLine)))
}

// distinctReorderings keeps the first for each field and line of a script.
func distinctReorderings(outcomes []outcome) []Reordering {
	var all []Reordering
	seen := map[Reordering]bool{}
	for _, o := range outcomes {
		for _, r := range o.reorderings {
			place := Reordering{Check: r.Check, Script: r.Script, Field: r.Field}
			if !seen[place] {
				all = append(all, r)
			}
			seen[place] = true
		}
	}
	return all
}
