package flow

import (
	"strings"

	"github.com/yuin/gopher-lua/ast"

	"github.com/hookhealth/hookhealth/lua/luaast"
)

// A usage is what is known of a chunk before any path is followed.
type usage struct {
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

func readUsage(chunk []ast.Stmt) *usage {
	u := &usage{usedInFunction: map[string]bool{}, shared: map[string]bool{}, results: map[string]bool{}}
	luaast.Walk(chunk, luaast.Visitor{Expr: u.readExpr, Stmt: u.readStmt})
	// When a body is walked by itself, the locals around it count as globals too.
	for _, body := range u.functions {
		luaast.Walk(body, luaast.Visitor{Global: func(name *ast.IdentExpr) { u.usedInFunction[name.Value] = true }})
	}
	return u
}

func (u *usage) readExpr(expr ast.Expr) ast.Expr {
	switch e := expr.(type) {
	case *ast.FuncCallExpr:
		u.share(e.Args...)
		u.share(e.Receiver)
	case *ast.LogicalOpExpr:
		u.share(e.Lhs, e.Rhs)
	case *ast.TableExpr:
		for _, field := range e.Fields {
			u.share(field.Value)
		}
	case *ast.FunctionExpr:
		u.functions = append(u.functions, e.Stmts)
	}
	return expr
}

func (u *usage) readStmt(stmt ast.Stmt) []ast.Stmt {
	switch st := stmt.(type) {
	case *ast.AssignStmt:
		u.share(st.Rhs...)
		for _, target := range st.Lhs {
			if field, ok := target.(*ast.AttrGetExpr); ok {
				u.results[dottedName(field.Object)] = true
			}
		}
	case *ast.ReturnStmt:
		for _, result := range st.Exprs {
			u.results[dottedName(result)] = true
		}
	case *ast.LocalAssignStmt:
		u.share(st.Exprs...)
	case *ast.FuncDefStmt:
		u.functions = append(u.functions, st.Func.Stmts)
	case *ast.GotoStmt:
		u.hasGoto = true
	}
	return []ast.Stmt{stmt}
}

// matters reports whether what a name holds can reach a result. Following the others
// would cost time at each "if".
func (u *usage) matters(name string) bool { return u.shared[name] || u.results[name] }

func (u *usage) share(exprs ...ast.Expr) {
	for _, expr := range exprs {
		if name, ok := expr.(*ast.IdentExpr); ok {
			u.shared[name.Value] = true
		}
	}
}

// dottedName returns "a.b.c" for that expression, and "" for one of any other form.
func dottedName(expr ast.Expr) string {
	return strings.Join(luaast.Path(expr), ".")
}
