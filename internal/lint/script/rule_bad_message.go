package script

import (
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

var badMessageRule = rule.Rule[*program]{
	ID:       "bad-message",
	Severity: finding.Error,
	Check:    checkBadMessage,
	Doc: "A script's message, or from 3.6 its `deletionMessage`, is a number, a boolean or a table. From " +
		"2.12 that erases the status too.",
}

func checkBadMessage(p *program) []rule.Problem {
	var problems []rule.Problem
	for _, f := range p.flaws {
		var field string
		switch f.kind {
		case messageNotString:
			field = "message"
		case deletionMessageNotString:
			field = "deletionMessage"
		default:
			continue
		}
		problems = append(problems, rule.Problem{
			At:       p.atLine(f.line),
			Severity: p.severityOfValue(f),
			Message:  p.sayf("the %s is not a string, %s", field, p.wrongTypeConsequence()),
			Fix:      "pass a number or a boolean through tostring; of a table, use one of its strings",
		})
	}
	return problems
}
