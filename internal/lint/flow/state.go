package flow

import (
	"maps"
	"slices"
	"strings"

	"github.com/yuin/gopher-lua/ast"

	"github.com/hookhealth/hookhealth/internal/luaast"
)

// A state is what each variable can hold. Nil means that no path gets here. It
// is never changed in place.
type state map[string]variable

type variable struct{ self, status, message []Value }

var (
	anything = []Value{{Kind: Unknown}}
	unknown  = variable{anything, anything, anything}
)

func (s state) get(name string) variable {
	if v, ok := s[name]; ok {
		return v
	}
	return unknown
}

func (s state) with(name string, v variable) state {
	if s = maps.Clone(s); s != nil {
		s[name] = v
	}
	return s
}

func merge(a, b state) state {
	if a == nil {
		return b
	} else if b == nil {
		return a
	}
	merged := state{}
	for _, name := range slices.Concat(slices.Collect(maps.Keys(a)), slices.Collect(maps.Keys(b))) {
		merged[name] = a.get(name).or(b.get(name))
	}
	return merged
}

func (v variable) or(other variable) variable {
	return variable{union(v.self, other.self), union(v.status, other.status), union(v.message, other.message)}
}

func union(a, b []Value) []Value {
	return append(slices.Clip(a), slices.DeleteFunc(slices.Clone(b), func(v Value) bool { return slices.Contains(a, v) })...)
}

// forget gives up on what a condition looks at, as in "if hs.status == nil":
// the script knows that it may be unset, and deals with it.
func (s state) forget(condition ast.Expr) state {
	tested := map[string]int{} // each name, less the times that it leads to a field
	luaast.Walk([]ast.Stmt{&ast.ReturnStmt{Exprs: []ast.Expr{condition}}}, luaast.Visitor{Expr: func(e ast.Expr) ast.Expr {
		switch path := luaast.Path(e); len(path) {
		case 1:
			tested[path[0]]++
		case 2:
			tested[path[0]]--
			if v, ok := s[path[0]]; ok && strings.EqualFold(path[1], "status") {
				s = s.with(path[0], variable{v.self, anything, v.message})
			} else if ok && strings.EqualFold(path[1], "message") {
				s = s.with(path[0], variable{v.self, v.status, anything})
			}
		}
		return e
	}})
	for name, bare := range tested {
		if _, ok := s[name]; ok && bare > 0 {
			s = s.with(name, unknown)
		}
	}
	return s
}

func (a *analysis) assign(s state, target ast.Expr, value variable) state {
	replace := func(old []Value) {
		for _, v := range old {
			a.overwritten[v] = true
		}
	}
	switch t := target.(type) {
	case *ast.IdentExpr:
		old := s.get(t.Value)
		replace(slices.Concat(old.self, old.status, old.message))
		return s.with(t.Value, value)
	case *ast.AttrGetExpr:
		name, ok := t.Object.(*ast.IdentExpr)
		if !ok {
			break
		}
		v := s.get(name.Value)
		switch fieldName(t.Key) {
		case "status":
			replace(v.status)
			v.status = value.self
		case "message":
			replace(v.message)
			v.message = value.self
		case computed:
			v.status, v.message = anything, anything
		}
		return s.with(name.Value, v)
	}
	return s
}

var neverStrings = []string{
	"obj.status.conditions", "obj.status.observedGeneration", "obj.metadata.generation", "obj.spec.replicas",
	"obj.status.replicas", "obj.status.readyReplicas",
}

const computed = "\x00"

// fieldName is in lower case, since Argo CD reads the result so.
func fieldName(key ast.Expr) string {
	if name, ok := key.(*ast.StringExpr); ok {
		return strings.ToLower(name.Value)
	}
	return computed
}

// nth evaluates one of a list of expressions, which a last call can extend.
func (a *analysis) nth(exprs []ast.Expr, i int, s state, line int) variable {
	if i < len(exprs) {
		return a.eval(exprs[i], s)
	}
	if len(exprs) > 0 {
		return unknown
	}
	return variable{self: []Value{{Kind: Nil, Line: line}}}
}

func (a *analysis) eval(expr ast.Expr, s state) variable {
	just := func(kind Kind, text string) []Value { return []Value{{Kind: kind, Text: text, Line: expr.Line()}} }
	switch e := expr.(type) {
	case *ast.NilExpr:
		return variable{self: just(Nil, "")}
	case *ast.StringExpr:
		return variable{self: just(String, e.Value)}
	case *ast.NumberExpr, *ast.TrueExpr, *ast.FalseExpr, *ast.RelationalOpExpr, *ast.UnaryNotOpExpr, *ast.UnaryLenOpExpr, *ast.ArithmeticOpExpr:
		return variable{self: just(Other, "")}
	case *ast.IdentExpr:
		v := s.get(e.Value)
		if a.undefined[e] {
			return variable{self: just(Nil, "")}
		}
		if a.escaped[e.Value] {
			return unknown
		} else if a.escaped[e.Value+"."] {
			v.status, v.message = anything, anything
		}
		return v
	case *ast.AttrGetExpr:
		if slices.Contains(neverStrings, strings.Join(luaast.Path(e), ".")) {
			return variable{self: just(Other, "")}
		}
	case *ast.LogicalOpExpr:
		// In "x and a or b", the result is a or b.
		if e.Operator == "or" {
			left := e.Lhs
			if and, ok := left.(*ast.LogicalOpExpr); ok && and.Operator == "and" {
				left = and.Rhs
			}
			first := a.eval(left, s)
			first.self = slices.DeleteFunc(slices.Clone(first.self), func(v Value) bool { return v.Kind == Nil || v.Kind == Other })
			return first.or(a.eval(e.Rhs, s))
		}
	case *ast.TableExpr:
		v := variable{just(Table, ""), just(Nil, ""), just(Nil, "")}
		for _, field := range e.Fields {
			switch fieldName(field.Key) {
			case "status":
				v.status = a.eval(field.Value, s).self
			case "message":
				v.message = a.eval(field.Value, s).self
			case computed:
				if field.Key != nil {
					v.status, v.message = anything, anything
				}
			}
		}
		return v
	}
	return unknown
}
