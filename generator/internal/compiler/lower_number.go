package compiler

// This file lowers arithmetic and conversions. CEL never mixes an int with a
// double, so each operator needs to know which of the two it is given.

// sampled refuses a number of which the script cannot tell whether it is an int.
func (c call) sampled(v value) value {
	if v.sample == nil {
		return c.refuse(c.expr, "this may be a whole double from a list or map, which Lua takes for an int",
			"wrap it in int(), double() or string() where the list or map is made")
	}
	return v
}

// numbers narrows two operands to the one kind that both must be.
func numbers(a, b value) (x, y value, ok *node) {
	k := numberKind
	for _, known := range []kind{intKind, doubleKind} {
		if a.kind == known || b.kind == known {
			k = known
		}
	}
	x, y = a.as(k), b.as(k)
	if k == numberKind {
		return x, y, and(x.ok, y.ok, equals(isIntHelper.call(x.sample), isIntHelper.call(y.sample)))
	}
	return x, y, and(x.ok, y.ok)
}

// like is a number of the same kind as an operand.
func like(operand value, code, ok *node) value {
	v := typed(operand.kind, code, ok)
	v.sample = operand.sample
	if v.kind != intKind {
		v.hidden = computedDouble
		v.hidden.notANumber = operand.hidden.notANumber
	}
	return v
}

func arithmetic(a value, symbol string, b value) value {
	x, y, ok := numbers(a, b)
	x.hidden = x.hidden.or(y.hidden)
	return like(x, binary(x.code, symbol, y.code), ok)
}

func (c call) sampledOperands() (a, b value) {
	return c.sampled(c.value(c.args[0])), c.sampled(c.value(c.args[1]))
}

func lowerArithmetic(symbol string) func(call) value {
	return func(c call) value {
		a, b := c.sampledOperands()
		return arithmetic(a, symbol, b)
	}
}

func lowerNegate(c call) value {
	v := c.sampled(c.value(c.args[0])).as(numberKind)
	return like(v, unary("-", v.code), v.ok)
}

// lowerDivide truncates an int, for which a divisor of zero is an error.
func lowerDivide(c call) value {
	a, b := c.sampledOperands()
	x, y, ok := numbers(a.settled(), b.settled())
	x.hidden.notANumber = true
	ints := like(x, quotientHelper.call(x.code, y.code), guarded(ok, differs(y.code, number(0))))
	doubles := like(x, binary(x.code, "/", y.code), ok)
	switch x.kind {
	case intKind:
		return ints
	case doubleKind:
		return doubles
	default:
		isInt := isIntHelper.call(x.sample)
		code := choose(isInt, ints, not(isInt), doubles).code
		return like(x, code, code)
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
		return sum(a, b, known)
	}
	a, b = c.sampled(a), c.sampled(b)
	if known != dynKind {
		return arithmetic(a, "+", b)
	}

	// Neither kind is known, so they could be numbers, strings or lists.
	alike := equals(isIntHelper.call(a.sample), isIntHelper.call(b.sample))
	code := or(and(alike, addHelper.call(a.code, b.code)), null())
	v := dynamic(code.named("sum"), a.hidden.or(b.hidden).or(computedDouble))
	v.sample = a.sample
	v.narrow = func(k kind) value { return sum(a, b, k) }
	return v
}

// sum is a + b where that is of kind k, and an error elsewhere.
func sum(a, b value, k kind) value {
	a, b = a.as(k), b.as(k)
	switch k {
	case stringKind:
		v := typed(k, binary(a.code, "..", b.code), and(a.ok, b.ok))
		v.filled = a.filled || b.filled
		return v
	case listKind:
		v := typed(k, concatHelper.call(a.code, b.code), and(a.ok, b.ok))
		v.hidden = a.hidden.or(b.hidden)
		return v
	default:
		return arithmetic(a, "+", b)
	}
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
