package testcases

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// The paths in this file come from a trace of the same object, so each step exists.
// A step is a map's key, or a list's index in decimal.

// pathKey returns a path in a form that can be the key of a map.
func pathKey(path []string) string { return strings.Join(path, "\x00") }

// startsWith reports whether a path leads to the value at another, or into it.
func startsWith(path, start []string) bool {
	return len(path) >= len(start) && slices.Equal(path[:len(start)], start)
}

// without returns a tree less the value at path, and that value. It leaves the
// tree as it is, and copies only what lies on the path.
func without(tree any, path []string) (rest, removed any) {
	step, below := path[0], path[1:]
	if fields, ok := tree.(map[string]any); ok {
		fields = maps.Clone(fields)
		child := fields[step]
		if len(below) == 0 {
			delete(fields, step)
			return fields, child
		}
		fields[step], removed = without(child, below)
		return fields, removed
	}

	items := slices.Clone(tree.([]any))
	i, _ := strconv.Atoi(step)
	child := items[i]
	if len(below) == 0 {
		return slices.Delete(items, i, i+1), child
	}
	items[i], removed = without(child, below)
	return items, removed
}

// valueAt returns the value at path.
func valueAt(tree any, path []string) any {
	for _, step := range path {
		if items, ok := tree.([]any); ok {
			i, _ := strconv.Atoi(step)
			tree = items[i]
		} else {
			tree = tree.(map[string]any)[step]
		}
	}
	return tree
}

// replaced returns a tree with another value at path, and copies as without does.
func replaced(tree any, path []string, value any) any {
	if len(path) == 0 {
		return value
	}
	child := replaced(valueAt(tree, path[:1]), path[1:], value)
	if fields, ok := tree.(map[string]any); ok {
		fields = maps.Clone(fields)
		fields[path[0]] = child
		return fields
	}
	items := slices.Clone(tree.([]any))
	i, _ := strconv.Atoi(path[0])
	items[i] = child
	return items
}

// countValues counts a value and all those inside it.
func countValues(value any) int {
	n := 1
	switch v := value.(type) {
	case map[string]any:
		for _, field := range v {
			n += countValues(field)
		}
	case []any:
		for _, item := range v {
			n += countValues(item)
		}
	}
	return n
}

var plainKey = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// describePath writes a path as a user would, such as status.conditions[0].type.
func describePath(tree any, path []string) string {
	var text strings.Builder
	for _, step := range path {
		if items, ok := tree.([]any); ok {
			i, _ := strconv.Atoi(step)
			tree = items[i]
			fmt.Fprintf(&text, "[%d]", i)
			continue
		}
		tree = tree.(map[string]any)[step]
		if plainKey.MatchString(step) {
			text.WriteString("." + step)
		} else {
			fmt.Fprintf(&text, "[%q]", step)
		}
	}
	return strings.TrimPrefix(text.String(), ".")
}
