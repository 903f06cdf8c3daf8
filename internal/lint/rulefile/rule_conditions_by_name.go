package rulefile

import (
	"fmt"
	"regexp"

	"github.com/google/cel-go/common/ast"

	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

var conditionsByNameRule = rule.Rule[*Document]{
	ID: "conditions-by-name",
	// A few APIs do keep their conditions in a map.
	Severity: finding.Note,
	Check:    checkConditionsByName,
	Doc: "A rule reads `status.conditions.TYPE`. By convention that field is a list, so the rule never matches. " +
		"It is `conditions` that finds one by its type.",
}

var conditionType = regexp.MustCompile(`^[A-Z]\w*$`)

func checkConditionsByName(d *Document) []rule.Problem {
	var problems []rule.Problem
	d.walkWhens(func(s scope, e ast.Expr) {
		name := e.AsSelect().FieldName()
		if !conditionType.MatchString(name) || s.text(e.AsSelect().Operand()) != "status.conditions" {
			return
		}
		problems = append(problems, rule.Problem{
			At:      d.placeOf(s, e),
			Message: d.about("status.conditions is a list by convention, and then has no field " + name),
			Fix:     fmt.Sprintf("write conditions.%[1]s in place of status.conditions.%[1]s, unless the operator writes a map there", name),
		})
	})
	return problems
}
