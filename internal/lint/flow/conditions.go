package flow

import (
	"github.com/yuin/gopher-lua/ast"

	"github.com/hookhealth/hookhealth/lua/luaast"
)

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
