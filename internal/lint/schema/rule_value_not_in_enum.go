package schema

import (
	"fmt"
	"slices"

	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/suggest"
)

var valueNotInEnumRule = rule.Rule[*subject]{
	ID:       "value-not-in-enum",
	Severity: finding.Error,
	Check:    checkValueNotInEnum,
	Doc:      "A rule or a script compares a field with a string that the CRD's `enum` does not list.",
}

func checkValueNotInEnum(s *subject) []rule.Problem {
	var problems []rule.Problem
	for _, r := range s.reads {
		// A test against "" asks whether the field is set.
		text, _ := r.Value.(string)
		field, isKnown := s.known(r.Path)
		if text == "" || r.IsOrdering || !isKnown || field.Enum() == nil || slices.Contains(field.Enum(), text) {
			continue
		}
		problem := rule.Problem{
			At:       r.At(),
			Severity: finding.Warning,
			Message:  s.sayf("%s is never %q, which the CRD's enum does not list", spell(r.Path), text),
			Fix: fmt.Sprintf("use a value that is listed; the nearest is %s (one of %s)",
				suggest.Nearest(text, field.Enum()), suggest.Some(field.Enum(), maxChoices)),
		}
		if near, isNear := suggest.Closest(text, field.Enum()); isNear {
			fix, isSlip := correct(text, near)
			if problem.Fix = fix; isSlip && !s.compares(r.Path, func(value any) bool { return value == near }) {
				problem.Severity = finding.Error
			}
		}
		problems = append(problems, problem)
	}
	return problems
}
