package script

import (
	"fmt"
	"slices"

	"github.com/yuin/gopher-lua/ast"

	"github.com/hookhealth/hookhealth/internal/kube/fieldpath"
	"github.com/hookhealth/hookhealth/lua/luaast"
)

// A comparison is a script's test of a field against a constant.
type comparison struct {
	// path starts with a variable, which is obj if the field is known to be the object's.
	path  []string
	value any
}

func (c comparison) field() string { return c.path[len(c.path)-1] }

// A mapLoop is a loop with pairs over a field of the object.
type mapLoop struct {
	*ast.GenericForStmt
	// path leads from the top of the object to the field.
	path []string
}

// A probe makes up objects from the fields and constants that a script names, to find
// one on which order matters. Only a run can show that, so no rule guesses at it.
type probe struct {
	budget
	// aliases has the path that each local is declared with, such as obj.status.
	aliases     map[string][]string
	fields      [][]string
	comparisons []comparison
	loops       []mapLoop
	// params has the names of the parameters of the script's functions.
	params []string
	// isCompared has each of the comparisons, as text.
	isCompared map[string]bool
}

func newProbe(p *program) *probe {
	pr := &probe{budget: budget{program: p}, aliases: map[string][]string{}, isCompared: map[string]bool{}}
	luaast.Walk(p.chunk, luaast.Visitor{Expr: pr.readExpr, Stmt: pr.readStmt})
	pr.charge(p.trials[0].onNew)
	return pr
}

func (p *probe) readExpr(expr ast.Expr) ast.Expr {
	switch e := expr.(type) {
	case *ast.AttrGetExpr:
		path := p.pathOf(e)
		if path != nil {
			p.fields = append(p.fields, path)
		}
	case *ast.FunctionExpr:
		p.params = append(p.params, e.ParList.Names...)
	case *ast.RelationalOpExpr:
		p.addComparison(e.Lhs, e.Rhs)
		p.addComparison(e.Rhs, e.Lhs)
	}
	return expr
}

func (p *probe) addComparison(side, other ast.Expr) {
	c := comparison{path: p.pathOf(side), value: constantOf(other)}
	if _, isNumber := c.value.(float64); isNumber {
		return
	}
	if text := fmt.Sprintf("%q %#v", c.path, c.value); c.path != nil && c.value != nil && !p.isCompared[text] {
		p.isCompared[text] = true
		p.comparisons = append(p.comparisons, c)
	}
}

func (p *probe) readStmt(stmt ast.Stmt) []ast.Stmt {
	switch s := stmt.(type) {
	case *ast.LocalAssignStmt:
		for i, name := range s.Names {
			p.aliases[name] = p.pathOf(nthOf(s.Exprs, i))
		}
	case *ast.FuncDefStmt:
		p.params = append(p.params, s.Func.ParList.Names...)
	case *ast.GenericForStmt:
		call, isCall := s.Exprs[0].(*ast.FuncCallExpr)
		if isCall && isCallOf(call, "pairs") {
			path := p.pathOf(nthOf(call.Args, 0))
			if len(path) > 1 && path[0] == "obj" {
				p.loops = append(p.loops, mapLoop{GenericForStmt: s, path: path[1:]})
			}
		}
	}
	return []ast.Stmt{stmt}
}

// pathOf is [luaast.Path], which sees through locals, and through guards for nil as
// in "a and a.b or {}".
func (p *probe) pathOf(expr ast.Expr) []string {
	switch e := expr.(type) {
	case *ast.IdentExpr:
		alias := p.aliases[e.Value]
		if alias != nil {
			return alias
		}
		return []string{e.Value}
	case *ast.LogicalOpExpr:
		if e.Operator == "and" {
			return p.pathOf(e.Rhs)
		}
		return p.pathOf(e.Lhs)
	case *ast.AttrGetExpr:
		parent := p.pathOf(e.Object)
		key, ok := e.Key.(*ast.StringExpr)
		if ok && parent != nil {
			return append(slices.Clip(parent), key.Value)
		}
	}
	return nil
}

// fieldsOf returns the paths that the script reads below any of some variables.
func (p *probe) fieldsOf(variables ...string) [][]string {
	var fields [][]string
	for _, path := range p.fields {
		if slices.Contains(variables, path[0]) {
			fields = append(fields, path[1:])
		}
	}
	return fields
}

// comparisonsOf returns the comparisons of some variables or their fields, with paths below them.
func (p *probe) comparisonsOf(variables ...string) []comparison {
	var found []comparison
	for _, c := range p.comparisons {
		if slices.Contains(variables, c.path[0]) {
			found = append(found, comparison{path: c.path[1:], value: c.value})
		}
	}
	return found
}

// backgrounds returns objects that may get the script as far as its loops: a bare one,
// those with a number in each field that it reads of the spec and then of the status,
// and one for each constant that it compares a field with.
func (p *probe) backgrounds() []map[string]any {
	bare := func() map[string]any {
		object := newObject(p.GroupKind, specFields(p.chunk), 1)
		object["status"] = map[string]any{"observedGeneration": 1}
		return object
	}
	full := bare()
	for _, path := range p.fieldsOf("obj") {
		if path[0] == "status" {
			fill(full, path, 1)
		}
	}
	// Most of the flags in a spec, such as paused, end a script early.
	plain := bare()
	plain["spec"] = map[string]any{}

	objects := []map[string]any{plain, bare(), full}
	for _, c := range p.comparisonsOf("obj") {
		if len(c.path) > 1 {
			objects = append(objects, fieldpath.With(plain, c.path, c.value))
		}
	}
	return objects
}
