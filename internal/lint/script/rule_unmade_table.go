package script

import (
	"fmt"
	"strings"

	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/kube/kinds"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

var unmadeTableRule = rule.Rule[*code]{
	ID:       "unmade-table",
	Severity: finding.Error,
	Check:    checkUnmadeTable,
	Doc:      "A script or an action assigns a field of one of its variables before that holds a table.",
}

func checkUnmadeTable(c *code) []rule.Problem {
	var problems []rule.Problem
	for _, u := range c.unmade {
		problem := rule.Problem{
			At:      c.atLine(u.Line),
			Message: c.sayf("%s is not yet a table, so %s", u.Name, c.failsHere()),
			Fix:     fmt.Sprintf("start the script with: %s = {}", u.Name),
		}
		if c.variables.declared[u.Name] {
			problem.Fix = fmt.Sprintf("declare it with: local %s = {}", u.Name)
		}
		if !u.OnEveryPath && !c.failsWhenNewAt(u.Line) {
			problem.Severity = finding.Note
			problem.Message = c.sayf("%s is not yet a table on some path, on which %s", u.Name, c.failsHere())
		}
		problems = append(problems, problem)
	}
	return problems
}

// failsWhenNewAt reports whether a health script stops at a line, for an object that
// has nothing but its metadata.
func (c *code) failsWhenNewAt(line int) bool {
	if c.isAction || kinds.StartsWithStatus(c.GroupKind) || len(specFields(c.chunk)) > 0 {
		return false
	}
	failure := runOn(c.Script, newObject(c.GroupKind, nil, nil)).failure
	return failure != nil && failure.Line == line && strings.Contains(failure.Summary, "(nil)")
}
