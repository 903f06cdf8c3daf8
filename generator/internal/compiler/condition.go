package compiler

import (
	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"
)

// is returns Lua that holds exactly where e is want. Where CEL ends in an
// error, it holds for neither true nor false.
func (t translator) is(e ast.Expr, want bool) code {
	switch {
	case t.stopped(e):
		return never
	case e.Kind() == ast.LiteralKind:
		return atom("%t", e.AsLiteral() == types.Bool(want))
	case e.AsCall().FunctionName() == operators.Conditional:
		args := arguments(e)
		return or(and(t.is(args[0], true), t.is(args[1], want)), and(t.is(args[0], false), t.is(args[2], want)))
	case t.isCondition(e):
		return t.condition(e, want)
	}
	return t.equal(t.value(e), constant(atom("%t", want), boolean), true)
}

// isCondition tells what condition translates from what value does.
func (t translator) isCondition(e ast.Expr) bool {
	switch e.Kind() {
	case ast.IdentKind:
		return t.variable(e) != nil && t.hasType(e, cel.BoolType)
	case ast.SelectKind:
		return e.AsSelect().IsTestOnly()
	default:
		name := e.AsCall().FunctionName()
		return t.hasType(e, cel.BoolType) && name != operators.Index && name != "orValue"
	}
}

func (t translator) condition(e ast.Expr, want bool) code {
	switch e.Kind() {
	case ast.IdentKind:
		return t.variable(e).holds(want)
	case ast.SelectKind:
		if t.isOptional(e.AsSelect().Operand()) { // cel-go gives no bool for it inside ?:
			return t.refuse(e, "has() of an optional field is not supported; end the chain with .hasValue()").ok
		}
		return t.has(e, want)
	case ast.ComprehensionKind:
		return t.quantifier(e, want)
	default:
	}

	args := arguments(e)
	switch name := e.AsCall().FunctionName(); name {
	case operators.LogicalNot:
		return t.is(args[0], !want)
	case operators.LogicalAnd, operators.LogicalOr:
		a, b := t.is(args[0], want), t.is(args[1], want)
		if want == (name == operators.LogicalAnd) {
			return and(a, b)
		}
		return or(a, b)
	case operators.Equals, operators.NotEquals, operators.Less, operators.LessEquals, operators.Greater, operators.GreaterEquals:
		if !want {
			name = relations[name].negated
		}
		return t.relation(args[0], name, args[1])
	case operators.In:
		return t.in(args[0], args[1], want)
	case "hasValue":
		if !t.isOptional(args[0]) {
			return t.notOptional(e).ok
		}
		return t.has(args[0], want)
	case "startsWith":
		// The string library is closed, and no UTF-8 text holds the byte 255.
		s, prefix := t.text(args[0]), t.text(args[1])
		within := and(compare(s.code, ">=", prefix.code), compare(s.code, "<", chain("..", prefix.code, atom(`"\255"`))))
		if !want {
			within = not(within)
		}
		return and(s.ok, prefix.ok, within)
	default:
		return t.unsupported(e).ok
	}
}

var relations = map[string]struct {
	lua, negated, mirrored string
	holds                  func(a, b int64) bool
}{
	operators.Equals:        {"==", operators.NotEquals, operators.Equals, func(a, b int64) bool { return a == b }},
	operators.NotEquals:     {"~=", operators.Equals, operators.NotEquals, func(a, b int64) bool { return a != b }},
	operators.Less:          {"<", operators.GreaterEquals, operators.Greater, func(a, b int64) bool { return a < b }},
	operators.LessEquals:    {"<=", operators.Greater, operators.GreaterEquals, func(a, b int64) bool { return a <= b }},
	operators.Greater:       {">", operators.LessEquals, operators.Less, func(a, b int64) bool { return a > b }},
	operators.GreaterEquals: {">=", operators.Less, operators.LessEquals, func(a, b int64) bool { return a >= b }},
}

// relation holds where "left op right" is true.
func (t translator) relation(left ast.Expr, op string, right ast.Expr) code {
	if c, ok := t.emptiness(left, op, right); ok {
		return c
	}
	if c, ok := t.emptiness(right, relations[op].mirrored, left); ok {
		return c
	}
	if left.AsCall().FunctionName() == "type" && right.AsIdent() == "int" && (op == operators.Equals || op == operators.NotEquals) {
		if field := arguments(left)[0]; field.Kind() == ast.SelectKind { // a literal could be 1.0
			return t.isInt(t.value(field), op == operators.Equals)
		}
	}
	a, b := t.operand(left), t.operand(right)
	if op == operators.Equals || op == operators.NotEquals {
		return t.equal(a, b, op == operators.Equals)
	}
	for _, k := range []kind{number, str} {
		if a.kind == k || b.kind == k {
			return and(a.is(k), b.is(k), compare(a.code, relations[op].lua, b.code))
		}
	}
	if op == operators.Greater || op == operators.LessEquals {
		a, b = b, a
	}
	strict := op == operators.Less || op == operators.Greater
	return and(a.ok, b.ok, compare(t.helper("less", a.code, b.code), "==", atom("%t", strict)))
}

// isInt holds where "type(v) == int" is want. A whole number in the object is an
// int if it fits.
func (t translator) isInt(v value, want bool) code {
	whole := and(v.is(number), atom("%s %% 1 == 0", v.code), atom("%[1]s * %[1]s < 2 ^ 126", v.code))
	if want {
		return whole
	}
	return and(v.ok, not(whole))
}

// emptiness translates "size(x) op n" if that asks only whether x is empty.
// Lua cannot count a string's characters, or cheaply count a map's entries.
func (t translator) emptiness(size ast.Expr, op string, limit ast.Expr) (code, bool) {
	n, ok := limit.AsLiteral().(types.Int)
	holds := func(size int64) bool { return relations[op].holds(size, int64(n)) }
	if !ok || size.AsCall().FunctionName() != "size" || n > 1 || holds(1) != holds(2) {
		return never, false
	}
	v := t.value(arguments(size)[0])
	sized := func(op string, wanted bool) code {
		if !wanted {
			return never
		}
		return or(
			and(v.is(str), compare(v.code, op, quote(""))),
			and(v.is(table), atom("next(%s) %s nil", v.code, op)),
		)
	}
	return or(sized("==", holds(0)), sized("~=", holds(1))), true
}

// equal holds where "a == b" is want.
func (t translator) equal(a, b value, want bool) code {
	ok := and(a.ok, b.ok)
	if !a.isScalar() && !b.isScalar() {
		same := t.helper("equal", a.code, b.code)
		if !want {
			same = not(same)
		}
		return and(ok, same)
	}
	if !want {
		return and(ok, compare(a.code, "~=", b.code))
	}
	// What equals a value is no error itself.
	switch {
	case a.total && (!b.total || b.ok.equals(always)):
		ok = b.ok
	case b.total:
		ok = a.ok
	}
	return and(ok, compare(a.code, "==", b.code))
}

func (v value) isScalar() bool { return v.kind != unknown && v.kind != table }

func (t translator) in(needle, haystack ast.Expr, want bool) code {
	x := t.operand(needle)
	if haystack.Kind() != ast.ListKind {
		found := t.search(t.value(haystack), "item", needle.Kind() == ast.LiteralKind, want, "found",
			func(t translator, item value) code { return t.equal(item, x, want) })
		return and(x.ok, found)
	}
	items, ok := t.items(haystack)
	tests := make([]code, len(items))
	for i, item := range items {
		tests[i] = t.equal(x, item, want)
	}
	if want {
		return and(ok, or(tests...))
	}
	return and(ok, x.ok, and(tests...))
}
