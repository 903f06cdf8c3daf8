package rulefile

import (
	"fmt"
	"strings"

	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

var statusCaseRule = rule.Rule[*Document]{
	ID: "status-case",
	// Only the operator knows how it spells a status.
	Severity: finding.Note,
	Check:    checkStatusCase,
	Doc: "A rule compares `conditions.TYPE.status` with a string such as `'true'`. By convention a status is " +
		"`'True'`, `'False'` or `'Unknown'`, and the case matters.",
}

func checkStatusCase(d *Document) []rule.Problem {
	var problems []rule.Problem
	for _, c := range d.statusComparisons() {
		written := stringLiteral(c.literal)
		for _, usual := range []string{"True", "False", "Unknown"} {
			if written == usual || !strings.EqualFold(written, usual) {
				continue
			}
			problems = append(problems, rule.Problem{
				At:      d.placeOf(c.scope, c.literal),
				Message: d.about(fmt.Sprintf("%s is spelt '%s' by convention, which does not equal '%s'", c.text(c.status), usual, written)),
				Fix:     fmt.Sprintf("write '%s' in place of '%s', unless the operator spells it so", usual, written),
			})
		}
	}
	return problems
}
