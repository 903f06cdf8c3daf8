package script

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/yuin/gopher-lua/ast"

	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/kube/redact"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/lua"
	"github.com/hookhealth/hookhealth/lua/luaast"
)

var listWithHolesRule = rule.Rule[*program]{
	ID:       "list-with-holes",
	Severity: finding.Warning,
	If:       isWritten,
	Check:    checkListWithHoles,
	Doc:      "A script fills a list by index and can leave a place empty, on which `table.concat` fails.",
}

func checkListWithHoles(p *program) []rule.Problem {
	var problems []rule.Problem
	reported := map[int]bool{}
	for _, r := range p.explored().runs {
		list := p.listWithHole(r.failure)
		if list == "" || reported[r.failure.Line] {
			continue
		}
		reported[r.failure.Line] = true
		problems = append(problems, rule.Problem{
			At: p.atLine(r.failure.Line),
			Message: redact.Text(p.sayf("the list %s has a hole, on which table.concat fails (%s), so an object reads Unknown if it is like %s",
				list, r.failure.Summary, r.example())),
			Fix: fmt.Sprintf("start %[1]s as {}, add each item that belongs in it with table.insert(%[1]s, item), and assign to no index", list),
		})
	}
	return problems
}

// listWithHole names the list, if a failure is that of table.concat on a hole that the script
// has left by assigning to an index. Otherwise it is "". The failure may be nil.
func (p *program) listWithHole(failure *lua.Error) string {
	if failure == nil || !strings.HasPrefix(failure.Summary, "invalid value (nil) at index") {
		return ""
	}
	var indexed []string
	luaast.Walk(p.chunk, luaast.Visitor{Stmt: func(stmt ast.Stmt) []ast.Stmt {
		eachAssignment(stmt, func(target, _ ast.Expr) {
			if item, ok := target.(*ast.AttrGetExpr); ok && p.mayLeaveHole(item.Key) {
				indexed = append(indexed, strings.Join(luaast.Path(item.Object), "."))
			}
		})
		return []ast.Stmt{stmt}
	}})
	var passed string
	for _, call := range p.names.calls {
		isConcat := slices.Equal(luaast.Path(call.Func), []string{"table", "concat"})
		if !isConcat || call.Line() != failure.Line {
			continue
		}
		list := strings.Join(luaast.Path(nthOf(call.Args, 0)), ".")
		if slices.Contains(indexed, list) {
			return list
		}
		// A function may be given the list under another name.
		for _, source := range p.resolver.sources[list] {
			if name := strings.Join(luaast.Path(source), "."); slices.Contains(indexed, name) {
				passed = cmp.Or(passed, name)
			}
		}
	}
	return passed
}

// mayLeaveHole is false for a name, for #list + 1, and for an index that the object gives: real
// ones may have no gaps, where those that are made up do.
func (p *program) mayLeaveHole(key ast.Expr) bool {
	switch e := key.(type) {
	case *ast.StringExpr, *ast.UnaryLenOpExpr:
		return false
	case *ast.ArithmeticOpExpr:
		return p.mayLeaveHole(e.Lhs) && p.mayLeaveHole(e.Rhs)
	}
	return p.resolver.resolve(key).path == nil
}
