package fieldpath

import (
	"maps"
	"reflect"
	"slices"
	"strconv"
)

// Differences returns the path of each smallest part in which two values differ, in order.
// A null is the same as an absent field, and two lists of different lengths differ as a whole.
func Differences(a, b any) [][]string { return differences(nil, a, b) }

func differences(at []string, a, b any) (paths [][]string) {
	at = slices.Clip(at)
	fieldsOfA, isMapA := a.(map[string]any)
	fieldsOfB, isMapB := b.(map[string]any)
	itemsOfA, isListA := a.([]any)
	itemsOfB, isListB := b.([]any)
	switch {
	case isMapA && isMapB, isMapA && b == nil && len(fieldsOfA) > 0, isMapB && a == nil && len(fieldsOfB) > 0:
		keys := slices.AppendSeq(slices.Collect(maps.Keys(fieldsOfA)), maps.Keys(fieldsOfB))
		slices.Sort(keys)
		for _, key := range slices.Compact(keys) {
			paths = append(paths, differences(append(at, key), fieldsOfA[key], fieldsOfB[key])...)
		}
	case isListA && isListB && len(itemsOfA) == len(itemsOfB):
		for i := range itemsOfA {
			paths = append(paths, differences(append(at, strconv.Itoa(i)), itemsOfA[i], itemsOfB[i])...)
		}
	case !reflect.DeepEqual(a, b):
		paths = append(paths, at)
	}
	return paths
}

// Outside returns those of some paths that lead to none of the values at some others, nor into one.
func Outside(paths, others [][]string) [][]string {
	return slices.DeleteFunc(slices.Clone(paths), func(path []string) bool {
		return slices.ContainsFunc(others, func(other []string) bool { return StartsWith(path, other) })
	})
}
