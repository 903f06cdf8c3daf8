package rulefile

import (
	"fmt"

	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

var booleanStatusRule = rule.Rule[*Document]{
	ID: "boolean-status",
	// It is no error, because an API may break with the convention.
	Severity: finding.Warning,
	Check:    checkBooleanStatus,
	Doc: "A rule compares `conditions.TYPE.status` with `true` or `false`. A condition's status is the string " +
		"`'True'` or `'False'`, so the two are never equal.",
}

func checkBooleanStatus(d *Document) []rule.Problem {
	var problems []rule.Problem
	for _, c := range d.statusComparisons() {
		value, isBoolean := c.literal.AsLiteral().Value().(bool)
		if !isBoolean {
			continue
		}
		meant := "'False'"
		if value {
			meant = "'True'"
		}
		problems = append(problems, rule.Problem{
			At:      d.placeOf(c.scope, c.literal),
			Message: d.about(fmt.Sprintf("%s is a string, so it never equals %t", c.text(c.status), value)),
			Fix:     fmt.Sprintf("write the string %s in place of %t", meant, value),
		})
	}
	return problems
}
