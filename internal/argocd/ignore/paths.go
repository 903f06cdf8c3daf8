package ignore

import (
	"slices"

	"github.com/itchyny/gojq"

	"github.com/hookhealth/hookhealth/internal/kube/fieldpath"
)

// These mark a place in a path while an expression is read. No key of an object is spelt so.
const (
	filtered = "\x00select"
	unread   = "\x00unread"
)

// QueryPaths returns the paths that a jq expression selects in any object, each as far as the text
// shows it. An item of a list is [fieldpath.Item], and a path to all the items is that of the list.
func QueryPaths(expression string) [][]string {
	query, err := gojq.Parse(expression)
	if err != nil {
		return nil
	}
	var paths [][]string
	for _, path := range pathsOf(query) {
		for len(path) > 0 && path[len(path)-1] == fieldpath.Item {
			path = path[:len(path)-1]
		}
		if end := slices.Index(path, unread); end >= 0 {
			path = path[:end]
		}
		if path = slices.DeleteFunc(path, func(step string) bool { return step == filtered }); len(path) > 0 {
			paths = append(paths, path)
		}
	}
	return paths
}

func pathsOf(q *gojq.Query) [][]string {
	switch {
	case q.Term != nil:
		return pathsOfTerm(q.Term)
	case q.Op == gojq.OpComma:
		return slices.Concat(pathsOf(q.Left), pathsOf(q.Right))
	case q.Op == gojq.OpPipe && q.Patterns == nil:
		return join(pathsOf(q.Left), pathsOf(q.Right))
	}
	return [][]string{{unread}}
}

func pathsOfTerm(term *gojq.Term) [][]string {
	paths := [][]string{{unread}}
	switch {
	case term.Type == gojq.TermTypeIdentity:
		paths = [][]string{nil}
	case term.Type == gojq.TermTypeIndex:
		paths = [][]string{stepsOf(term.Index)}
	case term.Type == gojq.TermTypeQuery:
		paths = pathsOf(term.Query)
	case term.Type == gojq.TermTypeFunc && term.Func.Name == "select":
		paths = [][]string{{filtered}}
	}
	for _, suffix := range term.SuffixList {
		if suffix.Iter {
			paths = join(paths, [][]string{{fieldpath.Item}})
		} else if suffix.Index != nil {
			paths = join(paths, [][]string{stepsOf(suffix.Index)})
		}
	}
	return paths
}

func stepsOf(index *gojq.Index) []string {
	text := index.Str
	var literal gojq.Term
	if index.Start != nil && index.Start.Term != nil && !index.IsSlice {
		literal = *index.Start.Term
		text = literal.Str
	}
	switch {
	case index.Name != "":
		return []string{index.Name}
	case text != nil && text.Queries == nil:
		return []string{text.Str}
	case literal.Number != "":
		return []string{literal.Number}
	case literal.Unary != nil:
		return []string{fieldpath.Item, filtered}
	}
	return []string{unread}
}

// maxPaths bounds an expression in which each pipe multiplies the paths.
const maxPaths = 100

func join(starts, ends [][]string) (paths [][]string) {
	for _, start := range starts {
		for _, end := range ends[:min(len(ends), maxPaths-len(paths))] {
			paths = append(paths, slices.Concat(start, end))
		}
	}
	return paths
}
