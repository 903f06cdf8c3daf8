package ignore

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// removedFields returns the fields that an object's annotation and then some
// entries take out of it.
func removedFields(obj map[string]any, annotated string, entries []*entry) (fields, problems []string) {
	first, problems := annotatedPointers(annotated)
	if len(first) == 0 && len(entries) == 0 {
		return nil, problems
	}
	plain, err := throughJSON(obj)
	if err != nil {
		return nil, append(problems, "the ignored fields cannot be listed: "+err.Error())
	}
	fields, failures := apply(plain, first, entries)
	problems = append(problems, failures...)
	if slices.Contains(fields, "") || slices.Contains(fields, "/kind") {
		problems = append(problems, "the object's kind is ignored, so Argo CD fails to compare it")
	}
	if dependsOnOrder(plain, first, entries, fields) {
		const format = "the ignoreDifferences of %s give other fields in another order, and Argo CD applies them in any order"
		problems = append(problems, fmt.Sprintf(format, keysOf(entries)))
	}
	if dependsOnStatus(plain, first, entries, fields) {
		const format = "a jq expression in the ignoreDifferences of %s reads status, " +
			"which Argo CD may have removed by then, unless ignoreResourceStatusField is none"
		problems = append(problems, fmt.Sprintf(format, keysOf(entries)))
	}
	return fields, problems
}

// throughJSON returns an object as Argo CD gives it to jq, with each number a float.
func throughJSON(obj map[string]any) (map[string]any, error) {
	data, err := json.Marshal(obj)
	if err != nil {
		return nil, err
	}
	var plain map[string]any
	err = json.Unmarshal(data, &plain)
	return plain, err
}

// apply removes the first pointers, and then each entry's pointers and expressions.
// Each sees only what those before it left.
func apply(obj map[string]any, first []string, entries []*entry) (fields, failures []string) {
	root := newNode(obj)
	for _, pointer := range first {
		root.removePointer(pointer)
	}
	for _, e := range entries {
		for _, pointer := range e.pointers {
			root.removePointer(pointer)
		}
		for _, query := range e.queries {
			if err := query.removeFrom(root); err != nil {
				const format = "the jq expression %q in the ignoreDifferences of %s %v"
				failures = append(failures, fmt.Sprintf(format, query.text, e.key, err))
			}
		}
	}
	return root.removedPointers(""), failures
}

// dependsOnOrder tries the entries backwards, which swaps every pair of them.
func dependsOnOrder(obj map[string]any, first []string, entries []*entry, fields []string) bool {
	if len(entries) < 2 {
		return false
	}
	backwards := slices.Clone(entries)
	slices.Reverse(backwards)
	others, _ := apply(obj, first, backwards)
	return !slices.Equal(fields, others)
}

// dependsOnStatus tries the entries with the status gone, since resource.compareoptions
// adds that pointer to one of Argo CD's entries.
func dependsOnStatus(obj map[string]any, first []string, entries []*entry, fields []string) bool {
	hasQuery := slices.ContainsFunc(entries, func(e *entry) bool { return len(e.queries) > 0 })
	if !hasQuery || obj["status"] == nil {
		return false
	}
	others, _ := apply(obj, append([]string{"/status"}, first...), entries)
	return !slices.Equal(outsideStatus(fields), outsideStatus(others))
}

func outsideStatus(fields []string) []string {
	return slices.DeleteFunc(slices.Clone(fields), func(field string) bool { return strings.HasPrefix(field+"/", "/status/") })
}

func keysOf(entries []*entry) string {
	var keys []string
	for _, e := range entries {
		keys = append(keys, string(e.key))
	}
	return strings.Join(keys, " and ")
}
