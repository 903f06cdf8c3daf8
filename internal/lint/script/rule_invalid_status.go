package script

import (
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/suggest"
)

var invalidStatusRule = rule.Rule[*program]{
	ID:       "invalid-status",
	Severity: finding.Error,
	Check:    checkInvalidStatus,
	Doc:      "A script returns a status that Argo CD does not know, or something other than a table.",
}

func checkInvalidStatus(p *program) []rule.Problem {
	var problems []rule.Problem
	for _, f := range p.flaws {
		problem := rule.Problem{
			At:       p.atLine(f.line),
			Severity: p.severityOfValue(f),
			Fix:      suggest.From(f.status, health.Statuses()),
		}
		switch f.kind {
		case unknownStatus:
			problem.Message = p.sayf("%q is not a status, so the object reads Unknown", f.status)
		case statusNotString:
			problem.Message = p.sayf("the status is not a string, %s", p.wrongTypeConsequence())
		case returnsNoTable:
			problem.Message = p.sayf("this returns no table, so the script fails and the object reads Unknown")
			problem.Fix = giveAStatus
		default:
			continue
		}
		problems = append(problems, problem)
	}

	// A status that the script computes shows only when it runs.
	r, isUnexplained := p.unexplainedResult()
	if isUnexplained && r.result.Status != "" && !r.hasValidStatus() {
		problems = append(problems, rule.Problem{
			At:       p.atLine(r.lastLine),
			Severity: finding.Warning,
			Message:  p.sayf("%s gets a missing or invalid status, and reads Unknown", p.aNewObject()),
			Fix:      giveAStatus,
		})
	}
	return problems
}
