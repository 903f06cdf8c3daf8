package flow

import (
	"maps"
	"strings"

	"github.com/yuin/gopher-lua/ast"

	"github.com/hookhealth/hookhealth/lua/luaast"
)

// A state is what each variable can hold. Nil means that no path gets here. It
// is never changed in place.
type state map[string]variable

// A variable has the values that a name can hold and, in case one is a table, those
// of its fields that matter.
type variable struct{ self, status, message, deletionMessage values }

var (
	anything = only(Unknown, 0)
	unknown  = variable{self: anything, status: anything, message: anything, deletionMessage: anything}
)

func (s state) get(name string) variable {
	if v, ok := s[name]; ok {
		return v
	}
	return unknown
}

func (s state) with(name string, v variable) state {
	if s == nil {
		return nil
	}
	changed := maps.Clone(s)
	changed[name] = v
	if v == unknown {
		delete(changed, name)
	}
	return changed
}

// merge returns the state where two paths meet.
func merge(a, b state) state {
	if a == nil {
		return b
	}
	if b == nil {
		return a
	}
	merged := state{}
	for _, side := range []state{a, b} {
		for name := range side {
			merged[name] = a.get(name).or(b.get(name))
		}
	}
	return merged
}

func (v variable) or(other variable) variable {
	return variable{
		self:            v.self.or(other.self),
		status:          v.status.or(other.status),
		message:         v.message.or(other.message),
		deletionMessage: v.deletionMessage.or(other.deletionMessage),
	}
}

func (v variable) withUnknownFields() variable {
	return variable{self: v.self, status: anything, message: anything, deletionMessage: anything}
}

// indexed returns the variable on the paths that go on after it is indexed, which a nil ends.
func (v variable) indexed() variable {
	v.self = v.self.without(Nil)
	if v.self.isEmpty() {
		return unknown
	}
	return v
}

// forget gives up on what a condition looks at, as in "if hs.status == nil":
// the script knows that it may be unset, and deals with it.
func (s state) forget(condition ast.Expr) state {
	// The walk meets the hs in hs.status as a name too, so those are counted off.
	timesAlone := map[string]int{}
	visit := func(expr ast.Expr) ast.Expr {
		path := luaast.Path(expr)
		switch len(path) {
		case 1:
			timesAlone[path[0]]++
		case 2:
			timesAlone[path[0]]--
			s = s.forgetField(path[0], path[1])
		}
		return expr
	}
	asChunk := []ast.Stmt{&ast.ReturnStmt{Exprs: []ast.Expr{condition}}}
	luaast.Walk(asChunk, luaast.Visitor{Expr: visit})

	for name, times := range timesAlone {
		_, isTracked := s[name]
		if isTracked && times > 0 {
			s = s.with(name, unknown)
		}
	}
	return s
}

func (s state) forgetField(name, field string) state {
	v, isTracked := s[name]
	if !isTracked {
		return s
	}
	switch {
	case strings.EqualFold(field, "status"):
		v.status = anything
	case strings.EqualFold(field, "message"):
		v.message = anything
	case strings.EqualFold(field, "deletionMessage"):
		v.deletionMessage = anything
	default:
		return s
	}
	return s.with(name, v)
}

// values is what a place can hold, by kind. Two are joined in constant time, since a
// long script joins ever larger ones at each "if".
type values [Other + 1]*tree

// A tree is one value, or two trees. It may share parts with others, and with itself.
type tree struct {
	value       Value
	left, right *tree
}

func one(v Value) values {
	var set values
	set[v.Kind] = &tree{value: v}
	return set
}

func only(kind Kind, line int) values { return one(Value{Kind: kind, Line: line}) }

func (v values) or(other values) values {
	for kind, t := range other {
		switch {
		case v[kind] == nil:
			v[kind] = t
		case t != nil && t != v[kind]:
			v[kind] = &tree{left: v[kind], right: t}
		}
	}
	return v
}

func (v values) without(kinds ...Kind) values {
	for _, kind := range kinds {
		v[kind] = nil
	}
	return v
}

func (v values) isEmpty() bool { return v == values{} }

// visit calls a function on each value whose tree has not been seen, and marks those as seen.
func (v values) visit(seen map[*tree]bool, each func(Value)) {
	var walk func(t *tree)
	walk = func(t *tree) {
		if t == nil || seen[t] {
			return
		}
		seen[t] = true
		if t.left == nil {
			each(t.value)
		}
		walk(t.left)
		walk(t.right)
	}
	for _, t := range v {
		walk(t)
	}
}

func (v values) list() []Value {
	var list []Value
	isListed := map[Value]bool{}
	v.visit(map[*tree]bool{}, func(value Value) {
		if !isListed[value] {
			isListed[value], list = true, append(list, value)
		}
	})
	return list
}
