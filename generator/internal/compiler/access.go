package compiler

import (
	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"
)

// view names a table that is safe to index: v, or else an empty one.
func (t translator) view(v value) code {
	if v.kind == table && v.ok.equals(always) {
		return t.local(v.code, v.hint)
	}
	return t.local(choice(provided(v.is(table), v.code), atom("{}")), v.hint, v.hint+"Table")
}

func (t translator) field(v value, name string) value { return dynamic(field(t.view(v), name), name) }

func (t translator) index(v value, key ast.Expr) value {
	switch literal := key.AsLiteral().(type) {
	case types.String:
		return t.field(v, string(literal))
	case types.Int:
		return dynamic(atom("%s[%d]", t.view(v), int64(literal)+1), "entry")
	}
	k := t.store(t.value(key), "index")
	position := t.local(atom(`type(%[1]s) == "number" and %[1]s + 1 or %[1]s`, k.code), "index") // lists start at 1
	return dynamic(atom("%s[%s]", t.view(v), position), "entry")
}

// lacks holds where has(v.name) is false. It is false on a scalar too, and an
// error on a list or where v is one.
func (t translator) lacks(v value, name string) code {
	absent := compare(t.field(v, name).code, "==", atom("nil"))
	if v.code.text == "obj" {
		return absent
	}
	return and(t.local(and(v.ok, atom("%s[1] == nil", t.view(v))), "has"+capitalized(v.hint)), absent)
}

func (t translator) isOptional(e ast.Expr) bool { return t.hasType(e, cel.OptionalType(cel.DynType)) }

func (t translator) notOptional(call ast.Expr) value {
	return t.refuse(call, "%s() needs an optional field; write status.?field with a question mark", call.AsCall().FunctionName())
}

// optional translates a chain of selections with .? in it. It returns the
// field, and the condition under which the chain gives no value and no error.
func (t translator) optional(e ast.Expr) (v value, none code) {
	operand, name, ok := selection(e)
	if !ok {
		return t.refuse(e, "this optional value is not supported; use .?field"), never
	}
	v, none = t.parentOf(operand, false)
	return t.field(v, name), or(none, t.lacks(v, name))
}

// parentOf is optional for the operand of a selection, which may be a plain
// value. With presentOnly it adds nothing to the script to work out none.
func (t translator) parentOf(e ast.Expr, presentOnly bool) (v value, none code) {
	if !t.isOptional(e) {
		return t.operand(e), never
	}
	if operand, name, ok := selection(e); ok && presentOnly {
		v, _ = t.parentOf(operand, true)
		return t.field(v, name), never
	}
	return t.optional(e)
}

func selection(e ast.Expr) (operand ast.Expr, name string, ok bool) {
	if e.Kind() == ast.SelectKind {
		return e.AsSelect().Operand(), e.AsSelect().FieldName(), true
	}
	if call := e.AsCall(); call.FunctionName() == operators.OptSelect {
		name, ok := call.Args()[1].AsLiteral().(types.String)
		return call.Args()[0], string(name), ok
	}
	return nil, "", false
}

// has translates has(x.name), and x.?name.hasValue(), which means the same.
func (t translator) has(e ast.Expr, want bool) code {
	if operand, name, ok := selection(e); ok && want {
		v, _ := t.parentOf(operand, true)
		return t.field(v, name).ok
	}
	_, none := t.optional(e)
	return none
}
