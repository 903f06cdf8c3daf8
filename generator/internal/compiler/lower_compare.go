package compiler

import (
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"

	"github.com/hookhealth/hookhealth/health/celrules"
)

// This file lowers logic and comparisons.

func negation(v value) value { return condition(v.isFalse(), v.isTrue()) }

func conjunction(a, b value) value {
	return condition(and(a.isTrue(), b.isTrue()), or(a.isFalse(), b.isFalse()))
}

func disjunction(a, b value) value { return negation(conjunction(negation(a), negation(b))) }

func lowerNot(c call) value { return negation(c.value(c.args[0])) }

func lowerAnd(c call) value { return conjunction(c.value(c.args[0]), c.value(c.args[1])) }

func lowerOr(c call) value { return disjunction(c.value(c.args[0]), c.value(c.args[1])) }

var typeNames = map[string]kind{
	"bool": boolKind, "int": intKind, "double": doubleKind, "string": stringKind, "list": listKind, "map": mapKind,
}

func lowerEquals(c call) value {
	k, isTypeName := typeNames[c.args[1].AsIdent()]
	_, isShadowed := c.bound[c.args[1].AsIdent()]
	if isTypeName && !isShadowed && c.args[0].AsCall().FunctionName() == "type" {
		v := c.value(c.args[0].AsCall().Args()[0])
		if k.isNumeric() {
			v = c.sampled(v)
		}
		return condition(v.is(k), and(v.ok, not(v.is(k))))
	}
	return c.equal(c.operands())
}

func lowerNotEquals(c call) value { return negation(lowerEquals(c)) }

func (c call) equal(a, b value) value {
	if a.kind.mayBeTable() && b.kind.mayBeTable() {
		if a.hidden.or(b.hidden).hasEmptyListAnywhere() {
			return c.refuse(c.expr, "a list that may be empty cannot be compared, since Lua takes an empty list for an empty map",
				"use size(), in, exists() or all() on it")
		}
		return test(and(a.ok, b.ok), equalHelper.call(a.code, b.code))
	}
	// An error is nil in a total value, and nil equals nothing that is valid.
	either := and(a.ok, b.ok)
	switch {
	case a.total && (a.kind == dynKind || !b.total):
		either = b.ok
	case b.total:
		either = a.ok
	}
	return condition(guarded(either, equals(a.code, b.code)), guarded(and(a.ok, b.ok), differs(a.code, b.code)))
}

// operands lowers the two sides of a comparison.
func (c call) operands() (a, b value) {
	name := c.expr.AsCall().FunctionName()
	// A size is less than 1, or at least 1, exactly if it is 0, or is not.
	onLeft := name == operators.Less || name == operators.GreaterEquals
	onRight := name == operators.Greater || name == operators.LessEquals
	return c.operand(c.args[0], c.args[1], onLeft), c.operand(c.args[1], c.args[0], onRight)
}

// operand lets size() count a string's bytes, for which Lua needs no library, if
// the comparison asks only whether the string is empty.
func (c call) operand(e, other ast.Expr, oneMeansEmpty bool) value {
	limit, isInt := other.AsLiteral().(types.Int)
	asksIfEmpty := isInt && (limit <= 0 || (limit == 1 && oneMeansEmpty))
	if !asksIfEmpty || e.AsCall().FunctionName() != "size" {
		return c.value(e)
	}
	return sizeOf(c.value(celrules.Arguments(e)[0]), sizeHelper)
}

// lowerOrder takes a comparison, and the one that holds where that is false.
func lowerOrder(symbol, opposite string) func(call) value {
	return func(c call) value {
		a, b := c.operands()
		for _, k := range []kind{numberKind, stringKind} {
			isKnown := func(v value) bool { return v.kind == k || (k == numberKind && v.kind.isNumeric()) }
			if isKnown(a) || isKnown(b) {
				a, b = a.as(k), b.as(k)
				ok := and(a.ok, b.ok, a.isOrdered(), b.isOrdered())
				return condition(guarded(ok, binary(a.code, symbol, b.code)), guarded(ok, binary(a.code, opposite, b.code)))
			}
		}

		ok := and(a.isOrdered(), b.isOrdered())
		if symbol == ">" || symbol == "<=" {
			a, b = b, a
		}
		less := lessHelper.call(a.orNil(), b.orNil())
		v := condition(and(ok, less), and(ok, equals(less, boolean(false))))
		if symbol == ">=" || symbol == "<=" {
			return negation(v)
		}
		return v
	}
}

// isOrdered fails for a double that is not a number, which CEL will not order.
func (v value) isOrdered() *node {
	if !v.hidden.notANumber {
		return boolean(true)
	}
	return guarded(v.ok, equals(v.code, v.code))
}

// longList is the length from which "in" is a loop, and not a comparison for each item.
const longList = 10

func lowerIn(c call) value {
	needle := c.value(c.args[0]).settled()
	haystack := c.args[1]
	if list := haystack.AsList(); haystack.Kind() != ast.ListKind || len(list.OptionalIndices()) > 0 || list.Size() >= longList {
		over := c.value(haystack)
		if over.kind == mapKind && needle.kind == stringKind {
			return hasValue(optionalElement(over, needle))
		}
		found := c.exists(over, "item", func(_ place, item value) value { return c.equal(item, needle) })
		return condition(and(needle.ok, found.yes), and(needle.ok, found.no))
	}

	items := c.values(haystack.AsList().Elements())
	found := condition(boolean(false), needle.ok)
	for _, item := range items {
		found = disjunction(found, c.equal(needle, item))
	}
	return condition(and(allOK(items), found.yes), found.no)
}
