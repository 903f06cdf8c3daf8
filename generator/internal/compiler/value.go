package compiler

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"
)

// A kind is what Lua's type function says of a value, if that is known.
type kind string

const (
	unknown kind = ""
	boolean kind = "boolean"
	number  kind = "number"
	str     kind = "string"
	table   kind = "table"
)

// A value is a CEL value in Lua. Its code may run only where ok holds, which is
// where CEL has no error.
type value struct {
	code, ok code
	kind     kind
	// total means that code may run anywhere, and is nil where ok fails. A value
	// of unknown kind always is.
	total bool
	// filled means that it is never the empty string.
	filled bool
	// built means that it may be a list that the rule made. Lua cannot tell such
	// a list from a map when it is empty, and CEL can.
	built bool
	hint  string // a name for a local
}

func constant(c code, k kind) value { return value{code: c, ok: always, kind: k, total: true} }

func dynamic(c code, hint string) value {
	return value{code: c, ok: compare(c, "~=", atom("nil")), total: true, hint: hint}
}

// is holds where v is of kind k.
func (v value) is(k kind) code {
	switch v.kind {
	case k:
		return v.ok
	case unknown:
		return atom("type(%s) == %q", v.code, k)
	default:
		return never
	}
}

// as gives v where it is of kind k, and an error elsewhere.
func (v value) as(k kind) value {
	switch v.kind {
	case k:
		return v
	case unknown:
		return value{code: v.code, ok: v.is(k), kind: k}
	default:
		return value{code: v.code, ok: never, kind: k}
	}
}

func (t translator) value(e ast.Expr) value {
	if t.stopped(e) {
		return t.refuse(e, "")
	}
	if t.isOptional(e) {
		return t.refuse(e, "this optional value is not supported; end a chain of .?field with .orValue(...) or .hasValue()")
	}
	switch e.Kind() {
	case ast.LiteralKind:
		return t.literal(e)
	case ast.IdentKind:
		return t.ident(e)
	case ast.ListKind:
		return t.list(e)
	case ast.MapKind:
		if e.AsMap().Size() == 0 {
			return value{code: atom("{}"), ok: always, kind: table, total: true, hint: "empty"}
		}
		return t.refuse(e, "a map literal with entries is not supported; compare the fields one by one")
	case ast.SelectKind:
		if s := e.AsSelect(); !s.IsTestOnly() {
			return t.field(t.operand(s.Operand()), s.FieldName())
		}
		return t.truth(e)
	case ast.ComprehensionKind:
		if t.macro(e) == operators.Filter {
			return t.filter(e)
		}
		return t.truth(e)
	case ast.CallKind:
		return t.call(e)
	default:
		return t.unsupported(e)
	}
}

func (t translator) call(e ast.Expr) value {
	args := arguments(e)
	switch e.AsCall().FunctionName() {
	case operators.Index:
		return t.index(t.value(args[0]), args[1])
	case operators.Conditional:
		return t.choose(t.is(args[0], true), t.value(args[1]), t.is(args[0], false), t.value(args[2]), t.nameFor(e, true, "choice"))
	case "orValue":
		if !t.isOptional(args[0]) {
			return t.notOptional(e)
		}
		v, none := t.optional(args[0])
		return t.choose(v.ok, v, none, t.value(args[1]), t.nameFor(e, true, v.hint))
	case operators.Add:
		if !t.hasType(e, cel.StringType) {
			return t.refuse(e, "+ is supported on strings only; if these are strings, wrap one in string()")
		}
		return t.text(e)
	case "string":
		return stringOf(t.value(args[0]))
	case "size":
		if list := t.value(args[0]); list.kind == table && list.built {
			return value{code: atom("#%s", list.code), ok: list.ok, kind: number}
		}
		return t.refuse(e, "size() is supported against zero, as in size(x) > 0, or on the result of filter()")
	default:
		return t.truth(e)
	}
}

// arguments returns a call's arguments, its receiver first.
func arguments(e ast.Expr) []ast.Expr {
	call := e.AsCall()
	if call.IsMemberFunction() {
		return append([]ast.Expr{call.Target()}, call.Args()...)
	}
	return call.Args()
}

func (t translator) unsupported(e ast.Expr) value {
	name := "this construct"
	switch e.Kind() {
	case ast.ComprehensionKind:
		name = t.macro(e) + "()"
	case ast.CallKind:
		name = e.AsCall().FunctionName() + "()"
		if symbol, ok := operators.FindReverse(e.AsCall().FunctionName()); ok && symbol != "" {
			name = "the operator " + symbol
		}
	default:
	}
	return t.refuse(e, "%s is not supported; %s", name, subset)
}

func (t translator) literal(e ast.Expr) value {
	switch v := e.AsLiteral().(type) {
	case types.Bool:
		return constant(atom("%t", bool(v)), boolean)
	case types.String:
		s := constant(quote(string(v)), str)
		s.filled = v != ""
		return s
	case types.Int:
		if v > 1<<53 || v < -1<<53 {
			return t.refuse(e, "%d is not supported; Lua's numbers are exact only up to 2^53", int64(v))
		}
		return constant(atom("%d", int64(v)), number)
	case types.Double:
		// CEL prints these as "1e+06" and "-0", and Lua as integers.
		if f := float64(v); f == math.Trunc(f) && (math.Abs(f) >= 1e6 || f == 0 && math.Signbit(f)) {
			return t.refuse(e, "the double %g is not supported; write it as an integer", f)
		}
		return constant(atom("%s", strconv.FormatFloat(float64(v), 'f', -1, 64)), number)
	case types.Null:
		return t.refuse(e, "null is not supported, because Lua sees a null field as absent; use has()")
	default:
		return t.refuse(e, "a %s literal is not supported; use an int, a double, a string or a bool", v.Type().TypeName())
	}
}

func (t translator) ident(e ast.Expr) value {
	if v, ok := t.bound[e.AsIdent()]; ok {
		return v
	}
	if v := t.variable(e); v != nil {
		if t.hasType(e, cel.BoolType) {
			return t.truth(e)
		}
		return v.get()
	}
	whole := constant(atom("obj"), table)
	switch name := strings.TrimPrefix(e.AsIdent(), "."); {
	case name == wholeObject:
		return whole
	case slices.Contains(topLevelFields, name):
		return t.field(whole, name)
	default:
		return t.refuse(e, "the type name %s is not supported; %s", name, subset)
	}
}

func (t translator) variable(e ast.Expr) *variable {
	if name, ok := strings.CutPrefix(strings.TrimPrefix(e.AsIdent(), "."), variablePrefix); ok {
		return t.variables[name]
	}
	return nil
}

func (t translator) list(e ast.Expr) value {
	items, ok := t.items(e)
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = item.code.text
	}
	return value{code: atom("{%s}", strings.Join(texts, ", ")), ok: ok, kind: table, built: true, hint: "list"}
}

func (t translator) items(list ast.Expr) (items []value, ok code) {
	ok = always
	for _, e := range list.AsList().Elements() {
		item := t.operand(e)
		items, ok = append(items, item), and(ok, item.ok)
	}
	return items, ok
}

// operand is value for a place that would confuse an empty list with a map.
func (t translator) operand(e ast.Expr) value {
	v := t.value(e)
	if v.built {
		return t.refuse(e, "a list is not supported here; use size(), in, exists() or all() on it")
	}
	return v
}

// text gives e where it is a string.
func (t translator) text(e ast.Expr) value {
	if e.AsCall().FunctionName() != operators.Add || t.hasType(e, cel.IntType) || t.hasType(e, cel.DoubleType) {
		return t.value(e).as(str)
	}
	a, b := t.text(arguments(e)[0]), t.text(arguments(e)[1])
	return value{code: chain("..", a.code, b.code), ok: and(a.ok, b.ok), kind: str, filled: a.filled || b.filled}
}

func stringOf(v value) value {
	switch v.kind {
	case str, table:
		return v.as(str)
	case unknown:
		v.ok = and(v.ok, atom(`type(%s) ~= "table"`, v.code))
	default:
	}
	return value{code: atom("tostring(%s)", v.code), ok: v.ok, kind: str, filled: v.kind != unknown}
}

// truth turns a condition into a value.
func (t translator) truth(e ast.Expr) value {
	yes, no := constant(always, boolean), constant(never, boolean)
	return t.choose(t.condition(e, true), yes, t.condition(e, false), no, "truth")
}

// choose gives a where first holds, b where second holds, and else an error.
// The two never hold together.
func (t translator) choose(first code, a value, second code, b value, hint string) value {
	v := value{filled: a.filled && b.filled, built: a.built || b.built, hint: hint}
	if a.kind == b.kind && a.built == b.built {
		v.kind = a.kind
	}
	if v.mayBeFalse() {
		v.code = t.fresh(hint)
		t.block.add(fmt.Sprintf("local %[1]s\nif %[2]s then\n  %[1]s = %[3]s\nelseif %[4]s then\n  %[1]s = %[5]s\nend",
			v.code, and(first, a.ok), a.code, and(second, b.ok), b.code))
		v.ok, v.total = dynamic(v.code, "").ok, true
		return v
	}
	v.code = t.local(choice(provided(and(first, a.ok), a.code), provided(and(second, b.ok), b.code)), hint)
	v.ok = v.code
	return v
}

func (v value) mayBeFalse() bool { return v.kind == unknown || v.kind == boolean }

// store puts a value in a local, which may be read anywhere.
func (t translator) store(v value, hint string) value {
	switch {
	case v.ok.equals(always):
		v.code = t.local(v.code, hint)
	case !v.total:
		v.code = t.local(provided(v.ok, v.code), hint)
		v.ok = v.code
	}
	v.hint = hint
	return v
}

// nameFor names the local that holds e: after its variable, if it is all of one.
func (t translator) nameFor(e ast.Expr, want bool, otherwise string) string {
	switch {
	case t.name == "" || e != t.root():
		return otherwise
	case want:
		return t.name
	}
	return "not" + capitalized(t.name)
}
