package ignore

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

// A node is a value in an object. A removed node is marked and stays in its place,
// so that the items after it keep the indexes that the user knows.
type node struct {
	value   any // as it was given
	fields  map[string]*node
	items   []*node
	removed bool
}

func newNode(value any) *node {
	n := &node{value: value}
	switch v := value.(type) {
	case map[string]any:
		n.fields = make(map[string]*node, len(v))
		for key, field := range v {
			n.fields[key] = newNode(field)
		}
	case []any:
		n.items = make([]*node, len(v))
		for i, item := range v {
			n.items[i] = newNode(item)
		}
	}
	return n
}

// rest returns a copy of the value without what has been removed.
func (n *node) rest() any {
	switch {
	case n.removed:
		return nil
	case n.fields != nil:
		fields := make(map[string]any, len(n.fields))
		for key, field := range n.fields {
			if !field.removed {
				fields[key] = field.rest()
			}
		}
		return fields
	case n.items != nil:
		items := []any{}
		for _, item := range n.itemsLeft() {
			items = append(items, item.rest())
		}
		return items
	}
	return n.value
}

func (n *node) itemsLeft() []*node {
	return slices.DeleteFunc(slices.Clone(n.items), func(item *node) bool { return item.removed })
}

// item returns one of the items that are left, or nil. A negative index counts
// from the end, in Argo CD's pointers as in jq.
func (n *node) item(index int) *node {
	left := n.itemsLeft()
	if index < 0 {
		index += len(left)
	}
	if index < 0 || index >= len(left) {
		return nil
	}
	return left[index]
}

var (
	escaper   = strings.NewReplacer("~", "~0", "/", "~1")
	unescaper = strings.NewReplacer("~1", "/", "~0", "~")
)

// Steps returns the keys and indexes in a JSON pointer. Like Argo CD, it passes over
// whatever stands before the first slash.
func Steps(pointer string) []string {
	steps := strings.Split(pointer, "/")[1:]
	for i, step := range steps {
		steps[i] = unescaper.Replace(step)
	}
	return steps
}

// removePointer removes the value at a JSON pointer, if there is one.
func (n *node) removePointer(pointer string) {
	steps := Steps(pointer)
	if len(steps) == 0 {
		return
	}
	for _, step := range steps {
		index, err := strconv.Atoi(step)
		if err == nil && n.items != nil {
			n = n.item(index)
		} else {
			n = n.fields[step]
		}
		if n == nil {
			return
		}
	}
	n.removed = true
}

// removedPointers lists the outermost removed values of a node, which is at the
// given pointer. Keys come in sorted order, and items in their own.
func (n *node) removedPointers(at string) []string {
	if n.removed {
		return []string{at}
	}
	var pointers []string
	for _, key := range slices.Sorted(maps.Keys(n.fields)) {
		pointers = append(pointers, n.fields[key].removedPointers(at+"/"+escaper.Replace(key))...)
	}
	for i, item := range n.items {
		pointers = append(pointers, item.removedPointers(at+"/"+strconv.Itoa(i))...)
	}
	return pointers
}

// Pointer is the reverse of [Steps].
func Pointer(path []string) (pointer string) {
	for _, step := range path {
		pointer += "/" + Step(step)
	}
	return pointer
}

// Step returns a key as a JSON pointer spells it.
func Step(key string) string { return escaper.Replace(key) }
