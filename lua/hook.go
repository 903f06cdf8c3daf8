package lua

import (
	"strconv"

	glua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
)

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

// lineCall returns a statement that tells the trace that a line is about to run.
func lineCall(line int) ast.Stmt {
	number := &ast.NumberExpr{Value: strconv.Itoa(line)}
	number.SetLine(line)
	return &ast.FuncCallStmt{Expr: call(lineHook, number)}
}

// guardExpr adds hooks to a concatenation, and to the keys of a new table.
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

// guardAssignment adds a hook to each key that a statement writes to.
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

// link puts each hook in the place of the constant that names it.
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
