package compiler

import (
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/types"
)

// This file lowers fields, indexes and optionals.

func (p place) selection(e ast.Expr) value {
	s := e.AsSelect()
	operand, name := p.anyValue(s.Operand()), stringConstant(s.FieldName())
	switch {
	case !s.IsTestOnly():
		return access(operand, name)
	case operand.none != nil:
		// Inside ?:, cel-go does not give a bool for this, so Lua has nothing to match.
		return p.refuse(e, "has() of an optional field is not supported", "end the chain with .hasValue()")
	}
	return hasValue(optionalElement(operand, name))
}

// access is a.b or a[b]. Once one step of a chain is optional, so are the rest.
func access(operand, key value) value {
	if operand.none != nil {
		return optionalElement(operand, key)
	}
	return element(operand, key)
}

// element is an error where the operand has no such key.
func element(operand, key value) value {
	var position *node
	switch {
	case key.kind.isNumeric():
		// CEL's lists start at 0, and Lua's at 1.
		position = guarded(key.ok, binary(key.code, "+", number(1)))
	case key.kind == dynKind:
		position = or(guarded(key.is(numberKind), binary(key.code, "+", number(1))), key.code)
	default:
		position = key.orFalse()
	}
	code := index(operand.table(), position.named("key"))
	if operand.code.helper == conditionsHelper {
		return orError(mapKind, code)
	}
	return dynamic(code, operand.hidden.ofItem())
}

// optionalElement is empty where the operand has no such key. That includes a
// scalar, but a list takes only a whole number, and is an error with any other key.
func optionalElement(operand, key value) value {
	v := element(operand, key)
	if operand.kind == dynKind && key.code.op == opString && !operand.hidden.emptyList {
		v.none = lacksHelper.call(operand.code, key.code).named("missing")
	} else {
		isWhole := guarded(key.is(numberKind), equals(binary(key.code, "%", number(1)), number(0)))
		if key.kind == intKind {
			isWhole = key.ok
		}
		isScalar := and(key.ok, not(key.isTable()))
		fits := or(isWhole, and(isScalar, not(operand.is(listKind))))
		v.none = and(operand.ok, fits, equals(v.code, null()))
	}
	if operand.none != nil {
		v.none = or(operand.none, v.none)
	}
	return v
}

func (v value) isTable() *node {
	switch {
	case v.kind == dynKind:
		return hasType(v.code, "table")
	case v.kind.mayBeTable():
		return v.ok
	}
	return boolean(false)
}

func lowerIndex(c call) value { return access(c.anyValue(c.args[0]), c.value(c.args[1])) }

func lowerOptionalIndex(c call) value {
	return optionalElement(c.anyValue(c.args[0]), c.value(c.args[1]))
}

func lowerOptionalSelect(c call) value {
	name, _ := c.args[1].AsLiteral().(types.String)
	return optionalElement(c.anyValue(c.args[0]), stringConstant(string(name)))
}

// optional lowers an argument that must be an optional.
func (c call) optional(e ast.Expr) value {
	v := c.anyValue(e)
	if v.none != nil {
		return v
	}
	// What stands in for a fault is no optional, and that is no second fault.
	if v.code.op != opNil {
		v = c.refuse(c.expr, c.expr.AsCall().FunctionName()+"() needs an optional field",
			"write status.?field with a question mark")
	}
	v.none = boolean(false)
	return v
}

// contents is what an optional holds, and an error where it is empty.
func (v value) contents() value {
	v.none = nil
	return v
}

func hasValue(optional value) value { return condition(optional.ok, optional.none) }

func lowerHasValue(c call) value { return hasValue(c.optional(c.args[0])) }

func lowerValue(c call) value { return c.optional(c.args[0]).contents() }

func lowerOrValue(c call) value {
	optional := c.optional(c.args[0])
	fallback := c.value(c.args[1])
	v := choose(optional.ok, optional.contents(), optional.none, fallback)
	if v.kind == dynKind {
		// This says the same as the code of choose, in fewer words.
		code := orValueHelper.call(optional.orNil(), optional.none, fallback.orNil()).named(optional.table().name)
		if v.sample == v.code {
			v.sample = code
		}
		v.code = code
		v.ok = differs(code, null())
	}
	return v
}

func lowerOptionalOr(c call) value {
	a, b := c.optional(c.args[0]), c.optional(c.args[1])
	v := choose(a.ok, a.contents(), a.none, b.contents())
	v.none = and(a.none, b.none)
	return v
}

func lowerOptionalOf(c call) value {
	v := c.value(c.args[0])
	v.none = boolean(false)
	return v
}

func lowerOptionalNone(call) value {
	v := failure()
	v.none = boolean(true)
	return v
}

// maxChoices is how deep ?: is nested before it gets a local. Each level is indented
// further, so the text of a long chain would grow with the square of its length.
const maxChoices = 3

func lowerConditional(c call) value {
	test := c.value(c.args[0])
	yes, no := test.isTrue(), test.isFalse()
	a, b := c.anyValue(c.args[1]), c.anyValue(c.args[2])
	v := choose(yes, a.contents(), no, b.contents())
	switch {
	case a.none != nil && b.none != nil:
		v.none = or(and(yes, a.none), and(no, b.none))
	case a.none != nil || b.none != nil:
		return c.refuseOptional(c.expr)
	}
	v.choices = max(a.choices, b.choices) + 1
	if v.choices > maxChoices {
		v = asVariable(v, "otherwise")
		v.choices = 0
	}
	return v
}
