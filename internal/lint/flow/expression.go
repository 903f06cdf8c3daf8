package flow

import (
	"slices"
	"strings"

	"github.com/yuin/gopher-lua/ast"

	"github.com/hookhealth/hookhealth/lua/luaast"
)

// neverStrings are fields of an object that hold a number or a list in any kind.
var neverStrings = []string{
	"obj.metadata.generation",
	"obj.spec.replicas",
	"obj.status.conditions",
	"obj.status.observedGeneration",
	"obj.status.readyReplicas",
	"obj.status.replicas",
}

// computed stands for the name of a field whose key is not a constant.
const computed = "\x00"

// fieldName is in lower case, since Argo CD reads a result without regard to case.
func fieldName(key ast.Expr) string {
	if name, ok := key.(*ast.StringExpr); ok {
		return strings.ToLower(name.Value)
	}
	return computed
}

// nth evaluates one of a list of expressions. Past the end it is unknown, because
// the last one may be a call with several results.
func (a *analysis) nth(exprs []ast.Expr, i int, s state, line int) variable {
	if i < len(exprs) {
		return a.eval(exprs[i], s)
	}
	if len(exprs) > 0 {
		return unknown
	}
	return variable{self: only(Nil, line)}
}

func (a *analysis) eval(expr ast.Expr, s state) variable {
	switch e := expr.(type) {
	case *ast.NilExpr:
		return variable{self: only(Nil, e.Line())}
	case *ast.StringExpr:
		return variable{self: one(Value{Kind: String, Text: e.Value, Line: e.Line()})}
	case *ast.NumberExpr, *ast.ArithmeticOpExpr, *ast.UnaryLenOpExpr,
		*ast.TrueExpr, *ast.FalseExpr, *ast.RelationalOpExpr, *ast.UnaryNotOpExpr:
		return variable{self: only(Other, e.Line())}
	case *ast.IdentExpr:
		return a.evalName(e, s)
	case *ast.AttrGetExpr:
		if slices.Contains(neverStrings, dottedName(e)) {
			return variable{self: only(Other, e.Line())}
		}
	case *ast.LogicalOpExpr:
		if e.Operator == "or" {
			return a.evalOr(e, s)
		}
	case *ast.TableExpr:
		return a.evalTable(e, s)
	}
	return unknown
}

func (a *analysis) evalName(name *ast.IdentExpr, s state) variable {
	switch {
	case a.usedInFunction[name.Value]:
		return unknown
	case a.shared[name.Value]:
		return s.get(name.Value).withUnknownFields()
	}
	return s.get(name.Value)
}

func (a *analysis) evalOr(or *ast.LogicalOpExpr, s state) variable {
	// In "x and a or b", the result is a or b.
	left := or.Lhs
	and, ok := left.(*ast.LogicalOpExpr)
	if ok && and.Operator == "and" {
		left = and.Rhs
	}
	first := a.eval(left, s)
	// These are the kinds that can be false.
	first.self = first.self.without(Nil, Other)
	return first.or(a.eval(or.Rhs, s))
}

func (a *analysis) evalTable(table *ast.TableExpr, s state) variable {
	line := table.Line()
	v := variable{self: only(Table, line), status: only(Nil, line), message: only(Nil, line)}
	for _, field := range table.Fields {
		// An item of a list has no key.
		if field.Key == nil {
			continue
		}
		switch fieldName(field.Key) {
		case "status":
			v.status = a.eval(field.Value, s).self
		case "message":
			v.message = a.eval(field.Value, s).self
		case "deletionmessage":
			v.deletionMessage = a.eval(field.Value, s).self
		case computed:
			v = v.withUnknownFields()
		}
	}
	return v
}

// HasRelatedConditions reports whether a chunk tests a flag that it sets itself,
// or tests one thing and also its opposite. Some of its paths then never run.
func HasRelatedConditions(chunk []ast.Stmt) bool {
	flags := map[string]bool{}
	tests := map[test]bool{}
	luaast.Walk(chunk, luaast.Visitor{Stmt: func(stmt ast.Stmt) []ast.Stmt {
		switch s := stmt.(type) {
		case *ast.IfStmt:
			tests[testOf(s.Condition)] = true
		case *ast.AssignStmt:
			switch s.Rhs[0].(type) {
			case *ast.TrueExpr, *ast.FalseExpr:
				flags[dottedName(s.Lhs[0])] = true
			}
		}
		return []ast.Stmt{stmt}
	}})
	for t := range tests {
		if t.subject != "" && (flags[t.subject] || tests[t.opposite()]) {
			return true
		}
	}
	return false
}

// A test is a simple condition on a name or field.
type test struct {
	// subject is "" if the condition is not simple.
	subject string
	// value is "=" and the string that the subject is compared with. It is "" if
	// the test only asks whether the subject is set.
	value   string
	negated bool
}

func (t test) opposite() test {
	t.negated = !t.negated
	return t
}

func testOf(condition ast.Expr) test {
	switch e := condition.(type) {
	case *ast.UnaryNotOpExpr:
		return testOf(e.Expr).opposite()
	case *ast.RelationalOpExpr:
		t := test{subject: testOf(e.Lhs).subject, negated: e.Operator == "~="}
		switch value := e.Rhs.(type) {
		case *ast.StringExpr:
			t.value = "=" + value.Value
		case *ast.NilExpr, *ast.FalseExpr:
			return t.opposite()
		}
		return t
	}
	return test{subject: dottedName(condition)}
}
