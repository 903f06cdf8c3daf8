// Package ignore says which fields of an object Argo CD leaves out when it
// compares the object with Git. Make [Rules] from the ignoreDifferences of
// argocd-cm, and ask them about each object.
//
// It does not list the /status that resource.compareoptions has Argo CD ignore,
// which would be the same for every object. [Scope] adds an Application's own ignoreDifferences.
package ignore

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gobwas/glob"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// Rules are the ignoreDifferences of one argocd-cm. They are safe for concurrent use.
type Rules struct {
	entries  []*entry // in the order of their keys
	managers map[health.GroupKind][]string
	version  argocd.Version
}

// An entry is the pointers and expressions under one key.
type entry struct {
	key         health.GroupKind
	group, kind matcher
	pointers    []string
	queries     []*Query
}

// A matcher is a compiled glob, whose type differs between versions of that library.
type matcher interface{ Match(text string) bool }

// A Result is what Argo CD ignores in one object. Each field is a JSON pointer into
// the object as it was given, and none lies inside another.
type Result struct {
	// Fields are always ignored.
	Fields []string
	// Owned holds the fields of each of managedFieldsManagers that owns any. Argo CD
	// ignores one only while Git has it too, with another value.
	Owned map[string][]string
	// Problems are sentences for the user, such as that an expression failed.
	Problems []string
}

// New compiles the rules. An error means that a jq expression does not compile,
// and Argo CD then compares no object of any kind.
func New(customizations argocd.Customizations, version argocd.Version) (*Rules, error) {
	r := &Rules{managers: map[health.GroupKind][]string{}, version: version}
	for _, key := range slices.Sorted(maps.Keys(customizations)) {
		lists := customizations[key].IgnoreDifferences
		r.managers[key] = lists.ManagedFieldsManagers

		e := &entry{key: key, pointers: lists.JSONPointers}
		for _, expression := range lists.JQPathExpressions {
			query, err := Compile(expression)
			if err != nil {
				const format = "the jq expression %q in the ignoreDifferences of %s does not compile, " +
					"so Argo CD can compare no object: %w"
				return nil, fmt.Errorf(format, expression, key, err)
			}
			e.queries = append(e.queries, query)
		}
		e.group, e.kind = globsOf(key)
		removesFields := len(e.pointers) > 0 || len(e.queries) > 0
		if removesFields && e.group != nil && e.kind != nil {
			r.entries = append(r.entries, e)
		}
	}
	return r, nil
}

// globsOf returns the two halves of a key, or nil for one that matches nothing. Unlike
// the key of a health script, each half is matched alone, so "*" covers only core kinds.
func globsOf(key health.GroupKind) (group, kind matcher) {
	halves := strings.Split(string(key), "/")
	if len(halves) == 1 {
		halves = []string{"", halves[0]}
	}
	if len(halves) != 2 {
		return nil, nil
	}
	group, groupErr := glob.Compile(halves[0])
	kind, kindErr := glob.Compile(halves[1])
	if groupErr != nil || kindErr != nil {
		return nil, nil
	}
	return group, kind
}

// Find returns what the rules ignore in an object, which it does not change. Nil
// rules ignore nothing.
func (r *Rules) Find(obj map[string]any) Result {
	if r == nil {
		return Result{}
	}
	var result Result
	result.Fields, result.Problems = removedFields(obj, r.annotated(obj), r.entriesFor(obj))
	owned, problems := ownedFields(obj, r.managersFor(obj))
	result.Owned = owned
	result.Problems = append(result.Problems, problems...)
	return result
}

// Covers reports whether any rule applies to an object, even if it finds no field.
func (r *Rules) Covers(obj map[string]any) bool {
	return len(r.entriesFor(obj)) > 0 || len(r.managersFor(obj)) > 0 || r.annotated(obj) != ""
}

// managersFor looks up two keys as they are spelt. For managers Argo CD tries no other
// wildcard, and not a core kind without its slash.
func (r *Rules) managersFor(obj map[string]any) []string {
	group, kind := health.GroupKindOf(obj).Split()
	return slices.Concat(r.managers[health.GroupKind(group+"/"+kind)], r.managers["*/*"])
}

func (r *Rules) entriesFor(obj map[string]any) []*entry {
	group, kind := health.GroupKindOf(obj).Split()
	var matches []*entry
	for _, e := range r.entries {
		if e.group.Match(group) && e.kind.Match(kind) {
			matches = append(matches, e)
		}
	}
	return matches
}

const annotation = "argocd.argoproj.io/ignore-differences"

// annotated returns the object's own list of pointers, as text.
func (r *Rules) annotated(obj map[string]any) string {
	if !r.version.Has(argocd.IgnoreAnnotations) {
		return ""
	}
	text, _, _ := unstructured.NestedString(obj, "metadata", "annotations", annotation)
	return text
}

// annotatedPointers reads that text. Argo CD passes over one that it cannot use.
func annotatedPointers(text string) (pointers, problems []string) {
	if text == "" {
		return nil, nil
	}
	var lists struct {
		JSONPointers []string `json:"jsonPointers"`
	}
	err := yamlfile.Unmarshal(text, &lists)
	if err != nil || len(lists.JSONPointers) == 0 {
		return nil, []string{"the annotation " + annotation + " ignores nothing: it needs a list under jsonPointers"}
	}
	return lists.JSONPointers, nil
}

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
