package script

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/yuin/gopher-lua/ast"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/lua"
	"github.com/hookhealth/hookhealth/lua/luaast"
)

// A use is what a script does with a variable's value. For a nil, each does more harm
// than the one before.
type use int

const (
	passed    use = iota // it is assigned to something, or given to a function
	tested               // it is a condition, or is compared with nil
	compared             // with == or ~=
	returned             // by the script or by a function
	asStatus             // it is put in a field named status
	needed               // it is indexed, called or computed with, which fails for nil
	filledIn             // one of its fields is assigned
	overwrite            // it is not read at all
)

// A mention is one place where a script names a global.
type mention struct {
	line int
	use  use
	// other is the path on the other side of a comparison, or the one that is assigned.
	other []string
	// locals has the names in scope there.
	locals []string
}

// variables is what a script does with its variables.
type variables struct {
	// unset has the mentions of each global that neither the script nor Argo CD sets.
	unset map[string][]mention
	// own has the globals that only the script sets.
	own []string
	// declared has the names of the locals.
	declared map[string]bool
	// tables has the variables that are given a new table, and results those that are
	// returned or given a status.
	tables, results map[string]bool

	mentions map[ast.Expr]*mention
}

// givenGlobals asks the sandbox which globals it has. Those of the libraries count
// even where they are closed, since another rule reports that.
var givenGlobals = sync.OnceValue(func() []string {
	const source = `local names = {}
		for name in pairs(_G) do table.insert(names, name) end
		return {status = "Healthy", message = table.concat(names, " ")}`
	script, _ := lua.Compile(source, lua.Options{OpenLibs: true}) // It is a constant, and is tested.
	result, _ := script.Eval(map[string]any{})
	return slices.Sorted(slices.Values(strings.Fields(result.Message)))
})

// hiddenSetters let a script set a global without naming it.
var hiddenSetters = strings.Fields("_G getfenv setfenv load loadstring module")

const actionParams = "actionParams"

func readVariables(chunk []ast.Stmt, version argocd.Version) variables {
	v := variables{
		unset: map[string][]mention{}, declared: map[string]bool{},
		tables: map[string]bool{}, results: map[string]bool{}, mentions: map[ast.Expr]*mention{},
	}
	byName := map[string][]*mention{}
	var locals []string
	luaast.Walk(chunk, luaast.Visitor{
		Scope: func(names []string) { locals = names },
		Global: func(name *ast.IdentExpr) {
			v.mentions[name] = &mention{line: name.Line(), locals: slices.Clone(locals)}
			byName[name.Value] = append(byName[name.Value], v.mentions[name])
		},
		Expr: v.readExpr,
		Stmt: v.readStmt,
	})
	if slices.ContainsFunc(hiddenSetters, func(name string) bool { return byName[name] != nil }) {
		return v
	}

	for _, name := range slices.Sorted(maps.Keys(byName)) {
		isTooNew := name == actionParams && !version.Has(argocd.ActionParams)
		switch {
		case slices.Contains(givenGlobals(), name) && !isTooNew:
		case slices.ContainsFunc(byName[name], func(m *mention) bool { return m.use == overwrite }):
			v.own = append(v.own, name)
		default:
			for _, m := range byName[name] {
				v.unset[name] = append(v.unset[name], *m)
			}
		}
	}
	return v
}

// mark records the use of those expressions that are globals.
func (v variables) mark(u use, exprs ...ast.Expr) {
	for _, expr := range exprs {
		if m, isGlobal := v.mentions[expr]; isGlobal {
			m.use = u
		}
	}
}

func (v variables) readExpr(expr ast.Expr) ast.Expr {
	switch e := expr.(type) {
	case *ast.AttrGetExpr:
		v.mark(needed, e.Object)
	case *ast.FuncCallExpr:
		v.mark(needed, e.Func, e.Receiver)
		if isCallOf(e, "pairs") || isCallOf(e, "ipairs") {
			v.mark(needed, e.Args...)
		}
		if isCallOf(e, "type") {
			v.mark(tested, e.Args...)
		}
		if slices.Equal(luaast.Path(e.Func), []string{"table", "insert"}) && len(e.Args) > 0 {
			v.mark(filledIn, e.Args[0])
		}
	case *ast.ArithmeticOpExpr:
		v.mark(needed, e.Lhs, e.Rhs)
	case *ast.StringConcatOpExpr:
		v.mark(needed, e.Lhs, e.Rhs)
	case *ast.UnaryMinusOpExpr:
		v.mark(needed, e.Expr)
	case *ast.UnaryLenOpExpr:
		v.mark(needed, e.Expr)
	case *ast.UnaryNotOpExpr:
		v.mark(tested, e.Expr)
	case *ast.LogicalOpExpr:
		v.mark(tested, e.Lhs)
	case *ast.RelationalOpExpr:
		v.readComparison(e.Operator, e.Lhs, e.Rhs)
		v.readComparison(e.Operator, e.Rhs, e.Lhs)
	case *ast.TableExpr:
		for _, field := range e.Fields {
			key, ok := field.Key.(*ast.StringExpr)
			if ok && key.Value == "status" {
				v.mark(asStatus, field.Value)
			}
		}
	}
	return expr
}

func (v variables) readComparison(operator string, side, other ast.Expr) {
	m, isGlobal := v.mentions[side]
	_, withNil := other.(*ast.NilExpr)
	switch {
	case !isGlobal:
	case operator != "==" && operator != "~=":
		m.use = needed
	case withNil:
		m.use = tested
	default:
		m.use, m.other = compared, luaast.Path(other)
	}
}

func (v variables) readStmt(stmt ast.Stmt) []ast.Stmt {
	switch s := stmt.(type) {
	case *ast.AssignStmt:
		for i, target := range s.Lhs {
			v.readAssignment(target, nthOf(s.Rhs, i))
		}
	case *ast.LocalAssignStmt:
		v.declare(s.Names)
		for i, name := range s.Names {
			v.readAssignment(&ast.IdentExpr{Value: name}, nthOf(s.Exprs, i))
		}
	case *ast.GenericForStmt:
		v.declare(s.Names)
	case *ast.FuncDefStmt:
		v.readAssignment(s.Name.Func, s.Func)
		v.mark(filledIn, s.Name.Receiver)
	case *ast.IfStmt:
		v.mark(tested, s.Condition)
	case *ast.WhileStmt:
		v.mark(tested, s.Condition)
	case *ast.ReturnStmt:
		v.mark(returned, s.Exprs...)
		path := luaast.Path(nthOf(s.Exprs, 0))
		if len(path) == 1 {
			v.results[path[0]] = true
		}
	}
	return []ast.Stmt{stmt}
}

func (v variables) readAssignment(target, value ast.Expr) {
	switch t := target.(type) {
	case *ast.IdentExpr:
		v.mark(overwrite, t)
		if _, isTable := value.(*ast.TableExpr); isTable {
			v.tables[t.Value] = true
		}
	case *ast.AttrGetExpr:
		path := luaast.Path(t)
		if m, isGlobal := v.mentions[t.Object]; isGlobal {
			m.use, m.other = filledIn, path
		}
		if len(path) == 2 && path[1] == "status" {
			v.mark(asStatus, value)
			v.results[path[0]] = true
		}
	}
}

func (v variables) declare(names []string) {
	for _, name := range names {
		v.declared[name] = true
	}
}

func nthOf(exprs []ast.Expr, i int) ast.Expr {
	if i < len(exprs) {
		return exprs[i]
	}
	return nil
}
