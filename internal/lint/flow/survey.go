package flow

import (
	"strings"

	"github.com/yuin/gopher-lua/ast"

	"github.com/hookhealth/hookhealth/internal/luaast"
)

// A survey is what is known of a chunk before any path is followed.
type survey struct {
	// usedInFunction has the names that a function uses from outside itself. Any
	// call can change what they hold.
	usedInFunction map[string]bool
	// shared has the names whose table is passed on or given a second name, so that
	// its fields can change out of sight.
	shared map[string]bool
	// results has the names that are returned, or whose fields are assigned.
	results   map[string]bool
	functions [][]ast.Stmt
	hasGoto   bool
}

func newSurvey(chunk []ast.Stmt) *survey {
	s := &survey{usedInFunction: map[string]bool{}, shared: map[string]bool{}, results: map[string]bool{}}
	luaast.Walk(chunk, luaast.Visitor{Expr: s.readExpr, Stmt: s.readStmt})
	// When a body is walked by itself, the locals around it count as globals too.
	for _, body := range s.functions {
		luaast.Walk(body, luaast.Visitor{Global: func(name *ast.IdentExpr) { s.usedInFunction[name.Value] = true }})
	}
	return s
}

func (s *survey) readExpr(expr ast.Expr) ast.Expr {
	switch e := expr.(type) {
	case *ast.FuncCallExpr:
		s.share(e.Args...)
		s.share(e.Receiver)
	case *ast.LogicalOpExpr:
		s.share(e.Lhs, e.Rhs)
	case *ast.TableExpr:
		for _, field := range e.Fields {
			s.share(field.Value)
		}
	case *ast.FunctionExpr:
		s.functions = append(s.functions, e.Stmts)
	}
	return expr
}

func (s *survey) readStmt(stmt ast.Stmt) []ast.Stmt {
	switch st := stmt.(type) {
	case *ast.AssignStmt:
		s.share(st.Rhs...)
		for _, target := range st.Lhs {
			if field, ok := target.(*ast.AttrGetExpr); ok {
				s.results[dottedName(field.Object)] = true
			}
		}
	case *ast.ReturnStmt:
		for _, result := range st.Exprs {
			s.results[dottedName(result)] = true
		}
	case *ast.LocalAssignStmt:
		s.share(st.Exprs...)
	case *ast.FuncDefStmt:
		s.functions = append(s.functions, st.Func.Stmts)
	case *ast.GotoStmt:
		s.hasGoto = true
	}
	return []ast.Stmt{stmt}
}

// matters reports whether what a name holds can reach a result. Following the others
// would cost time at each "if".
func (s *survey) matters(name string) bool { return s.shared[name] || s.results[name] }

func (s *survey) share(exprs ...ast.Expr) {
	for _, expr := range exprs {
		if name, ok := expr.(*ast.IdentExpr); ok {
			s.shared[name.Value] = true
		}
	}
}

// dottedName returns "a.b.c" for that expression, and "" for one of any other form.
func dottedName(expr ast.Expr) string {
	return strings.Join(luaast.Path(expr), ".")
}
