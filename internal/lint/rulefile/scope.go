package rulefile

import (
	"math"
	"regexp"
	"strings"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/parser"

	"github.com/hookhealth/hookhealth/health/celrules"
)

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
