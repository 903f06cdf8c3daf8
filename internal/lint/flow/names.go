package flow

import (
	"maps"
	"slices"
	"strings"

	"github.com/yuin/gopher-lua/ast"

	"github.com/hookhealth/hookhealth/internal/luaast"
)

// undefinedGlobals finds reads of globals that nothing assigns, as when the
// quotes around a status are forgotten.
func undefinedGlobals(chunk []ast.Stmt) map[*ast.IdentExpr]bool {
	reads, assigned := map[*ast.IdentExpr]bool{}, map[string]bool{"obj": true}
	luaast.Walk(chunk, luaast.Visitor{
		Global: func(name *ast.IdentExpr) { reads[name] = true },
		Stmt: func(stmt ast.Stmt) []ast.Stmt {
			if s, ok := stmt.(*ast.AssignStmt); ok {
				for _, target := range s.Lhs {
					assigned[strings.Join(luaast.Path(target), ".")] = true
				}
			}
			return []ast.Stmt{stmt}
		},
	})
	maps.DeleteFunc(reads, func(name *ast.IdentExpr, _ bool) bool { return assigned[name.Value] })
	return reads
}

// HasRelatedConditions reports whether a chunk tests a flag that it sets itself,
// or tests one thing and also its opposite. Some of its paths then never run.
func HasRelatedConditions(chunk []ast.Stmt) bool {
	flags, tests := map[string]bool{}, map[test]bool{}
	luaast.Walk(chunk, luaast.Visitor{Stmt: func(stmt ast.Stmt) []ast.Stmt {
		switch s := stmt.(type) {
		case *ast.IfStmt:
			tests[testOf(s.Condition)] = true
		case *ast.AssignStmt:
			switch s.Rhs[0].(type) {
			case *ast.TrueExpr, *ast.FalseExpr:
				flags[strings.Join(luaast.Path(s.Lhs[0]), ".")] = true
			}
		}
		return []ast.Stmt{stmt}
	}})
	return slices.ContainsFunc(slices.Collect(maps.Keys(tests)), func(t test) bool {
		return t.subject != "" && (flags[t.subject] || tests[test{t.subject, t.value, !t.negated}])
	})
}

// A test compares a name or field with a string, or with "" asks if it is set.
type test struct {
	subject, value string
	negated        bool
}

func testOf(condition ast.Expr) test {
	switch e := condition.(type) {
	case *ast.UnaryNotOpExpr:
		t := testOf(e.Expr)
		t.negated = !t.negated
		return t
	case *ast.RelationalOpExpr:
		t := test{subject: testOf(e.Lhs).subject, negated: e.Operator == "~="}
		switch value := e.Rhs.(type) {
		case *ast.StringExpr:
			t.value = "=" + value.Value
		case *ast.NilExpr, *ast.FalseExpr:
			t.negated = !t.negated
		}
		return t
	}
	return test{subject: strings.Join(luaast.Path(condition), ".")}
}
