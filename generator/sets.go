package generator

import "slices"

// distinct returns each item once, in the order of their first appearance.
func distinct[T comparable](items []T) []T { return except(items, nil) }

// except returns the items of a that are not in b, each once.
func except[T comparable](a, b []T) []T {
	var items []T
	for _, item := range a {
		if !slices.Contains(b, item) && !slices.Contains(items, item) {
			items = append(items, item)
		}
	}
	return items
}

// common returns the items of a that are also in b, each once.
func common[T comparable](a, b []T) []T { return except(a, except(a, b)) }
