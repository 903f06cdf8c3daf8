package script

import (
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

var noStatusRule = rule.Rule[*program]{
	ID:       "no-status",
	Severity: finding.Warning,
	Check:    checkNoStatus,
	Doc: "Some path through a script returns nothing, or a table with no status. From 3.6, nil is fine for a kind that Argo CD " +
		"checks in Go.",
}

func checkNoStatus(p *program) []rule.Problem {
	outcome := "nothing that Argo CD can read, so the object reads Unknown"
	if p.Version.Has(argocd.LenientResults) {
		outcome = emptyResult
	}

	var problems []rule.Problem
	for _, f := range p.flaws {
		problem := rule.Problem{At: p.atLine(f.line), Fix: giveAStatus}
		switch f.kind {
		case statusUnset:
			problem.Message = p.sayf("a path gets here with no status set; "+
				"with a message that reads Unknown, and without one it is %s", outcome)
		case returnsNothing:
			if p.Version.Has(argocd.NilFallsThrough) {
				problem = p.leftWithoutHealth(f.line, "a path ends here and returns nil", f.isMeant)
				break
			}
			problem.Message = p.sayf("a path ends here and returns nothing, which gives %s", outcome)
		default:
			continue
		}
		if p.hasDeadPaths {
			problem.Severity = finding.Note
		}
		problems = append(problems, problem)
	}

	// A result that the script computes shows only when it runs.
	r, isUnexplained := p.unexplainedResult()
	switch {
	case !isUnexplained || r.result.Status != "":
	case !r.result.Nil:
		problems = append(problems, rule.Problem{
			At:      p.atLine(r.lastLine),
			Message: p.sayf("%s gets %s", p.aNewObject(), emptyResult),
			Fix:     giveAStatus,
		})
	case !nilGoesToGoCheck(p.Script):
		cause := "the result for " + p.aNewObject() + " is nil"
		problems = append(problems, p.leftWithoutHealth(r.lastLine, cause, false))
	}
	return problems
}

// leftWithoutHealth is the problem of a nil that falls through, and may find no Go
// check. It is only a note where the script seems to want that.
func (p *program) leftWithoutHealth(line int, cause string, isMeant bool) rule.Problem {
	const consequence = "has no health, and a sync does not wait for it"
	problem := rule.Problem{At: p.atLine(line), Message: p.sayf("%s, so the object %s", cause, consequence), Fix: giveAStatus}
	if p.GroupKind.IsGlob() {
		problem.Message = p.sayf("%s, so an object of a kind that Argo CD does not check in Go %s", cause, consequence)
	}

	// A script may be there only to explain a deletion.
	if isMeant || p.names.setsDeletionMessage() {
		problem.Severity = finding.Note
		problem.Fix = "nothing, if that is meant; otherwise " + giveAStatus
	}
	return problem
}
