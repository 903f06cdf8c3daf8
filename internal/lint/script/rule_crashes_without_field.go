package script

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/internal/kube/fieldpath"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/kube/kinds"
	"github.com/hookhealth/hookhealth/internal/kube/redact"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/lua"
)

const crashesWithoutField = "crashes-without-field"

var crashesWithoutFieldRule = rule.Rule[*program]{
	ID:       crashesWithoutField,
	Severity: finding.Warning,
	If:       isWritten,
	Check:    checkCrashesWithoutField,
	Doc:      "A script fails on an object that lacks a field which its CRD neither requires nor gives a default.",
}

func checkCrashesWithoutField(p *program) []rule.Problem {
	x := p.explored()
	crashes := slices.DeleteFunc(slices.Clone(x.crashes), func(c crash) bool {
		// The rule crashes-when-new has these.
		isOnItsLine := func(known *lua.Error) bool { return known != nil && known.Line == c.failure.Line }
		// Kubernetes fills in much of a spec, and its Go types do not show what.
		mayHaveDefault := c.path[0] == "spec" && kinds.IsBuiltin(p.GroupKind)
		return isOnItsLine(p.crash) || isOnItsLine(p.crashOnEmpty) || mayHaveDefault
	})
	byLine := map[int][]crash{}
	for _, c := range crashes {
		byLine[c.failure.Line] = append(byLine[c.failure.Line], c)
	}
	var problems []rule.Problem
	for _, line := range slices.Sorted(maps.Keys(byLine)) {
		problems = append(problems, p.describeCrashes(byLine[line]))
	}
	if x.isSpent() || x.isCut {
		problems = append(problems, x.unfinished(crashesWithoutField, "crashes on a missing field"))
	}
	return problems
}

// mayBeRequired reports whether every real object may have the missing field. Users leave
// out metadata and operators leave out status, but a spec has required fields.
func (p *program) mayBeRequired(c crash) bool {
	return c.path[0] != "status" && c.path[0] != "metadata" && p.schema.At(c.path[:len(c.path)-1]...).IsOpen()
}

// describeCrashes takes those of one line, and names the fields that are sure to be optional if it has any.
func (p *program) describeCrashes(crashes []crash) rule.Problem {
	severity := finding.Note
	if sure := slices.DeleteFunc(slices.Clone(crashes), p.mayBeRequired); len(sure) > 0 {
		crashes, severity = sure, finding.Warning
	}
	var fields []string
	for _, c := range crashes {
		fields = append(fields, c.field())
	}
	first := crashes[0]
	fix := fmt.Sprintf("test %s for nil first, or give it a default with or", strings.Join(fields, " and "))
	if first.path[0] != "metadata" && !p.hasSchema {
		fix += "; if the API requires it, lint the kind's CRD too"
	}
	return rule.Problem{
		At:       p.atLine(first.failure.Line),
		Severity: severity,
		Message: redact.Text(p.sayf("this fails without %s (%s), so an object reads Unknown if it is like %s",
			strings.Join(fields, " or "), first.failure.Summary, first.example())),
		Fix: fix,
	}
}

// field spells the missing field. A missing item is always the first, which Lua counts as 1.
func (c crash) field() string {
	path := slices.Clone(c.path)
	if last := len(path) - 1; path[last] == fieldpath.Item {
		path[last] = "[1]"
	}
	return fieldpath.Spell(path)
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
