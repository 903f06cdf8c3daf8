package script

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/internal/fieldpath"
	"github.com/hookhealth/hookhealth/internal/finding"
	"github.com/hookhealth/hookhealth/internal/kinds"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/redact"
	"github.com/hookhealth/hookhealth/lua"
)

const crashesWithoutField = "crashes-without-field"

func init() {
	writtenRules.Add(rule.Rule[*program]{
		ID:       crashesWithoutField,
		Severity: finding.Warning,
		Order:    62,
		Check:    checkCrashesWithoutField,
		Doc: "A script fails on an object that lacks a field which its CRD does not require. Without the CRD, it is a " +
			"note for a field outside `status` and `metadata`.",
	})
}

func checkCrashesWithoutField(p *program) []rule.Problem {
	x := p.explored()
	// The rule crashes-when-new has these.
	crashes := slices.DeleteFunc(slices.Clone(x.crashes), func(c crash) bool {
		return slices.ContainsFunc([]*lua.Error{p.crash, p.crashOnEmpty}, func(known *lua.Error) bool {
			return known != nil && known.Line == c.failure.Line
		})
	})
	// A line is reported once, with the graver of its fields first.
	slices.SortStableFunc(crashes, func(a, b crash) int {
		return cmp.Or(cmp.Compare(a.failure.Line, b.failure.Line), cmp.Compare(p.doubtAbout(a), p.doubtAbout(b)))
	})
	var problems []rule.Problem
	for len(crashes) > 0 {
		count := 1
		for count < len(crashes) && crashes[count].failure.Line == crashes[0].failure.Line {
			count++
		}
		problems = append(problems, p.describeCrash(crashes[0], crashes[1:count]))
		crashes = crashes[count:]
	}
	if x.isSpent() || x.isCut {
		problems = append(problems, x.unfinished(crashesWithoutField, "crashes on a missing field"))
	}
	return problems
}

// doubtAbout is 1 if the missing field may be one that every real object has, and otherwise 0.
// Users leave out metadata and operators leave out status, but a spec has required fields.
func (p *program) doubtAbout(c crash) int {
	if c.path[0] == "status" || c.path[0] == "metadata" || !p.schema.At(c.path[:len(c.path)-1]...).IsOpen() {
		return 0
	}
	return 1
}

func (p *program) describeCrash(c crash, others []crash) rule.Problem {
	fields := []string{c.field}
	for _, other := range others {
		fields = append(fields, other.field)
	}
	problem := rule.Problem{
		At: p.atLine(c.failure.Line),
		Message: redact.Text(p.sayf("this fails without %s (%s), so an object reads Unknown if it is like %s",
			strings.Join(fields, " or "), c.failure.Summary, c.example())),
		Fix: fmt.Sprintf("test %s for nil first, or give it a default with or", strings.Join(fields, " and ")),
	}
	if c.path[0] != "metadata" && !p.hasCRD && !kinds.IsBuiltin(p.GroupKind) {
		problem.Fix += "; if the API requires it, lint the kind's CRD too"
	}
	if p.doubtAbout(c) > 0 {
		problem.Severity = finding.Note
	}
	return problem
}

// example returns as much of a run's object as the script read, in JSON.
func (r run) example() string {
	shown := map[string]any{}
	for _, path := range r.reads {
		value := fieldpath.At(r.object, path)
		switch value.(type) {
		case map[string]any:
			value = map[string]any{}
		case []any:
			value = []any{}
		}
		shown = fieldpath.With(shown, path, value)
	}
	encoded, _ := json.Marshal(shown) // It holds only what JSON can.
	return string(encoded)
}
