package testcases

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/scripts"
	"github.com/hookhealth/hookhealth/lua"
)

// A Crash is a way for a script to fail, or to give an invalid or empty status,
// when one field of a fixture is gone.
type Crash struct {
	Check health.GroupKind `json:"check"`
	// Input and Mutation are the fixture and the smallest change that show it.
	Input    string   `json:"input"`
	Mutation string   `json:"mutation"`
	Error    string   `json:"error"`
	Script   Position `json:"script"`
	// Realistic is set if a real object can lack the field: it is in status, in
	// spec, or among the labels, annotations or finalizers. No schema is read,
	// so a required field of spec counts too.
	Realistic bool `json:"realistic"`

	size int // how many values the mutation takes away
}

// mutate takes away each field that the script read; no other can matter. Argo
// CD drops nulls on the way to Lua, so each run stands for a null there too.
func mutate(script *scripts.Script, input string, obj map[string]any, unchanged lua.Trace) []Crash {
	var crashes []Crash
	for _, path := range unchanged.Reads {
		mutant, removed := without(obj, path)
		result, err := script.Eval(mutant.(map[string]any))
		problem := fault(result, err)
		if problem == "" || err == nil && result == unchanged.Result {
			continue
		}
		line := scripts.Line(err)
		if line == 0 {
			line = script.Trace(mutant.(map[string]any)).LastLine
		}
		crashes = append(crashes, Crash{
			Check: script.GroupKind, Input: input, Mutation: "remove " + describe(obj, path), Error: problem,
			Script: position(script.Pos(line)), Realistic: realistic(path), size: count(removed),
		})
	}
	return crashes
}

func fault(result health.Result, err error) string {
	switch {
	case err != nil:
		return scripts.Summary(err)
	case result.Status == "":
		return "the status is empty, which lets a sync hook succeed"
	case result.Status == health.Unknown && result.Message == lua.InvalidStatus:
		return "the status is missing or invalid, which Argo CD shows as Unknown"
	}
	return ""
}

// without returns a tree less the value at path, and that value. It copies only
// what lies on the path.
func without(tree any, path []string) (rest, removed any) {
	if fields, ok := tree.(map[string]any); ok {
		fields = maps.Clone(fields)
		if removed = fields[path[0]]; len(path) == 1 {
			delete(fields, path[0])
		} else {
			fields[path[0]], removed = without(removed, path[1:])
		}
		return fields, removed
	}
	items := slices.Clone(tree.([]any))
	i, _ := strconv.Atoi(path[0])
	if removed = items[i]; len(path) == 1 {
		return slices.Delete(items, i, i+1), removed
	}
	items[i], removed = without(removed, path[1:])
	return items, removed
}

func count(value any) int {
	n := 1
	switch v := value.(type) {
	case map[string]any:
		for _, field := range v {
			n += count(field)
		}
	case []any:
		for _, item := range v {
			n += count(item)
		}
	}
	return n
}

var plainKey = regexp.MustCompile(`^[A-Za-z_]\w*$`)

func describe(tree any, path []string) string {
	var text strings.Builder
	for _, key := range path {
		if items, ok := tree.([]any); ok {
			i, _ := strconv.Atoi(key)
			tree = items[i]
			fmt.Fprintf(&text, "[%d]", i)
			continue
		}
		if tree = tree.(map[string]any)[key]; plainKey.MatchString(key) {
			text.WriteString("." + key)
		} else {
			fmt.Fprintf(&text, "[%q]", key)
		}
	}
	return strings.TrimPrefix(text.String(), ".")
}

func realistic(path []string) bool {
	switch path[0] {
	case "status":
		return true
	case "spec":
		return len(path) > 1
	case "metadata":
		return len(path) > 1 && slices.Contains([]string{"labels", "annotations", "finalizers", "ownerReferences", "deletionTimestamp"}, path[1])
	}
	return false
}

// distinctCrashes keeps, for each error on each line, the best way to show it.
func distinctCrashes(outcomes []outcome) []Crash {
	crashes := []Crash{}
	for _, o := range outcomes {
		crashes = append(crashes, o.crashes...)
	}
	identity := func(a, b Crash) int {
		return cmp.Or(
			cmp.Compare(a.Check, b.Check), cmp.Compare(a.Script.File, b.Script.File),
			cmp.Compare(a.Script.Line, b.Script.Line), cmp.Compare(a.Error, b.Error),
		)
	}
	slices.SortStableFunc(crashes, func(a, b Crash) int {
		return cmp.Or(identity(a, b), realisticFirst(a, b), cmp.Compare(a.size, b.size))
	})
	crashes = slices.CompactFunc(crashes, func(a, b Crash) bool { return identity(a, b) == 0 })
	slices.SortStableFunc(crashes, realisticFirst)
	return crashes
}

func realisticFirst(a, b Crash) int {
	switch {
	case a.Realistic == b.Realistic:
		return 0
	case a.Realistic:
		return -1
	}
	return 1
}
