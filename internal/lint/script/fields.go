package script

import (
	"slices"
	"strconv"

	"github.com/yuin/gopher-lua/ast"

	"github.com/hookhealth/hookhealth/internal/kube/fieldpath"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/lint/schema"
	"github.com/hookhealth/hookhealth/lua/luaast"
)

// A resolver says which field of the object an expression is. A name stands for a field
// only if everything that the script ever gives that name is the same field. That needs
// no scopes, and errs only if one name is a local here and an unset global there.
type resolver struct {
	// sources has what each name is given. A nil is something unknown.
	sources  map[string][]ast.Expr
	resolved map[string]field
}

// A field is a place in the object.
type field struct {
	// path is nil for an expression that is no field, and empty for the whole object.
	path []string
	// hasDefault is set if a constant may stand in for it, as in status.phase or "New".
	hasDefault bool
	// mayBeFalse is set if it comes after an "and".
	mayBeFalse bool
}

func newResolver(chunk []ast.Stmt) *resolver {
	r := &resolver{sources: map[string][]ast.Expr{}, resolved: map[string]field{}}
	functions := map[string][]*ast.FunctionExpr{}
	calls := map[string][]*ast.FuncCallExpr{}
	mentions := map[string]int{}
	var all []*ast.FunctionExpr
	give := func(target, value ast.Expr) {
		name, ok := target.(*ast.IdentExpr)
		if !ok {
			return
		}
		r.sources[name.Value] = append(r.sources[name.Value], value)
		if function, ok := value.(*ast.FunctionExpr); ok {
			functions[name.Value] = append(functions[name.Value], function)
		}
	}
	luaast.Walk(chunk, luaast.Visitor{
		Expr: func(expr ast.Expr) ast.Expr {
			switch e := expr.(type) {
			case *ast.IdentExpr:
				mentions[e.Value]++
			case *ast.FunctionExpr:
				all = append(all, e)
			case *ast.FuncCallExpr:
				if name, ok := e.Func.(*ast.IdentExpr); ok {
					calls[name.Value] = append(calls[name.Value], e)
					mentions[name.Value]--
				}
			}
			return expr
		},
		Stmt: func(stmt ast.Stmt) []ast.Stmt {
			if definition, ok := stmt.(*ast.FuncDefStmt); ok {
				all = append(all, definition.Func)
				if name, ok := definition.Name.Func.(*ast.IdentExpr); ok {
					mentions[name.Value]--
				}
			}
			eachAssignment(stmt, give)
			return []ast.Stmt{stmt}
		},
	})

	// A function's arguments are known if it is only ever called, and by its one name.
	callsOf := map[*ast.FunctionExpr][]*ast.FuncCallExpr{}
	for name, defined := range functions {
		if len(r.sources[name]) == 1 && mentions[name] == 0 {
			callsOf[defined[0]] = calls[name]
		}
	}
	for _, function := range all {
		for i, name := range function.ParList.Names {
			if callsOf[function] == nil {
				r.sources[name] = append(r.sources[name], nil)
			}
			for _, call := range callsOf[function] {
				r.sources[name] = append(r.sources[name], nthOf(call.Args, i))
			}
		}
	}
	return r
}

// eachAssignment calls give for each target of a statement. The value is nil if it is unknown.
func eachAssignment(stmt ast.Stmt, give func(target, value ast.Expr)) {
	switch s := stmt.(type) {
	case *ast.LocalAssignStmt:
		// Without a value it is nil, which is no other field.
		for i := 0; i < len(s.Names) && len(s.Exprs) > 0; i++ {
			give(&ast.IdentExpr{Value: s.Names[i]}, nthOf(s.Exprs, i))
		}
	case *ast.AssignStmt:
		for i, target := range s.Lhs {
			give(target, nthOf(s.Rhs, i))
		}
	case *ast.FuncDefStmt:
		give(s.Name.Func, s.Func)
	case *ast.NumberForStmt:
		give(&ast.IdentExpr{Value: s.Name}, nil)
	case *ast.GenericForStmt:
		call, isCall := s.Exprs[0].(*ast.FuncCallExpr)
		for i, name := range s.Names {
			var value ast.Expr
			if i == 1 && isCall && len(call.Args) > 0 && (isCallOf(call, "ipairs") || isCallOf(call, "pairs")) {
				value = &ast.AttrGetExpr{Object: call.Args[0], Key: &ast.NumberExpr{}}
			}
			give(&ast.IdentExpr{Value: name}, value)
		}
	}
}

func (r *resolver) resolve(expr ast.Expr) field {
	switch e := expr.(type) {
	case *ast.IdentExpr:
		return r.name(e.Value)
	case *ast.AttrGetExpr:
		parent, step := r.resolve(e.Object), fieldpath.Item
		if key, ok := e.Key.(*ast.StringExpr); ok {
			step = key.Value
		}
		if parent.path != nil {
			return field{path: append(slices.Clip(parent.path), step)}
		}
	case *ast.LogicalOpExpr:
		switch {
		case e.Operator == "and":
			f := r.resolve(e.Rhs)
			f.mayBeFalse = true
			return f
		case isNothing(e.Rhs):
			return r.resolve(e.Lhs)
		case constantOf(e.Rhs) != nil:
			return field{path: r.resolve(e.Lhs).path, hasDefault: true}
		}
	}
	return field{}
}

func (r *resolver) name(name string) field {
	if f, ok := r.resolved[name]; ok {
		return f
	}
	// While its sources are followed, a name that is given itself is no field, unless it is obj.
	var f field
	isFirst := name != "obj"
	if !isFirst {
		f.path = []string{}
	}
	r.resolved[name] = f
	for _, source := range r.sources[name] {
		if isNothing(source) || slices.Equal(luaast.Path(source), []string{name}) {
			continue
		}
		other := r.resolve(source)
		if other.path == nil || (!isFirst && !slices.Equal(other.path, f.path)) {
			f = field{}
			break
		}
		f = field{path: other.path, hasDefault: f.hasDefault || other.hasDefault, mayBeFalse: f.mayBeFalse || other.mayBeFalse}
		isFirst = false
	}
	r.resolved[name] = f
	return f
}

// isNothing reports whether an expression is nil or {}, which stand in for a missing field.
func isNothing(expr ast.Expr) bool {
	_, isNil := expr.(*ast.NilExpr)
	table, isTable := expr.(*ast.TableExpr)
	return isNil || (isTable && len(table.Fields) == 0)
}

// constantOf returns a string, a float64 or a bool, or else nil.
func constantOf(expr ast.Expr) any {
	switch e := expr.(type) {
	case *ast.StringExpr:
		return e.Value
	case *ast.TrueExpr:
		return true
	case *ast.FalseExpr:
		return false
	case *ast.NumberExpr:
		if number, err := strconv.ParseFloat(e.Value, 64); err == nil {
			return number
		}
	}
	return nil
}

// reads returns the script's uses of the object's fields, other than of those that it
// writes itself.
func (p *program) reads() []schema.Read {
	r := p.resolver
	var reads []schema.Read
	var written [][]string
	add := func(expr ast.Expr, read schema.Read) {
		read.At = func() rule.Place { return p.atLine(expr.Line()) }
		if len(read.Path) > 0 {
			reads = append(reads, read)
		}
	}
	luaast.Walk(p.chunk, luaast.Visitor{
		Expr: func(expr ast.Expr) ast.Expr {
			switch e := expr.(type) {
			case *ast.AttrGetExpr:
				// Below a variable, the field at fault is on the line that sets the variable.
				add(e, schema.Read{Path: r.resolve(e).path, Inherited: len(r.resolve(e.Object).path)})
			case *ast.RelationalOpExpr:
				side, other := e.Lhs, e.Rhs
				if constantOf(side) != nil {
					side, other = other, side
				}
				a, b, value := r.resolve(side), r.resolve(other), constantOf(other)
				if !a.hasDefault && !b.hasDefault && (value != false || !a.mayBeFalse) {
					isOrdering := e.Operator != "==" && e.Operator != "~="
					add(side, schema.Read{Path: a.path, Inherited: len(a.path), Value: value, Other: b.path, IsOrdering: isOrdering})
				}
			}
			return expr
		},
		Stmt: func(stmt ast.Stmt) []ast.Stmt {
			eachAssignment(stmt, func(target, value ast.Expr) {
				_, isField := target.(*ast.AttrGetExpr)
				path := r.resolve(target).path
				// The usual obj.status = obj.status or {} adds no field.
				given := r.resolve(value)
				addsNothing := isNothing(value) || (slices.Equal(given.path, path) && !given.hasDefault)
				if isField && path != nil && !addsNothing {
					written = append(written, path)
				}
			})
			return []ast.Stmt{stmt}
		},
	})
	return slices.DeleteFunc(reads, func(read schema.Read) bool {
		return slices.ContainsFunc(written, func(path []string) bool {
			return fieldpath.StartsWith(read.Path, path) || fieldpath.StartsWith(read.Other, path)
		})
	})
}
