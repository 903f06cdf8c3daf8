// Package fieldpath reads and changes one field of an unstructured object.
//
// A path is a list of steps, each a map's key or a list's index in decimal. No function
// changes the object that it is given: each copies only what lies on the path.
package fieldpath

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// The steps that stand for many, in a path that is about no one object.
const (
	// Item is any item of a list, or any value of a map.
	Item = "[]"
	// LoopItem is what a loop in CEL gets, which for a map is a key.
	LoopItem = "[loop]"
)

// StartsWith reports whether a path leads to the value at another, or into it.
func StartsWith(path, start []string) bool {
	return len(path) >= len(start) && slices.Equal(path[:len(start)], start)
}

// At returns the value at a path, or nil.
func At(tree any, path []string) any {
	for _, step := range path {
		items, isList := tree.([]any)
		fields, _ := tree.(map[string]any)
		tree = fields[step]
		if i, err := strconv.Atoi(step); isList && err == nil && i < len(items) {
			tree = items[i]
		}
	}
	return tree
}

// With returns an object with a value at a path. It makes the maps on the way, and an
// index just past a list's end adds an item.
func With(obj map[string]any, path []string, value any) map[string]any {
	changed, _ := with(obj, path, value).(map[string]any)
	return changed
}

func with(tree any, path []string, value any) any {
	if len(path) == 0 {
		return value
	}
	child := with(At(tree, path[:1]), path[1:], value)
	if items, isList := tree.([]any); isList {
		i, _ := strconv.Atoi(path[0])
		return slices.Replace(slices.Clone(items), i, min(i+1, len(items)), child)
	}
	fields, _ := tree.(map[string]any)
	changed := make(map[string]any, len(fields)+1)
	maps.Copy(changed, fields)
	changed[path[0]] = child
	return changed
}

// Without returns an object less the value at a path, which must be there.
func Without(obj map[string]any, path []string) map[string]any {
	above, last := path[:len(path)-1], path[len(path)-1]
	if items, isList := At(obj, above).([]any); isList {
		i, _ := strconv.Atoi(last)
		return With(obj, above, slices.Delete(slices.Clone(items), i, i+1))
	}
	fields, _ := At(obj, above).(map[string]any)
	fields = maps.Clone(fields)
	delete(fields, last)
	return With(obj, above, fields)
}

// IsIndex reports whether step i of a path goes into a list.
func IsIndex(obj map[string]any, path []string, i int) bool {
	_, isList := At(obj, path[:i]).([]any)
	return isList
}

// Describe writes a path as a user would, such as status.conditions[0].type.
func Describe(obj map[string]any, path []string) string {
	steps := slices.Clone(path)
	for i, step := range path {
		if IsIndex(obj, path, i) {
			steps[i] = "[" + step + "]"
		}
	}
	return Spell(steps)
}

var (
	plainKey  = regexp.MustCompile(`^[A-Za-z_]\w*$`)
	subscript = regexp.MustCompile(`^\[\d*\]$`)
)

// IsPlainKey reports whether a key can be written after a dot, in Lua, CEL and jq alike.
func IsPlainKey(key string) bool { return plainKey.MatchString(key) }

// Spell is [Describe] for a path whose indexes are in brackets already.
func Spell(path []string) string {
	var text strings.Builder
	for _, step := range path {
		switch {
		case subscript.MatchString(step):
			text.WriteString(step)
		case IsPlainKey(step):
			text.WriteString("." + step)
		default:
			fmt.Fprintf(&text, "[%q]", step)
		}
	}
	return strings.TrimPrefix(text.String(), ".")
}

// Key returns a path in a form that can be the key of a map.
func Key(path []string) string { return strings.Join(path, "\x00") }
