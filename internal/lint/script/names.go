package script

import (
	"github.com/yuin/gopher-lua/ast"

	"github.com/hookhealth/hookhealth/lua/luaast"
)

// names is what a script uses, and what it provides for itself.
type names struct {
	globals []*ast.IdentExpr
	calls   []*ast.FuncCallExpr
	// handled has the names that the script assigns, or tests in case they are nil.
	handled map[string]bool
	// methods has the names of the fields and methods that the script defines.
	methods map[string]bool
}

func readNames(chunk []ast.Stmt) names {
	n := names{handled: map[string]bool{}, methods: map[string]bool{}}
	luaast.Walk(chunk, luaast.Visitor{Global: n.readGlobal, Expr: n.readExpr, Stmt: n.readStmt})
	return n
}

func (n *names) readGlobal(name *ast.IdentExpr) {
	n.globals = append(n.globals, name)
}

func (n *names) readExpr(expr ast.Expr) ast.Expr {
	switch e := expr.(type) {
	case *ast.FuncCallExpr:
		n.calls = append(n.calls, e)
		if isCallOf(e, "type") {
			n.addHandled(e.Args...)
		}
	case *ast.LogicalOpExpr:
		n.addHandled(e.Lhs)
	case *ast.RelationalOpExpr:
		n.addHandled(e.Lhs, e.Rhs)
	case *ast.UnaryNotOpExpr:
		n.addHandled(e.Expr)
	case *ast.TableExpr:
		for _, field := range e.Fields {
			n.addMethod(field.Key)
		}
	}
	return expr
}

func (n *names) readStmt(stmt ast.Stmt) []ast.Stmt {
	switch s := stmt.(type) {
	case *ast.IfStmt:
		n.addHandled(s.Condition)
	case *ast.AssignStmt:
		n.addHandled(s.Lhs...)
		for _, target := range s.Lhs {
			n.addMethod(target)
		}
	case *ast.FuncDefStmt:
		n.addHandled(s.Name.Func)
		n.addMethod(s.Name.Func)
		n.methods[s.Name.Method] = true
	}
	return []ast.Stmt{stmt}
}

func (n *names) addHandled(exprs ...ast.Expr) {
	for _, expr := range exprs {
		if name, ok := expr.(*ast.IdentExpr); ok {
			n.handled[name.Value] = true
		}
	}
}

// addMethod takes the target of an assignment, or the key of a table's field.
func (n *names) addMethod(target ast.Expr) {
	if field, ok := target.(*ast.AttrGetExpr); ok {
		target = field.Key
	}
	if name, ok := target.(*ast.StringExpr); ok {
		n.methods[name.Value] = true
	}
}

func (n *names) setsDeletionMessage() bool { return n.methods["deletionMessage"] }

func isCallOf(call *ast.FuncCallExpr, function string) bool {
	name, ok := call.Func.(*ast.IdentExpr)
	return ok && name.Value == function
}
