package testcases

import (
	"cmp"
	"slices"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/eval/ruleset"
)

// Coverage says how much of a check the fixtures reach. A check that was compiled
// from rules is measured in rules, and a rule is reached if it answers for a fixture.
// Any other script is measured in lines, and a line counts if a statement starts on it.
type Coverage struct {
	Check health.GroupKind `json:"check"`
	// Script is where the script, or the first of its rules, is written.
	Script  Position `json:"script,omitzero"`
	Percent float64  `json:"percent"`
	// Missed lists the lines or rules that no fixture reaches, as lines of Script.File.
	Missed []int `json:"missed"`
	// Rules is how many rules count, and is 0 if the script is measured in lines.
	Rules int `json:"rules,omitempty"`
	// MissedRules lists the rules that no fixture reaches.
	MissedRules []Rule `json:"missedRules,omitempty"`
}

// A Rule is one rule of a check.
type Rule struct {
	// Number counts from 1.
	Number int `json:"number"`
	// Name is "inProgress", "failed" or "current" for an expression of Flux's.
	Name        string `json:"name,omitempty"`
	Line        int    `json:"line,omitempty"`
	Description string `json:"description,omitempty"`
	When        string `json:"when,omitempty"`
}

func (r *runner) coverage(outcomes []outcome) []Coverage {
	runs := map[*argocdcm.Script][]outcome{}
	for _, o := range outcomes {
		runs[o.script] = append(runs[o.script], o)
	}
	var coverage []Coverage
	for _, script := range r.underTest(runs) {
		if rules, ok := r.rules[script]; ok {
			coverage = append(coverage, coverRules(rules, runs[script]))
		} else {
			coverage = append(coverage, coverLines(script, runs[script]))
		}
	}
	slices.SortStableFunc(coverage, func(a, b Coverage) int { return cmp.Compare(a.Check, b.Check) })
	return coverage
}

// underTest returns every script of the user's that can answer, even one with no
// fixture at all. One of hookhealth's is under test only if a fixture ran it, and
// the user is not testing checks of their own.
func (r *runner) underTest(runs map[*argocdcm.Script][]outcome) []*argocdcm.Script {
	var own, shipped []*argocdcm.Script
	for _, script := range r.tree.scripts {
		isOutranked := r.isPreferred(r.configured.Lookup(script.GroupKind))
		if !isOutranked || len(runs[script]) > 0 {
			own = append(own, script)
		}
	}
	for _, script := range r.configured.All() {
		rules, hasRules := r.rules[script]
		switch {
		case !hasRules || !rules.Shipped:
			own = append(own, script)
		case len(runs[script]) > 0:
			shipped = append(shipped, script)
		}
	}
	if len(own) > 0 && !r.hasBuiltinFixtures {
		return own
	}
	return append(own, shipped...)
}

func coverRules(rules *ruleset.Set, outcomes []outcome) Coverage {
	first := rules.Rules[0]
	c := Coverage{Check: rules.GroupKind, Script: Position{File: first.File, Line: first.Line}, Missed: []int{}}
	for i, rule := range rules.Rules {
		if !rules.IsWritten(i) {
			continue
		}
		c.Rules++
		if slices.ContainsFunc(outcomes, func(o outcome) bool { return o.rule == i+1 }) {
			continue
		}
		c.MissedRules = append(c.MissedRules, Rule{
			Number: i + 1, Name: rules.Name(i), Line: rule.Line, Description: rule.Description, When: rule.When.Text,
		})
		c.Missed = append(c.Missed, rule.Line)
	}
	c.Percent = 100
	if len(c.MissedRules) > 0 {
		c.Percent = 100 * float64(c.Rules-len(c.MissedRules)) / float64(c.Rules)
	}
	// Flux's expressions can be written in any order, and several rules on one line.
	slices.Sort(c.Missed)
	c.Missed = slices.Compact(c.Missed)
	return c
}

func coverLines(script *argocdcm.Script, outcomes []outcome) Coverage {
	var reached []int
	for _, o := range outcomes {
		reached = append(reached, o.lines...)
	}
	c := Coverage{Check: script.GroupKind, Script: position(script.Pos(0)), Missed: []int{}}
	compiled, err := script.Compiled()
	if err != nil {
		return c
	}
	lines := compiled.Lines()
	for _, line := range lines {
		if !slices.Contains(reached, line) {
			c.Missed = append(c.Missed, script.Pos(line).Line)
		}
	}
	c.Percent = 100
	if len(c.Missed) > 0 {
		c.Percent = 100 * float64(len(lines)-len(c.Missed)) / float64(len(lines))
	}
	// Several lines of a quoted script can stand on one line of the file.
	c.Missed = slices.Compact(c.Missed)
	return c
}

// findRule records which rule answered, if the script has rules and anything is going
// to read that. A failed case then points at the rule, and not at generated Lua.
func (r *runner) findRule(o *outcome, obj map[string]any) {
	rules, hasRules := r.rules[o.script]
	isWanted := r.Cover || !o.OK
	if !hasRules || !isWanted || o.Error != "" {
		return
	}
	answer, err := rules.Answered(obj, o.Got)
	if err != nil {
		// The case stands, and counts towards no rule.
		return
	}
	// If Healthy was held back, neither rule has given its own status.
	if !answer.IsHeldBack() {
		o.rule = answer.Rule + 1
	}

	rule := rules.Rules[answer.Rule]
	if !o.OK && o.Script.File == "" && rule.File != "" {
		o.Script = Position{File: rule.File, Line: rule.Line}
	}
}
