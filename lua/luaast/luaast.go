// Package luaast parses Lua with gopher-lua's parser and walks the tree, which
// that library leaves to its users.
package luaast

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/yuin/gopher-lua/ast"
	"github.com/yuin/gopher-lua/parse"
)

// A script is limited in size and depth, because gopher-lua's compiler recurses
// without bound and takes time quadratic in the number of constants.
const (
	maxSource = 256 << 10
	maxDepth  = 2000
)

// Parse parses a chunk. The name is used in errors.
func Parse(source, name string) ([]ast.Stmt, error) {
	if len(source) > maxSource {
		return nil, fmt.Errorf("the script is larger than the limit of %d KiB", maxSource>>10)
	}
	chunk, err := parse.Parse(strings.NewReader(source), name)
	if err != nil {
		return nil, err
	}
	w := walker{}
	w.block(chunk)
	if w.tooDeep {
		return nil, errors.New("the script is nested too deeply")
	}
	return chunk, nil
}

// Path returns the names in a.b.c, or nil for any other expression.
func Path(expr ast.Expr) []string {
	switch e := expr.(type) {
	case *ast.IdentExpr:
		return []string{e.Value}
	case *ast.AttrGetExpr:
		if key, ok := e.Key.(*ast.StringExpr); ok {
			parent := Path(e.Object)
			if parent != nil {
				return append(parent, key.Value)
			}
		}
	}
	return nil
}

// A Visitor is called for the parts of a chunk, children first. Any field may
// be nil.
type Visitor struct {
	// Global sees each name that no local declares, whether read or assigned.
	Global func(*ast.IdentExpr)
	// Scope sees the locals that are in scope, just before each call of Global. It
	// must not keep or change them.
	Scope func(locals []string)
	// Expr returns the expression to put in place of the one it is given.
	Expr func(ast.Expr) ast.Expr
	// Stmt returns the statements to put in place of the one it is given.
	Stmt func(ast.Stmt) []ast.Stmt
}

// Walk visits a chunk and returns it with the visitor's replacements.
func Walk(chunk []ast.Stmt, v Visitor) []ast.Stmt {
	w := walker{Visitor: v}
	return w.block(chunk)
}

type walker struct {
	Visitor
	// locals has the names in scope, the innermost last.
	locals  []string
	depth   int
	tooDeep bool
}

func (w *walker) block(stmts []ast.Stmt, locals ...string) []ast.Stmt {
	defer w.leaveScope(len(w.locals))
	w.locals = append(w.locals, locals...)
	return w.stmts(stmts)
}

func (w *walker) leaveScope(locals int) { w.locals = w.locals[:locals] }

// descend goes one level down, and reports whether that is within the limit. The
// caller comes back up in either case.
func (w *walker) descend() bool {
	w.depth++
	w.tooDeep = w.tooDeep || w.depth > maxDepth
	return !w.tooDeep
}

func (w *walker) stmts(stmts []ast.Stmt) []ast.Stmt {
	defer func() { w.depth-- }()
	if !w.descend() {
		return stmts
	}
	var out []ast.Stmt
	for _, s := range stmts {
		w.stmt(s)
		if w.Stmt == nil {
			out = append(out, s)
		} else {
			out = append(out, w.Stmt(s)...)
		}
	}
	return out
}

func (w *walker) stmt(stmt ast.Stmt) {
	switch s := stmt.(type) {
	case *ast.AssignStmt:
		w.exprs(s.Lhs)
		w.exprs(s.Rhs)
	case *ast.LocalAssignStmt:
		// A local function can call itself, so its name is in scope in its body.
		if len(s.Names) == 1 && len(s.Exprs) == 1 {
			if _, recursive := s.Exprs[0].(*ast.FunctionExpr); recursive {
				w.locals = append(w.locals, s.Names...)
			}
		}
		w.exprs(s.Exprs)
		w.locals = append(w.locals, s.Names...)
	case *ast.FuncCallStmt:
		w.visit(&s.Expr)
	case *ast.DoBlockStmt:
		s.Stmts = w.block(s.Stmts)
	case *ast.WhileStmt:
		w.visit(&s.Condition)
		s.Stmts = w.block(s.Stmts)
	case *ast.RepeatStmt:
		// The scope ends after the condition, which can see the body's locals.
		defer w.leaveScope(len(w.locals))
		s.Stmts = w.stmts(s.Stmts)
		w.visit(&s.Condition)
	case *ast.IfStmt:
		w.visit(&s.Condition)
		s.Then = w.block(s.Then)
		s.Else = w.block(s.Else)
	case *ast.NumberForStmt:
		w.visit(&s.Init, &s.Limit, &s.Step)
		s.Stmts = w.block(s.Stmts, s.Name)
	case *ast.GenericForStmt:
		w.exprs(s.Exprs)
		s.Stmts = w.block(s.Stmts, s.Names...)
	case *ast.FuncDefStmt:
		w.visit(&s.Name.Func, &s.Name.Receiver)
		params := parameters(s.Func)
		if s.Name.Receiver != nil {
			params = append([]string{"self"}, params...)
		}
		s.Func.Stmts = w.block(s.Func.Stmts, params...)
	case *ast.ReturnStmt:
		w.exprs(s.Exprs)
	}
}

func (w *walker) exprs(exprs []ast.Expr) {
	for i := range exprs {
		w.visit(&exprs[i])
	}
}

func (w *walker) visit(slots ...*ast.Expr) {
	for _, slot := range slots {
		if *slot == nil {
			continue
		}
		if w.descend() {
			w.children(*slot)
		}
		w.depth--
		if w.Expr != nil {
			*slot = w.Expr(*slot)
		}
	}
}

func (w *walker) children(expr ast.Expr) {
	switch e := expr.(type) {
	case *ast.IdentExpr:
		if w.Global != nil && !slices.Contains(w.locals, e.Value) {
			if w.Scope != nil {
				w.Scope(w.locals)
			}
			w.Global(e)
		}
	case *ast.AttrGetExpr:
		w.visit(&e.Object, &e.Key)
	case *ast.TableExpr:
		for _, field := range e.Fields {
			w.visit(&field.Key, &field.Value)
		}
	case *ast.FuncCallExpr:
		w.visit(&e.Func, &e.Receiver)
		w.exprs(e.Args)
	case *ast.LogicalOpExpr:
		w.visit(&e.Lhs, &e.Rhs)
	case *ast.RelationalOpExpr:
		w.visit(&e.Lhs, &e.Rhs)
	case *ast.StringConcatOpExpr:
		w.visit(&e.Lhs, &e.Rhs)
	case *ast.ArithmeticOpExpr:
		w.visit(&e.Lhs, &e.Rhs)
	case *ast.UnaryMinusOpExpr:
		w.visit(&e.Expr)
	case *ast.UnaryNotOpExpr:
		w.visit(&e.Expr)
	case *ast.UnaryLenOpExpr:
		w.visit(&e.Expr)
	case *ast.FunctionExpr:
		e.Stmts = w.block(e.Stmts, parameters(e)...)
	}
}

// parameters includes arg, in which Lua 5.1 gives a function its "..." as a table.
func parameters(function *ast.FunctionExpr) []string {
	if function.ParList.HasVargs {
		return append([]string{"arg"}, function.ParList.Names...)
	}
	return function.ParList.Names
}
