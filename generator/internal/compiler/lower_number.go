package compiler

// This file lowers arithmetic and conversions. Lua has one type of number, and /,
// % and string() need to know which of CEL's two they are given.

// sampled refuses a number of which the script cannot tell whether it is an int.
func (c call) sampled(v value) value {
	if v.sample == nil {
		return c.refuse(c.expr, "this may be a whole double from a list or map, which Lua takes for an int",
			"wrap it in int(), double() or string() where the list or map is made")
	}
	return v
}

// numbers narrows two operands, and returns a result of the right kind that lacks
// only its code. That is an int if both are.
func (c call) numbers(a, b value) (x, y, result value) {
	x, y = a.as(numberKind), b.as(numberKind)
	ok := and(x.ok, y.ok)
	if c.check.Source.Flux {
		// Plain CEL never mixes an int with a double.
		ok = and(ok, equals(x.isInt(), y.isInt()))
	}
	switch {
	case x.kind == doubleKind || y.kind == intKind:
		result = like(x, ok)
	case y.kind == doubleKind || x.kind == intKind:
		result = like(y, ok)
	default:
		result = like(x, ok)
		result.sample = sampleOfBoth(x, y)
	}
	if c.check.Source.Flux && (x.kind == intKind || y.kind == intKind) {
		result = typed(intKind, nil, ok)
	}
	result.hidden.notANumber = x.hidden.notANumber || y.hidden.notANumber
	return x, y, result
}

func (v value) isInt() *node { return isIntHelper.call(v.sample) }

func sampleOfBoth(a, b value) *node {
	return or(and(a.isInt(), b.sample), number(0.5))
}

// like is a number of the same kind as an operand, and lacks only its code.
func like(operand value, ok *node) value {
	v := typed(operand.kind, nil, ok)
	v.sample = operand.sample
	if v.kind != intKind {
		v.hidden = computedDouble
		v.hidden.notANumber = operand.hidden.notANumber
	}
	return v
}

func (v value) withCode(code *node) value {
	v.code = code
	return v
}

func (c call) arithmetic(a value, symbol string, b value) value {
	x, y, result := c.numbers(a, b)
	return result.withCode(binary(x.code, symbol, y.code))
}

func (c call) sampledOperands() (a, b value) {
	return c.sampled(c.value(c.args[0])), c.sampled(c.value(c.args[1]))
}

func lowerArithmetic(symbol string) func(call) value {
	return func(c call) value {
		a, b := c.sampledOperands()
		return c.arithmetic(a, symbol, b)
	}
}

func lowerNegate(c call) value {
	v := c.sampled(c.value(c.args[0])).as(numberKind)
	return like(v, v.ok).withCode(unary("-", v.code))
}

// lowerDivide truncates an int, for which a divisor of zero is an error.
func lowerDivide(c call) value {
	a, b := c.sampledOperands()
	x, y, result := c.numbers(a.settled(), b.settled())
	result.hidden.notANumber = result.kind != intKind
	ints, doubles := result.withCode(quotientHelper.call(x.code, y.code)), result.withCode(binary(x.code, "/", y.code))
	ints.ok = guarded(result.ok, differs(y.code, number(0)))
	switch result.kind {
	case intKind:
		return ints
	case doubleKind:
		return doubles
	default:
		result.code = choose(result.isInt(), ints, not(result.isInt()), doubles).code
		result.ok = result.code
		return result
	}
}

func lowerModulo(c call) value {
	a, b := c.sampledOperands()
	x, y := a.as(intKind), b.settled().as(intKind)
	ok := guarded(and(x.ok, y.ok), differs(y.code, number(0)))
	return typed(intKind, remainderHelper.call(x.code, y.code), ok)
}

func lowerAdd(c call) value {
	a, b := c.value(c.args[0]), c.value(c.args[1])
	known := a.kind
	if known == dynKind {
		known = b.kind
	}
	if known == stringKind || known == listKind {
		return c.sum(a, b, known)
	}
	a, b = c.sampled(a), c.sampled(b)
	if known != dynKind {
		return c.arithmetic(a, "+", b)
	}

	// Neither kind is known, so they could be numbers, strings or lists.
	code := addHelper.call(a.code, b.code)
	if c.check.Source.Flux {
		code = or(and(equals(a.isInt(), b.isInt()), code), null())
	}
	v := dynamic(code.named("sum"), a.hidden.or(b.hidden).or(computedDouble))
	v.sample = sampleOfBoth(a, b)
	v.narrow = func(k kind) value { return c.sum(a, b, k) }
	return v
}

// sum is a + b where that is of kind k, and an error elsewhere.
func (c call) sum(a, b value, k kind) value {
	if k.isNumeric() {
		return c.arithmetic(a, "+", b).as(k)
	}
	a, b = a.as(k), b.as(k)
	if k == stringKind {
		v := typed(k, binary(a.code, "..", b.code), and(a.ok, b.ok))
		v.filled = a.filled || b.filled
		return v
	}
	v := typed(k, concatHelper.call(a.code, b.code), and(a.ok, b.ok))
	v.hidden = a.hidden.or(b.hidden)
	return v
}

// converted lowers the argument of a conversion. Where CEL's type checker has
// guessed its type, as from the default in orValue, any other is an error.
func (c call) converted() value {
	checked := c.source.Tree.GetType(c.args[0].ID()).TypeName()
	v := c.value(c.args[0])
	k := typeNames[checked]
	if k.isNumeric() && v.sample == nil {
		// It comes from a list or map of numbers, whose type the checker knows.
		return v
	}
	return v.as(k)
}

func lowerInt(c call) value {
	v := c.converted()
	switch {
	case v.kind == intKind:
		return v
	case v.kind != stringKind:
		return orError(intKind, toIntHelper.call(v.orNil()))
	case !c.check.Source.OpenLibs:
		return c.needsOpenLibs("int() of a string")
	}
	parsed := guarded(v.ok, parseIntHelper.call(v.code))
	return typed(intKind, parsed, parsed)
}

func lowerDouble(c call) value {
	v := c.converted()
	var double value
	switch {
	case v.kind == stringKind:
		return c.refuse(c.expr, "double() of a string is not supported", "use int()")
	case v.kind.isNumeric():
		double = typed(doubleKind, v.code, v.ok)
	default:
		double = orError(doubleKind, toDoubleHelper.call(v.orNil()))
	}
	double.hidden = computedDouble
	double.hidden.notANumber = v.hidden.notANumber
	return double
}

func lowerString(c call) value {
	v := c.converted()
	if !v.hidden.largeDouble || v.kind == listKind || v.kind == mapKind {
		return textOf(v)
	}
	v = c.sampled(v).settled()
	double := v.as(doubleKind)
	doubleText := typed(stringKind, doubleTextHelper.call(double.code), double.ok)
	doubleText.filled = true
	return choose(double.ok, doubleText, not(double.ok), textOf(v))
}

// textOf is string(v) for a value that Lua writes as CEL does.
func textOf(v value) value {
	switch v.kind {
	case stringKind, listKind, mapKind:
		return v.as(stringKind)
	case dynKind:
		return orError(stringKind, textHelper.call(v.code).named(v.table().name))
	default:
		s := typed(stringKind, builtin("tostring", v.code), v.ok)
		s.filled = true
		return s
	}
}

func lowerSize(c call) value {
	v := c.value(c.args[0])
	switch {
	case c.check.Source.OpenLibs:
		return sizeOf(v, lengthHelper)
	case v.kind == stringKind:
		return c.needsOpenLibs("size() of a string, other than against zero,")
	}
	return sizeOf(v, sizeHelper)
}

func sizeOf(v value, counter *helper) value {
	if v.kind == listKind || (v.kind == stringKind && counter == sizeHelper) {
		return typed(intKind, unary("#", v.code), v.ok)
	}
	return orError(intKind, counter.call(v.orFalse()))
}
