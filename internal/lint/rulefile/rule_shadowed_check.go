package rulefile

import (
	"fmt"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

var shadowedCheckRule = rule.Rule[wildcard]{
	ID:       "shadowed-check",
	Severity: finding.Note,
	Check:    checkShadowedCheck,
	Doc: "A wildcard check covers a kind that has its own check, yours or hookhealth's, or its own script in " +
		"`argocd-cm`. It does not answer for that kind.",
}

func checkShadowedCheck(w wildcard) []rule.Problem {
	var problems []rule.Problem
	reported := map[health.GroupKind]bool{}
	report := func(gk health.GroupKind, owner, removal string) {
		if gk.IsGlob() || reported[gk] || !argocd.Match(w.kind, gk) {
			return
		}
		reported[gk] = true
		problems = append(problems, rule.Problem{
			At:      w.at,
			Message: fmt.Sprintf("the check for %s does not answer for %s, which has %s", w.kind, gk, owner),
			Fix:     "if it should, " + removal,
		})
	}

	for other := range w.exactChecks.near(w.kind) {
		report(other.kind, "its own check in "+other.at.File, "remove that check")
	}
	for _, check := range health.Builtin() {
		gk := check.GroupKind
		report(gk, "hookhealth's own check", "pass --exclude "+string(gk))
	}
	for other := range w.exactScripts.near(w.kind) {
		report(other.kind, "its own script in argocd-cm", "remove that script")
	}
	return problems
}
