package script

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/kube/fieldpath"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

const conditionOrder = "condition-order"

var conditionOrderRule = rule.Rule[*program]{
	ID:       conditionOrder,
	Severity: finding.Warning,
	Check:    checkConditionOrder,
	Doc: "With two conditions, a script's status depends on which comes first in the list. The rule cannot know whether your " +
		"controller ever sets both.",
}

func checkConditionOrder(p *program) []rule.Problem {
	if !strings.Contains(p.Source, "conditions") {
		return nil
	}
	probe := newProbe(p)
	swaps := probe.conditionSwaps()
	var problems []rule.Problem
	if len(swaps) > 0 {
		problems = append(problems, probe.gravestOf(swaps))
	}
	if probe.isSpent() {
		problems = append(problems, probe.unfinished(conditionOrder, "results that depend on the order of status.conditions"))
	}
	return problems
}

func (p *probe) gravestOf(swaps []swap) rule.Problem {
	severity, s := finding.Note, swaps[0]
	i := slices.IndexFunc(swaps, swap.hidesAFault)
	if i >= 0 {
		s = swaps[i]
		if !p.readsStates() {
			severity = finding.Warning
		}
	}
	return rule.Problem{
		At:       p.atLine(s.better.lastLine),
		Severity: severity,
		Message: p.sayf("an object with %s and %s is %s or %s, by their order in status.conditions",
			s.good, s.bad, s.better.result.Status, s.worse.result.Status),
		Fix: fmt.Sprintf("look through all the conditions for what makes it %s, in a loop of its own that returns, "+
			"before you answer %s", s.worse.result.Status, s.better.result.Status),
	}
}

// A condition is a made-up item of status.conditions.
type condition struct{ kind, status, reason string }

// These stand for a type and a reason that the script does not name.
const (
	otherType   = "AnotherType"
	otherReason = "AnotherReason"
)

func (c condition) String() string {
	text := c.kind + "=" + c.status
	if c.kind == otherType {
		text = "any other condition that is " + c.status
	}
	if c.reason != otherReason {
		text += " (reason " + c.reason + ")"
	}
	return text
}

// A swap is two conditions, and a script's different results for their two orders.
type swap struct {
	good, bad     condition
	better, worse run
}

// hidesAFault reports whether the two conditions tend to occur together: a thing
// can go on serving after its controller has met a fault. Other pairs, such as Complete
// and Failed, may exclude each other.
func (s swap) hidesAFault() bool {
	isServing := s.good.status == "True" && (s.good.kind == "Ready" || s.good.kind == "Available")
	isFault := s.bad.status == "True" && (s.bad.kind == "Stalled" || s.bad.kind == "Degraded")
	return isServing && isFault && s.better.result.Status == health.Healthy && s.worse.result.Status == health.Degraded
}

// readsStates reports whether the script has a type of condition for work in progress
// too. Such types are often the states of a machine, of which only one is true at a time.
func (p *probe) readsStates() bool {
	types := p.constantsFor("type")
	return slices.Contains(types, "Reconciling") || slices.Contains(types, "Progressing")
}

// bestFirst is the order in which Argo CD ranks statuses.
var bestFirst = []health.Status{
	health.Healthy, health.Suspended, health.Progressing, health.Missing, health.Degraded, health.Unknown,
}

func isSound(r run) bool { return r.failure == nil && r.hasValidStatus() }

func rank(r run) int { return slices.Index(bestFirst, r.result.Status) }

// conditionSwaps returns the pairs of conditions whose order changes the status, on
// the first background that has any.
func (p *probe) conditionSwaps() []swap {
	for _, background := range p.backgrounds() {
		swaps := p.swapsOn(background)
		if len(swaps) > 0 || p.isSpent() {
			return swaps
		}
	}
	return nil
}

func (p *probe) swapsOn(background map[string]any) []swap {
	var swaps []swap
	candidates := p.distinctConditions(background)
	for i, a := range candidates {
		for _, b := range candidates[i+1:] {
			if p.isSpent() {
				return swaps
			}
			// An object holds each type once.
			if a.kind == b.kind {
				continue
			}
			s := swap{good: a, bad: b, better: p.runWith(background, a, b), worse: p.runWith(background, b, a)}
			if !isSound(s.better) || !isSound(s.worse) || rank(s.better) == rank(s.worse) {
				continue
			}
			if rank(s.better) > rank(s.worse) {
				s.better, s.worse = s.worse, s.better
			}
			if rank(p.runWith(background, a)) > rank(p.runWith(background, b)) {
				s.good, s.bad = b, a
			}
			swaps = append(swaps, s)
		}
	}
	return swaps
}

// distinctConditions returns, for each type that the script names, one condition for
// each way through the script that such a condition can take.
func (p *probe) distinctConditions(background map[string]any) []condition {
	reasons := append([]string{otherReason}, p.constantsFor("reason")...)
	var distinct []condition
	for _, kind := range append(p.constantsFor("type"), otherType) {
		seen := map[string]bool{}
		for _, reason := range reasons {
			for _, status := range []string{"True", "False", "Unknown"} {
				if p.isSpent() {
					return nil
				}
				c := condition{kind: kind, status: status, reason: reason}
				r := p.runWith(background, c)
				way := fmt.Sprint(r.result.Status, r.lines)
				if r.failure == nil && !seen[way] {
					seen[way] = true
					distinct = append(distinct, c)
				}
			}
		}
	}
	return distinct
}

// constantsFor returns the strings that a field of that name is compared with, unless it
// is one of the object's own.
func (p *probe) constantsFor(field string) []string {
	var constants []string
	for _, c := range p.comparisons {
		text, isString := c.value.(string)
		if isString && c.field() == field && c.path[0] != "obj" && !slices.Contains(constants, text) {
			constants = append(constants, text)
		}
	}
	return constants
}

func (p *probe) runWith(background map[string]any, conditions ...condition) run {
	var list []any
	for _, c := range conditions {
		list = append(list, map[string]any{
			"type": c.kind, "status": c.status, "reason": c.reason, "message": "text", "observedGeneration": 1,
		})
	}
	return p.run(fieldpath.With(background, []string{"status", "conditions"}, list))
}
