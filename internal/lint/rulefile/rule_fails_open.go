package rulefile

import (
	"fmt"
	"slices"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/celrules"
	"github.com/hookhealth/hookhealth/internal/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

const failsOpen = "fails-open"

func init() {
	documentRules.Add(rule.Rule[*Document]{
		ID:       failsOpen,
		Severity: finding.Warning,
		Order:    20,
		Check:    checkFailsOpen,
		Doc: "One item that lacks a field makes a `filter`, `map` or `exists_one` an error, so that a Degraded or " +
			"Progressing rule does not match and a later rule answers Healthy.",
	})
}

func checkFailsOpen(d *Document) []rule.Problem {
	if d.check == nil {
		return nil
	}
	var problems []rule.Problem
	reported := map[yamlfile.Pos]bool{}
	for i, r := range d.check.Rules {
		holdsBack := r.Source.Status == health.Degraded || r.Source.Status == health.Progressing
		if !holdsBack || r.When == nil {
			continue
		}
		for _, l := range loopsBehind(d.check, r.When) {
			reads := l.unguardedReads()
			if len(reads) == 0 || !reachesHealthy(d.check.Rules[i+1:], l) {
				continue
			}
			problem := d.describeOpenLoop(r, l, reads[0])
			if !reported[problem.At.Pos] && !problem.At.Ignores(failsOpen) {
				reported[problem.At.Pos] = true
				problems = append(problems, problem)
			}
		}
	}
	return problems
}

// reachesHealthy reports whether one of some rules can answer Healthy while a loop is an error.
func reachesHealthy(rules []celrules.Rule, broken loop) bool {
	return slices.ContainsFunc(rules, func(r celrules.Rule) bool {
		return r.Source.Status == health.Healthy && (r.When == nil || broken.allows(r.When))
	})
}

func (d *Document) describeOpenLoop(r celrules.Rule, l loop, first read) rule.Problem {
	when := d.nodeOf(r.When)
	written := d.nodeOf(l.in)
	// An ignore comment may be above the rule, the variable, or the expression of either.
	ctx := d.Under(when.Parent().Pos()).Under(when.Pos()).Under(written.Parent().Pos()).Under(written.Pos())
	return rule.Problem{
		At: ctx.Within(written, written.PosAt(l.in.Offset(first.expr))),
		Message: d.about(fmt.Sprintf("one item without %s makes this %s an error, so the %s rule on line %d does not match "+
			"and the object can read Healthy", l.text(first.expr), l.macro, r.Source.Status, when.Parent().Pos().Line)),
		Fix: l.advice(),
	}
}
