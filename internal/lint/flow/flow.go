// Package flow follows every path through a Lua chunk, to find what each return
// can hold in its status and message.
//
// It tracks constants through variables and their fields. Whatever it cannot
// follow is [Unknown], so it can miss a fault, and invents one only where two
// conditions exclude each other.
package flow

import (
	"slices"

	"github.com/yuin/gopher-lua/ast"

	"github.com/hookhealth/hookhealth/internal/luaast"
)

// A Kind is what is known of a value.
type Kind int

// The kinds.
const (
	Unknown Kind = iota
	Nil
	String // a constant
	Table
	Other // a number, a boolean or a function
)

// A Value is one thing that a place can hold.
type Value struct {
	Kind Kind
	Text string
	Line int // where it is written
	// Overwritten is set if some path replaces it, as it would a placeholder.
	Overwritten bool
}

// A Return is a return statement, or the end of the chunk.
type Return struct {
	Line       int
	InFunction bool
	// Status and Message are set if the Value can be a table.
	Value, Status, Message []Value
}

// Returns returns every way for a chunk to end, or nothing if it uses goto.
func Returns(chunk []ast.Stmt) []Return {
	a := &analysis{escaped: map[string]bool{}, overwritten: map[Value]bool{}, undefined: undefinedGlobals(chunk)}
	functions, hasGoto := a.survey(chunk)
	if hasGoto {
		return nil
	}
	if end := a.block(chunk, state{}); end != nil {
		a.returns = append(a.returns, Return{Line: lastLine(chunk), Value: []Value{{Kind: Nil}}})
	}
	a.inFunction = true
	for _, body := range functions {
		a.block(body, state{})
	}
	for _, r := range a.returns {
		for _, values := range [][]Value{r.Status, r.Message} {
			for i, v := range values {
				values[i].Overwritten = a.overwritten[v]
			}
		}
	}
	return a.returns
}

func lastLine(chunk []ast.Stmt) int {
	if len(chunk) == 0 {
		return 1
	}
	return max(chunk[len(chunk)-1].Line(), chunk[len(chunk)-1].LastLine())
}

type analysis struct {
	// escaped has the names that a function can change, and "name." for those
	// whose fields can change out of sight, there or under another name.
	escaped     map[string]bool
	overwritten map[Value]bool
	undefined   map[*ast.IdentExpr]bool
	inFunction  bool
	broken      state // at the breaks of the current loop
	returns     []Return
}

// survey finds the names that escape, and the bodies of all functions.
func (a *analysis) survey(chunk []ast.Stmt) (functions [][]ast.Stmt, hasGoto bool) {
	escape := func(exprs ...ast.Expr) {
		for _, e := range exprs {
			if name, ok := e.(*ast.IdentExpr); ok {
				a.escaped[name.Value+"."] = true
			}
		}
	}
	luaast.Walk(chunk, luaast.Visitor{
		Expr: func(expr ast.Expr) ast.Expr {
			switch e := expr.(type) {
			case *ast.FuncCallExpr:
				escape(append(slices.Clip(e.Args), e.Receiver)...)
			case *ast.LogicalOpExpr:
				escape(e.Lhs, e.Rhs)
			case *ast.TableExpr:
				for _, field := range e.Fields {
					escape(field.Value)
				}
			case *ast.FunctionExpr:
				functions = append(functions, e.Stmts)
			}
			return expr
		},
		Stmt: func(stmt ast.Stmt) []ast.Stmt {
			switch s := stmt.(type) {
			case *ast.AssignStmt:
				escape(s.Rhs...)
			case *ast.LocalAssignStmt:
				escape(s.Exprs...)
			case *ast.FuncDefStmt:
				functions = append(functions, s.Func.Stmts)
			case *ast.GotoStmt:
				hasGoto = true
			}
			return []ast.Stmt{stmt}
		},
	})
	for _, body := range functions {
		luaast.Walk(body, luaast.Visitor{Global: func(name *ast.IdentExpr) { a.escaped[name.Value], a.escaped[name.Value+"."] = true, true }})
	}
	return functions, hasGoto
}

// block returns the state after some statements, or nil if no path gets there.
func (a *analysis) block(stmts []ast.Stmt, s state) state {
	outer := state{}
	for _, stmt := range stmts {
		if s == nil {
			break
		}
		if local, ok := stmt.(*ast.LocalAssignStmt); ok {
			for _, name := range local.Names {
				if _, saved := outer[name]; !saved {
					outer[name] = s.get(name)
				}
			}
		}
		s = a.statement(stmt, s)
	}
	for name, v := range outer {
		s = s.with(name, v)
	}
	return s
}

func (a *analysis) statement(stmt ast.Stmt, s state) state {
	switch st := stmt.(type) {
	case *ast.LocalAssignStmt:
		for i, name := range st.Names {
			s = s.with(name, a.nth(st.Exprs, i, s, st.Line()))
		}
	case *ast.AssignStmt:
		before := s
		for i, target := range st.Lhs {
			s = a.assign(s, target, a.nth(st.Rhs, i, before, st.Line()))
		}
	case *ast.DoBlockStmt:
		return a.block(st.Stmts, s)
	case *ast.IfStmt:
		if _, always := st.Condition.(*ast.TrueExpr); always {
			return a.block(st.Then, s)
		}
		tested := s.forget(st.Condition)
		return merge(a.block(st.Then, tested), a.block(st.Else, tested))
	case *ast.WhileStmt:
		_, endless := st.Condition.(*ast.TrueExpr)
		return a.loop(st.Stmts, s.forget(st.Condition), endless)
	case *ast.RepeatStmt:
		return a.loop(st.Stmts, s, false).forget(st.Condition)
	case *ast.NumberForStmt:
		return a.loop(st.Stmts, s, false)
	case *ast.GenericForStmt:
		for _, name := range st.Names {
			s = s.with(name, unknown)
		}
		return a.loop(st.Stmts, s, false)
	case *ast.BreakStmt:
		a.broken = merge(a.broken, s)
		return nil
	case *ast.FuncCallStmt:
		if name, ok := st.Expr.(*ast.FuncCallExpr).Func.(*ast.IdentExpr); ok && name.Value == "error" {
			return nil
		}
	case *ast.ReturnStmt:
		v := a.nth(st.Exprs, max(len(st.Exprs)-1, 0), s, st.Line()) // Argo CD takes the last
		a.returns = append(a.returns, Return{st.Line(), a.inFunction, v.self, slices.Clone(v.status), slices.Clone(v.message)})
		return nil
	}
	return s
}

// loop goes through a body once. A second time would add only what one round
// hands to the next, and nested loops would make that exponential.
func (a *analysis) loop(body []ast.Stmt, s state, endless bool) state {
	outer := a.broken
	defer func() { a.broken = outer }()
	a.broken = nil
	after := a.block(body, s)
	if endless {
		return a.broken
	}
	return merge(merge(s, after), a.broken)
}
