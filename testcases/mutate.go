package testcases

import (
	"cmp"
	"slices"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube/fieldpath"
	"github.com/hookhealth/hookhealth/lua"
)

// A Crash is a way for a script to fail, or to give an invalid or empty status or
// no health, when one field of a fixture is gone. An error that several fields can cause
// is one Crash for each.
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
	// cause is the path of the field, with no step that tells one item from another.
	cause []string
}

// mutate runs a case's script once for each field that it read, with that field gone. A
// field that it did not read cannot matter. Argo CD drops nulls on the way to Lua,
// so each run also stands for a null in that field.
func (o *outcome) mutate(obj map[string]any, reads [][]string, long []*collection, small shrunkFixtures) []Crash {
	var crashes []Crash
	smallest := map[symptom]int{}
	for _, path := range reads {
		cause := causeOf(obj, path, long)
		if m, ok := small[fieldpath.Key(path)]; ok {
			crash, crashed := o.crashWithout(m.obj, m.path, cause)
			size, isKnown := smallest[crash.symptom()]
			if !crashed || (isKnown && size <= crash.size) {
				continue
			}
		}
		crash, crashed := o.crashWithout(obj, path, cause)
		if !crashed {
			continue
		}
		crashes = append(crashes, crash)
		if size, isKnown := smallest[crash.symptom()]; !isKnown || crash.size < size {
			smallest[crash.symptom()] = crash.size
		}
	}
	return crashes
}

func causeOf(obj map[string]any, path []string, long []*collection) []string {
	cause := slices.Clone(path)
	for i := range path {
		isHere := func(c *collection) bool { return slices.Equal(c.path, path[:i]) }
		if fieldpath.IsIndex(obj, path, i) || slices.ContainsFunc(long, isHere) {
			cause[i] = ""
		}
	}
	return cause
}

// A symptom is what a crash has in common with those that differ only in their item or fixture.
type symptom struct {
	script  Position
	problem string
	cause   string
}

func (c Crash) symptom() symptom { return symptom{c.Script, c.Error, fieldpath.Key(c.cause)} }

// crashWithout runs a case's script on an object with one field gone, and reports whether it crashed.
func (o *outcome) crashWithout(obj map[string]any, path, cause []string) (Crash, bool) {
	script, unchanged := o.script, o.Answer()
	mutant := fieldpath.Without(obj, path)
	answer, err := script.Eval(mutant)
	problem := fault(answer, err)
	sameAsBefore := err == nil && answer.Status == unchanged.Status && answer.Message == unchanged.Message
	if problem == "" || sameAsBefore || (answer.Nil && mayReturnNil(obj, unchanged)) {
		return Crash{}, false
	}
	line := failureOf(err).Line
	if line == 0 {
		line = script.Trace(mutant).LastLine
	}
	return Crash{
		Check:     script.GroupKind,
		Input:     o.Input,
		Mutation:  "remove " + fieldpath.Describe(obj, path),
		Error:     problem,
		Script:    position(script.Pos(line)),
		Realistic: realistic(path),
		size:      countValues(fieldpath.At(obj, path)),
		cause:     cause,
	}, true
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

// mayReturnNil reports whether nil is a fair answer for a fixture with a field gone.
// Either Argo CD's Go check then answers, or the script had a deletionMessage to
// give, and may be there for nothing else.
func mayReturnNil(fixture map[string]any, unchanged health.Result) bool {
	return argocd.HasGoCheck(health.GroupKindOf(fixture)) || unchanged.DeletionMessage != ""
}

// fault says what is wrong with a script's answer, and is "" if nothing is.
func fault(answer health.Result, err error) string {
	switch {
	case err != nil:
		return failureOf(err).Summary
	case answer.Nil:
		return "the result is nil, so the object has no health, and a sync does not wait for it"
	case answer.Status == "":
		return "the status is empty, which lets a sync hook succeed"
	case answer.Status == health.Unknown && answer.Message == lua.InvalidStatus:
		return "the status is missing or invalid, which Argo CD shows as Unknown"
	}
	return ""
}

// optionalMetadata lists the fields of metadata that a real object may lack.
var optionalMetadata = []string{"labels", "annotations", "finalizers", "ownerReferences", "deletionTimestamp"}

// realistic reports whether a real object can lack the field at path.
func realistic(path []string) bool {
	switch path[0] {
	case "status":
		return true
	case "spec":
		return len(path) > 1
	case "metadata":
		return len(path) > 1 && slices.Contains(optionalMetadata, path[1])
	}
	return false
}

// distinctCrashes keeps one crash for each cause of each error on each line: the one that
// takes the least away. A field is no cause of its own if one inside it is.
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
	// In this order, the causes inside a field come just before it.
	slices.SortStableFunc(crashes, func(a, b Crash) int {
		return cmp.Or(identity(a, b), slices.Compare(b.cause, a.cause), cmp.Compare(a.size, b.size))
	})
	distinct := []Crash{}
	for i, c := range crashes {
		if i == 0 || identity(crashes[i-1], c) != 0 || !fieldpath.StartsWith(crashes[i-1].cause, c.cause) {
			distinct = append(distinct, c)
		}
	}
	slices.SortStableFunc(distinct, func(a, b Crash) int {
		return cmp.Or(realisticFirst(a, b), identity(a, b), cmp.Compare(a.size, b.size), slices.Compare(a.cause, b.cause))
	})
	return distinct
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
