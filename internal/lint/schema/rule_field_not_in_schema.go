package schema

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/hookhealth/hookhealth/internal/kube/crd"
	"github.com/hookhealth/hookhealth/internal/kube/fieldpath"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/suggest"
)

var fieldNotInSchemaRule = rule.Rule[*subject]{
	ID:       "field-not-in-schema",
	Severity: finding.Error,
	Check:    checkFieldNotInSchema,
	Doc:      "A rule, a script or an ignore path reads a field that no served version of the CRD has.",
}

func checkFieldNotInSchema(s *subject) []rule.Problem {
	isRead := map[string]bool{}
	for _, r := range s.reads {
		for i := range r.Path {
			isRead[spell(r.Path[:i+1])] = true
		}
	}
	var problems []rule.Problem
	type spot struct {
		line  int
		field string
	}
	reported := map[spot]bool{}
	for _, r := range s.reads {
		parent, i := s.firstUnknown(r.Path)
		if i < r.Inherited {
			continue
		}
		problem := rule.Problem{At: r.At(), Severity: finding.Warning}
		field, above, key := spell(r.Path[:i+1]), slices.Clip(r.Path[:i]), r.Path[i]
		if reported[spot{problem.At.Line, field}] {
			continue
		}
		reported[spot{problem.At.Line, field}] = true

		problem.Message = s.sayf("the CRD has no field %s in any served version, so %s", field, s.Effect)
		near, isNear := suggest.Closest(key, parent.Keys())
		moved, isMoved := s.elsewhere(above, key)
		switch {
		case isNear:
			fix, isSlip := correct(key, near)
			if problem.Fix = fix; isSlip && !isRead[spell(append(above, near))] {
				problem.Severity = finding.Error
			}
		case parent.Is(crd.Array):
			problem.Fix = fmt.Sprintf("%s is a list, so choose one of its items first", spell(above))
		case isMoved:
			problem.Fix = fmt.Sprintf("write %s, if that is meant", spell(moved))
		case parent.Keys() == nil:
			problem.Fix = fmt.Sprintf("stop at %s, which is %s with no fields", spell(above), describe(parent.Types()))
		default:
			problem.Fix = fmt.Sprintf("use a field that is there; the nearest is %s (one of %s)",
				suggest.Nearest(key, parent.Keys()), suggest.Some(parent.Keys(), maxChoices))
		}
		problems = append(problems, problem)
	}
	return problems
}

// firstUnknown returns the index of the first step that no version allows, or -1, and
// the field that lacks it.
func (s *subject) firstUnknown(path []string) (crd.Field, int) {
	field := s.root
	for i, step := range path {
		// A pointer writes a list's index as it writes a key.
		if _, err := strconv.Atoi(step); (err == nil || step == "-") && field.Is(crd.Array) {
			step = fieldpath.Item
		}
		below, ok := field.Get(step)
		if !ok {
			return field, i
		}
		field = below
	}
	return field, -1
}

// elsewhere looks for a key one level above or below the place where it was read.
func (s *subject) elsewhere(above []string, key string) ([]string, bool) {
	var places [][]string
	for _, sibling := range s.root.At(above...).Keys() {
		places = append(places, append(slices.Clip(above), sibling))
	}
	if len(above) > 1 {
		places = append(places, above[:len(above)-1])
	}
	i := slices.IndexFunc(places, func(place []string) bool { return slices.Contains(s.root.At(place...).Keys(), key) })
	if i < 0 {
		return nil, false
	}
	return append(slices.Clip(places[i]), key), true
}
