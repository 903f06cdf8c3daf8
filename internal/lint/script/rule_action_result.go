package script

import (
	"slices"

	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/flow"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

var actionResultRule = rule.Rule[*code]{
	ID:       "action-result",
	Severity: finding.Error,
	If:       isAction,
	Check:    checkActionResult,
	Doc:      "A `discovery.lua` or an `action.lua` returns no table, which Argo CD takes for a failure.",
}

func checkActionResult(c *code) []rule.Problem {
	// An action may be there only so that discovery.lua can list it as disabled.
	if len(c.chunk) == 0 {
		return nil
	}
	mayBeTable := func(v flow.Value) bool { return v.Kind == flow.Table || v.Kind == flow.Unknown }
	severity := finding.Error
	var lines []int
	for _, r := range flow.Returns(c.chunk) {
		switch {
		case r.InFunction:
		case slices.ContainsFunc(r.Value, mayBeTable):
			severity = finding.Note
		default:
			lines = append(lines, r.Line)
		}
	}

	fix := "end every path with: return obj"
	if c.isDiscovery() {
		fix = "end every path by returning the table of actions, or {} for none"
	}
	var problems []rule.Problem
	for _, line := range lines {
		problems = append(problems, rule.Problem{
			At:       c.atLine(line),
			Severity: severity,
			Message:  c.sayf("a path ends here and returns no table, so %s", c.failure()),
			Fix:      fix,
		})
	}
	return problems
}
