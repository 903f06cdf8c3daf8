package lua

import (
	"fmt"
	"slices"

	glua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/hookhealth/hookhealth/lua/luaast"
)

// A program is a compiled script. The VM has no hooks, so calls to ours are
// compiled in: at the two operations that can allocate without bound, and at each
// statement if the script is traced.
type program struct {
	proto *glua.FunctionProto
	// globals are the global names that the script mentions.
	globals []string
	// reflective is set if the script can look at its own environment or at
	// metatables. It would notice a reused VM or an object that fills as it is
	// read, so it gets neither.
	reflective bool
	// lines are those on which a statement starts, if the script is traced.
	lines []int
}

func compile(source, name string, traced bool) (p *program, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			p = nil
			err = fmt.Errorf("gopher-lua cannot compile the script: %v", cause)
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
			_, isLabel := s.(*ast.LabelStmt)
			if !traced || isLabel {
				return []ast.Stmt{s}
			}
			p.lines = append(p.lines, s.Line())
			return []ast.Stmt{lineCall(s.Line()), s}
		},
	})
	p.globals = sortedSet(p.globals)
	p.lines = sortedSet(p.lines)

	p.proto, err = glua.Compile(chunk, name)
	if err != nil {
		return nil, err
	}
	link(p.proto)
	return p, nil
}

func sortedSet[T string | int](items []T) []T {
	slices.Sort(items)
	return slices.Compact(items)
}
