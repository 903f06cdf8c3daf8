package schema

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hookhealth/hookhealth/internal/kube/crd"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/suggest"
)

var unlikeTypesRule = rule.Rule[*subject]{
	ID:       "unlike-types",
	Severity: finding.Error,
	Check:    checkUnlikeTypes,
	Doc:      "A rule or a script compares a field with a value, or another field, that has another type in the CRD.",
}

func checkUnlikeTypes(s *subject) []rule.Problem {
	const consequence = "so the two are never equal, and cannot be ordered"
	var problems []rule.Problem
	for _, r := range s.reads {
		field, isKnown := s.known(r.Path)
		other, isOtherKnown := s.known(r.Other)
		switch {
		case !isKnown:
		case isOtherKnown && !slices.ContainsFunc(other.Types(), field.Is):
			problems = append(problems, rule.Problem{
				At: r.At(),
				Message: s.sayf("the CRD makes %s %s and %s %s, %s",
					spell(r.Path), describe(field.Types()), spell(r.Other), describe(other.Types()), consequence),
				Fix: "convert one to the other's type, with string() or int() in a rule, and tostring or tonumber in Lua",
			})
		// A test against "" asks whether the field is set.
		case r.Value != nil && r.Value != "" && !field.Is(crd.TypeOf(r.Value)):
			problem := rule.Problem{
				At: r.At(),
				Message: s.sayf("the CRD makes %s %s, and %s is %s, %s",
					spell(r.Path), describe(field.Types()), literal(r.Value), describe([]crd.Type{crd.TypeOf(r.Value)}), consequence),
				Fix: retyped(r.Value, field),
			}
			if s.compares(r.Path, func(value any) bool { return field.Is(crd.TypeOf(value)) }) {
				problem.Severity = finding.Warning
			}
			problems = append(problems, problem)
		}
	}
	return problems
}

func describe(types []crd.Type) string {
	names := map[crd.Type]string{
		crd.Object: "an object", crd.Array: "a list", crd.String: "a string", crd.Number: "a number", crd.Boolean: "a boolean",
	}
	var phrases []string
	for _, t := range types {
		phrases = append(phrases, names[t])
	}
	return strings.Join(phrases, " or ")
}

func literal(value any) string {
	if text, ok := value.(string); ok {
		return strconv.Quote(text)
	}
	return fmt.Sprint(value)
}

// retyped says how to write a value in the type of a field.
func retyped(value any, field crd.Field) string {
	text := fmt.Sprint(value)
	var meant any
	if number, err := strconv.ParseFloat(text, 64); err == nil && field.Is(crd.Number) {
		meant = number
	} else if flag, err := strconv.ParseBool(text); err == nil && field.Is(crd.Boolean) {
		meant = flag
	} else if listed, ok := suggest.Closest(text, field.Enum()); ok {
		meant = listed
	} else if field.Is(crd.String) && field.Enum() == nil {
		meant = text
	} else {
		return "compare it with " + describe(field.Types())
	}
	return fmt.Sprintf("write %s in place of %s", literal(meant), literal(value))
}
