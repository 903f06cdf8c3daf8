package rulefile

import (
	"slices"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"

	"github.com/hookhealth/hookhealth/health/celrules"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// walkWhens visits each node of every rule's when, and of the variables that those use.
func (d *Document) walkWhens(visit func(scope, ast.Expr)) {
	if d.check == nil {
		return
	}
	for _, r := range d.check.Rules {
		if r.When != nil {
			when := scope{check: d.check, in: r.When}
			when.walk(when.root(), visit)
		}
	}
}

// nodeOf returns where a variable's expression or one of a rule's is written.
func (d *Document) nodeOf(e *celrules.Expression) *yamlfile.Node {
	for i, variable := range d.check.Variables {
		if variable.Expression == e {
			return d.root.Get("variables").Items()[i].Get("expression")
		}
	}
	i := slices.IndexFunc(d.check.Rules, func(r celrules.Rule) bool { return r.When == e || r.Message == e })
	if d.check.Rules[i].Message == e {
		return d.root.Get("rules").Items()[i].Get("messageExpression")
	}
	return d.root.Get("rules").Items()[i].Get("when")
}

// placeOf returns where a node of an expression stands in the file.
func (d *Document) placeOf(s scope, e ast.Expr) rule.Place {
	written := d.nodeOf(s.in)
	return d.Under(written.Parent().Pos()).Under(written.Pos()).Within(written, written.PosAt(s.in.Offset(e)))
}

// A statusComparison is == or != between a condition's status and a literal.
type statusComparison struct {
	scope
	status, literal ast.Expr
}

func (d *Document) statusComparisons() []statusComparison {
	var comparisons []statusComparison
	d.walkWhens(func(s scope, e ast.Expr) {
		if function(e) != operators.Equals && function(e) != operators.NotEquals {
			return
		}
		status, literal := children(e)[0], children(e)[1]
		if status.Kind() == ast.LiteralKind {
			status, literal = literal, status
		}
		if literal.Kind() == ast.LiteralKind && isConditionStatus(status) {
			comparisons = append(comparisons, statusComparison{scope: s, status: status, literal: literal})
		}
	})
	return comparisons
}

// isConditionStatus recognizes conditions.Ready.status and conditions['Ready'].status.
func isConditionStatus(e ast.Expr) bool {
	if e.AsSelect().FieldName() != "status" || e.AsSelect().IsTestOnly() {
		return false
	}
	condition := e.AsSelect().Operand()
	isLookup := condition.Kind() == ast.SelectKind || function(condition) == operators.Index
	return isLookup && children(condition)[0].AsIdent() == celrules.Conditions
}
