package deadlock

import (
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/internal/lint/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

// A doubt is something that a finding depends on, and that the manifests do not tell.
type doubt struct {
	// condition completes "This holds if ...".
	condition string
	// isWeak is set if the condition is often false, which makes the finding a note.
	isWeak bool
}

var (
	oneApplication = doubt{condition: "the files belong to one Application"}
	oneNamespace   = doubt{condition: "the Application's destination is the namespace that only one of them names"}
	callsAPI       = doubt{condition: "the hook calls the Kubernetes API"}
)

// joinDoubts leaves out repeats, so that a long chain of needs has a short list.
func joinDoubts(lists ...[]doubt) []doubt {
	var all []doubt
	for _, d := range slices.Concat(lists...) {
		if !slices.Contains(all, d) {
			all = append(all, d)
		}
	}
	return all
}

// newProblem returns an error only if there is no doubt.
func newProblem(at rule.Place, message, fix string, doubts []doubt) rule.Problem {
	problem := rule.Problem{At: at, Message: message, Fix: fix}
	if len(doubts) == 0 {
		return problem
	}
	problem.Severity = finding.Warning
	var conditions []string
	for _, d := range doubts {
		conditions = append(conditions, d.condition)
		if d.isWeak {
			problem.Severity = finding.Note
		}
	}
	problem.Message += "; this holds if " + strings.Join(conditions, ", and if ")
	return problem
}
