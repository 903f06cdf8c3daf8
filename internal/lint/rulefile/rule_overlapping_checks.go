package rulefile

import (
	"fmt"
	"iter"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

var overlappingChecksRule = rule.Rule[wildcard]{
	ID:       "overlapping-checks",
	Severity: finding.Warning,
	Check:    checkOverlappingChecks,
	Doc:      "Two wildcard checks with different rules cover the same kind, and Argo CD picks one at random.",
}

// maxRivals is how many rivals of one check are named. Where all overlap, a finding
// for every pair would bury the rest of the report.
const maxRivals = 10

func checkOverlappingChecks(w wildcard) []rule.Problem {
	var problems []rule.Problem
	named := map[health.GroupKind]bool{}
	for rival := range w.rivals(named) {
		if len(named) == maxRivals {
			return append(problems, w.moreRivals(named))
		}
		named[rival.kind] = true
		where, severity := rival.at.File, finding.Note
		switch {
		case where == "":
			where = "argocd-cm"
		case rival.folder() == w.folder():
			// Checks in different folders may never be installed together.
			severity = finding.Warning
		}
		problems = append(problems, w.overlap(fmt.Sprintf("%s in %s", rival.kind, where), severity))
	}
	return problems
}

// rivals yields the earlier checks and the scripts that compete with a check, but for those already named.
func (w wildcard) rivals(named map[health.GroupKind]bool) iter.Seq[Summary] {
	return func(yield func(Summary) bool) {
		for other := range w.earlier.near(w.kind) {
			if !named[other.kind] && w.competesWith(other) && !yield(other) {
				return
			}
		}
		for other := range w.globScripts.near(w.kind) {
			// A later check reports its own overlap with this one.
			hasLaterCheck := w.lastCheck[other.kind] > w.number
			if !named[other.kind] && !hasLaterCheck && w.competesWith(other) && !yield(other) {
				return
			}
		}
	}
}

// moreRivals stands for the rivals that are not named, and is as severe as the worst of them.
func (w wildcard) moreRivals(named map[health.GroupKind]bool) rule.Problem {
	others := fmt.Sprintf("more wildcards than the %d that are named here", maxRivals)
	for other := range w.earlierIn(w.folder()).near(w.kind) {
		if !named[other.kind] && w.competesWith(other) {
			return w.overlap(others, finding.Warning)
		}
	}
	return w.overlap(others, finding.Note)
}

func (w wildcard) competesWith(other Summary) bool {
	return argocdcm.AreRivals(w.kind, w.script, other.kind, other.script)
}

func (w wildcard) overlap(others string, severity finding.Severity) rule.Problem {
	return rule.Problem{
		At:       w.at,
		Severity: severity,
		Message: fmt.Sprintf("the check for %s covers some of the same kinds as %s, "+
			"and Argo CD picks between their scripts at random", w.kind, others),
		Fix: "narrow one of them, so that no kind matches both",
	}
}
