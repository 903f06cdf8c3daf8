package lint

import (
	"fmt"

	"github.com/hookhealth/hookhealth/argocd"
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/lint/flow"
	"github.com/hookhealth/hookhealth/internal/suggest"
)

var (
	invalidStatus = Rule{ID: "invalid-status", Severity: Error, Doc: "A script returns a status that Argo CD does not know, or something other than a table. It is a warning if a later assignment may replace it."}
	badMessage    = Rule{ID: "bad-message", Severity: Error, Doc: "A script's message is a number, a boolean or a table. From 2.12 that erases the status too."}
	noStatus      = Rule{ID: "no-status", Severity: Warning, Doc: "Some path through a script returns nothing, or a table with no status. It is a note if the path may never run."}
)

const (
	emptyResult = "an empty result, which lets a sync hook succeed and hides a failure"
	giveAStatus = `end every path with a status, such as: return {status = "Progressing", message = "..."}`
)

// checkResults follows every path to its return, and reports whether it found
// anything wrong.
func (s script) checkResults(trialPassed bool) (found bool) {
	// Where conditions depend on each other, a path may be one that never runs.
	doubtful := trialPassed && flow.HasRelatedConditions(s.chunk)
	report := func(rule Rule, v flow.Value, message, fix string) {
		switch found = true; {
		case doubtful && (rule == noStatus || v.Overwritten):
			rule = rule.as(Note)
		case v.Overwritten:
			rule = rule.as(Warning)
		}
		s.reportAt(rule, v.Line, message, fix)
	}
	erased := "so the script fails, and the object reads Unknown"
	empty := "nothing that Argo CD can read, so the object reads Unknown"
	if s.Version.Has(argocd.LenientResults) {
		erased, empty = "so Argo CD takes it for "+emptyResult, emptyResult
	}

	for _, r := range flow.Returns(s.chunk) {
		for _, v := range r.Status {
			status := health.Status(v.Text)
			_, near := suggest.Closest(status, health.Statuses())
			switch {
			case v.Kind == flow.String && !status.Valid() && (near || !r.InFunction):
				v.Overwritten = v.Overwritten || r.InFunction // its caller may
				report(invalidStatus, v, fmt.Sprintf("%q is not a status, so the object reads Unknown", v.Text), suggest.From(status, health.Statuses()))
			case r.InFunction:
			case v.Kind == flow.Nil:
				report(noStatus, flow.Value{Line: r.Line}, "a path gets here with no status set; with a message that reads Unknown, and without one it is "+empty, giveAStatus)
			case v.Kind == flow.Other || v.Kind == flow.Table:
				report(invalidStatus, v, "the status is not a string, "+erased, suggest.From("", health.Statuses()))
			}
		}
		if r.InFunction {
			continue // it may be a helper that returns anything
		}
		for _, v := range r.Message {
			if v.Kind == flow.Other || v.Kind == flow.Table {
				report(badMessage, v, "the message is not a string, "+erased, "pass it through tostring, or join it to a string with ..")
			}
		}
		for _, v := range r.Value {
			switch v.Kind {
			case flow.Nil:
				report(noStatus, flow.Value{Line: r.Line}, "a path ends here and returns nothing, which gives "+empty, giveAStatus)
			case flow.String, flow.Other:
				report(invalidStatus, flow.Value{Line: r.Line}, "this returns no table, so the script fails and the object reads Unknown", giveAStatus)
			default:
			}
		}
	}
	return found
}
