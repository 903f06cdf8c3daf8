package rulefile

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/parser"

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

// A scope is the expression that a node is written in, and the check around that.
type scope struct {
	check *celrules.Check
	in    *celrules.Expression
}

// variable returns the definition of the variable that e names, if it names one.
func (s scope) variable(e ast.Expr) (scope, bool) {
	for _, v := range s.check.Variables {
		if e.AsIdent() == celrules.VariablePrefix+v.Name {
			return scope{check: s.check, in: v.Expression}, true
		}
	}
	return s, false
}

func (s scope) root() ast.Expr { return s.in.Tree.Expr() }

// walk visits e, all that is under it, and once each the variables that those use.
func (s scope) walk(e ast.Expr, visit func(scope, ast.Expr)) {
	seen := map[scope]bool{}
	var descend func(scope, ast.Expr)
	descend = func(s scope, e ast.Expr) {
		visit(s, e)
		definition, isVariable := s.variable(e)
		if isVariable && !seen[definition] {
			seen[definition] = true
			descend(definition, definition.root())
		}
		for _, child := range children(e) {
			descend(s, child)
		}
	}
	descend(s, e)
}

var quoted = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

// text returns a node as CEL, on one line. It keeps to single quotes if the user
// does, since the expression may stand between YAML's double quotes.
func (s scope) text(e ast.Expr) string {
	// Only a tree that did not come from the parser can fail here.
	text, _ := parser.Unparse(e, s.in.Tree.SourceInfo(), parser.WrapOnColumn(math.MaxInt))
	if strings.Contains(s.in.Source.Text, `"`) {
		return text
	}
	return quoted.ReplaceAllStringFunc(text, func(literal string) string {
		return "'" + strings.ReplaceAll(literal[1:len(literal)-1], "'", `\'`) + "'"
	})
}

func children(e ast.Expr) []ast.Expr {
	if e.Kind() != ast.ComprehensionKind {
		return celrules.Children(e)
	}
	c := e.AsComprehension()
	return []ast.Expr{c.IterRange(), c.AccuInit(), c.LoopStep(), c.Result()}
}

// function returns the name of the function or operator that e calls, or "".
func function(e ast.Expr) string { return e.AsCall().FunctionName() }

// stringLiteral returns "" for anything else.
func stringLiteral(e ast.Expr) string {
	text, _ := constantOf(e).(string)
	return text
}
