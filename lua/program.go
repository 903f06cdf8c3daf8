package lua

import (
	"fmt"
	"slices"
	"strconv"

	glua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/hookhealth/hookhealth/internal/luaast"
)

// A program is a script compiled with calls to hooks where the VM has none: at
// the two operations that can allocate without bound, and at each statement if
// it is traced.
type program struct {
	proto   *glua.FunctionProto
	globals []string
	// reflective is set if the script could notice our shortcuts, by looking at
	// its own environment or at metatables. It then gets none.
	reflective bool
	lines      []int // that start a statement
}

// A hook is called as a string constant, which link swaps for the function. No
// name is added that a script could see or replace.
const (
	concatHook = "\x00concat"
	indexHook  = "\x00index"
	lineHook   = "\x00line"
)

var hooks = map[glua.LString]*glua.LFunction{
	concatHook: {IsG: true, GFunction: chargeOperand},
	indexHook:  {IsG: true, GFunction: checkIndex},
	lineHook:   {IsG: true, GFunction: recordLine},
}

func compile(source, name string, traced bool) (p *program, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			p, err = nil, fmt.Errorf("gopher-lua cannot compile the script: %v", cause)
		}
	}()
	chunk, err := luaast.Parse(source, name)
	if err != nil {
		return nil, err
	}
	p = &program{}
	chunk = luaast.Walk(chunk, luaast.Visitor{
		Global: func(name *ast.IdentExpr) {
			p.globals = append(p.globals, name.Value)
			p.reflective = p.reflective || reflectiveGlobals[name.Value]
		},
		Expr: guardExpr,
		Stmt: func(s ast.Stmt) []ast.Stmt {
			guardAssignment(s)
			if _, label := s.(*ast.LabelStmt); !traced || label {
				return []ast.Stmt{s}
			}
			p.lines = append(p.lines, s.Line())
			line := &ast.NumberExpr{Value: strconv.Itoa(s.Line())}
			line.SetLine(s.Line())
			return []ast.Stmt{&ast.FuncCallStmt{Expr: call(lineHook, line)}, s}
		},
	})
	p.globals, p.lines = sortedSet(p.globals), sortedSet(p.lines)
	if p.proto, err = glua.Compile(chunk, name); err != nil {
		return nil, err
	}
	link(p.proto)
	return p, nil
}

func sortedSet[T string | int](items []T) []T {
	slices.Sort(items)
	return slices.Compact(items)
}

func guardExpr(expr ast.Expr) ast.Expr {
	switch e := expr.(type) {
	case *ast.StringConcatOpExpr:
		e.Lhs, e.Rhs = guard(concatHook, e.Lhs), guard(concatHook, e.Rhs)
	case *ast.TableExpr:
		for _, field := range e.Fields {
			field.Key = guard(indexHook, field.Key)
		}
	}
	return expr
}

func guardAssignment(s ast.Stmt) {
	if assign, ok := s.(*ast.AssignStmt); ok {
		for _, target := range assign.Lhs {
			if field, ok := target.(*ast.AttrGetExpr); ok {
				field.Key = guard(indexHook, field.Key)
			}
		}
	}
}

// guard passes e through a hook, unless e is a string that is already counted.
func guard(hook string, e ast.Expr) ast.Expr {
	switch e.(type) {
	case nil, *ast.StringExpr, *ast.StringConcatOpExpr:
		return e
	}
	return call(hook, e)
}

func call(hook string, arg ast.Expr) ast.Expr {
	c := &ast.FuncCallExpr{Func: &ast.StringExpr{Value: hook}, Args: []ast.Expr{arg}, AdjustRet: true}
	c.SetLine(arg.Line())
	c.Func.SetLine(arg.Line())
	return c
}

func link(proto *glua.FunctionProto) {
	for i, constant := range proto.Constants {
		if name, ok := constant.(glua.LString); ok && hooks[name] != nil {
			proto.Constants[i] = hooks[name]
		}
	}
	for _, inner := range proto.FunctionPrototypes {
		link(inner)
	}
}
