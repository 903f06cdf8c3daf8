package rulefile

import (
	"cmp"
	"errors"

	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

var invalidCheckRule = rule.Rule[*Document]{
	ID:       "invalid-check",
	Severity: finding.Error,
	Check:    checkInvalidCheck,
	Doc:      "A check has the wrong shape, or an expression that does not compile, so `--rules` refuses it.",
}

func checkInvalidCheck(d *Document) []rule.Problem {
	var problems []rule.Problem
	for _, err := range d.faults {
		fault, hasPlace := errors.AsType[*yamlfile.Error](err)
		if !hasPlace {
			fault = &yamlfile.Error{Pos: d.root.Pos(), Problem: err.Error()}
		}
		field := d.fieldAround(fault.Pos)
		problems = append(problems, rule.Problem{
			At:      d.Under(field.Pos()).Within(field, fault.Pos),
			Message: d.about(fault.Problem),
			Fix:     cmp.Or(fault.Fix, "correct it, since --rules refuses the whole file"),
		})
	}
	return problems
}

// fieldAround returns the last field of a rule or a variable that starts by pos. A
// comment cannot stand inside an expression, so it goes there.
func (d *Document) fieldAround(pos yamlfile.Pos) *yamlfile.Node {
	around := d.root
	for _, list := range d.root.Fields() {
		for _, item := range list.Items() {
			for _, field := range item.Fields() {
				start := field.Pos()
				if cmp.Or(cmp.Compare(start.Line, pos.Line), cmp.Compare(start.Column, pos.Column)) <= 0 {
					around = field
				}
			}
		}
	}
	return around
}
