package compiler

// A kind is as much of a CEL value's type as is known before the script runs.
type kind int

const (
	dynKind kind = iota
	boolKind
	intKind
	doubleKind
	numberKind // an int or a double
	stringKind
	listKind
	mapKind
)

func (k kind) isNumeric() bool { return k == intKind || k == doubleKind || k == numberKind }

func (k kind) mayBeTable() bool { return k == dynKind || k == listKind || k == mapKind }

// A value is a CEL value in Lua.
type value struct {
	kind kind
	// ok holds where CEL has no error. Code may run only there, unless total is set.
	code, ok *node
	// total means that code may run anywhere, and is nil where CEL has an error. A
	// value of dynKind or boolKind is always total.
	total bool
	// yes and no hold where a value of boolKind is certainly true and certainly false.
	yes, no *node
	// none is set for an optional, and holds where that is empty. The other fields
	// then describe what it holds, as if it were an error where there is nothing.
	none *node

	// sample stands in for a number when the question is whether it is an int. Lua
	// has one type of number, so a double that is whole looks like an int. A sample
	// is whole only if the number is an int. It is nil if that cannot be known.
	sample *node
	// narrow, if it is set, gives shorter code for a use that takes only one kind.
	narrow func(kind) value
	// filled means that it is never the empty string.
	filled bool
	// choices counts the ?: that are nested in its code.
	choices int
	hidden  hidden
}

// hidden says what a value may be that nothing in an object can be, and that Lua
// does not show by itself.
type hidden struct {
	// emptyList is one that a rule has built. The object's are empty maps.
	emptyList bool
	// wholeDouble is a double such as 2.0, and largeDouble is one that may be so
	// large that CEL writes it with an exponent.
	wholeDouble, largeDouble bool
	// notANumber can come of dividing doubles.
	notANumber bool
	// placeholder stands in a list or map for a field that is missing.
	placeholder bool
	// items says the same of what a list or map holds. It may be nil.
	items *hidden
}

func (h hidden) or(other hidden) hidden {
	either := hidden{
		emptyList:   h.emptyList || other.emptyList,
		notANumber:  h.notANumber || other.notANumber,
		placeholder: h.placeholder || other.placeholder,
		wholeDouble: h.wholeDouble || other.wholeDouble,
		largeDouble: h.largeDouble || other.largeDouble,
	}
	if h.items != nil || other.items != nil {
		either.items = new(h.ofItem().or(other.ofItem()))
	}
	return either
}

// ofItem describes an item or a field of the value.
func (h hidden) ofItem() hidden {
	if h.items == nil {
		return hidden{}
	}
	return *h.items
}

// ofContainer describes a list or map that holds the value.
func (h hidden) ofContainer() hidden { return hidden{items: &h} }

func (h hidden) hasEmptyListAnywhere() bool {
	return h.emptyList || (h.items != nil && h.items.hasEmptyListAnywhere())
}

var computedDouble = hidden{wholeDouble: true, largeDouble: true}

// typed is a value whose code may run only where ok holds.
func typed(k kind, code, ok *node) value {
	v := value{kind: k, code: code, ok: ok, sample: number(0)}
	if k != intKind {
		v.sample = number(0.5)
	}
	return v
}

func constant(k kind, code *node) value {
	v := typed(k, code, boolean(true))
	v.total = true
	return v
}

// orError is a value whose code may run anywhere, and gives nil for an error. Its
// kind must not be one that can be false.
func orError(k kind, code *node) value {
	v := typed(k, code, code)
	v.total = true
	return v
}

// dynamic is a value of any kind, whose code gives nil for an error.
func dynamic(code *node, h hidden) value {
	v := value{code: code, ok: differs(code, null()), total: true, hidden: h}
	if !h.wholeDouble {
		v.sample = code
	}
	return v
}

func failure() value {
	v := dynamic(null(), hidden{})
	v.ok = boolean(false)
	return v
}

func condition(yes, no *node) value {
	v := typed(boolKind, truthHelper.call(yes, no), or(yes, no))
	v.total = true
	v.yes = yes
	v.no = no
	return v
}

// test is a condition whose code may run only where ok holds.
func test(ok, holds *node) value { return condition(guarded(ok, holds), guarded(ok, not(holds))) }

// isTrue holds where v is certainly true.
func (v value) isTrue() *node {
	if v.kind == boolKind {
		return v.yes
	}
	return guarded(v.ok, equals(v.code, boolean(true)))
}

// isFalse holds where v is certainly false.
func (v value) isFalse() *node {
	if v.kind == boolKind {
		return v.no
	}
	return guarded(v.ok, equals(v.code, boolean(false)))
}

// is holds where v is of kind k. For an int or a double, v must have a sample.
func (v value) is(k kind) *node {
	switch {
	case v.kind == k || (k == numberKind && v.kind.isNumeric()):
		return v.ok
	case v.kind == numberKind && k == intKind:
		return and(v.ok, isIntHelper.call(v.sample))
	case v.kind == numberKind && k == doubleKind:
		return and(v.ok, not(isIntHelper.call(v.sample)))
	case v.kind != dynKind:
		return boolean(false)
	}
	switch k {
	case boolKind:
		return hasType(v.code, "boolean")
	case intKind:
		return and(v.ok, isIntHelper.call(v.sample))
	case doubleKind:
		return and(hasType(v.code, "number"), not(isIntHelper.call(v.sample)))
	case numberKind:
		return hasType(v.code, "number")
	case stringKind:
		return hasType(v.code, "string")
	case listKind:
		return v.isList()
	default:
		return and(hasType(v.code, "table"), not(v.isList()))
	}
}

func (v value) isList() *node {
	if v.hidden.emptyList {
		return isListHelper.call(v.code)
	}
	return differs(index(v.table(), number(1)), null())
}

// as gives v where it is of kind k, and an error elsewhere.
func (v value) as(k kind) value {
	switch {
	case k == dynKind || v.kind == k || (k == numberKind && v.kind.isNumeric()):
		return v
	case k == boolKind:
		return condition(v.isTrue(), v.isFalse())
	case v.narrow != nil && k != mapKind:
		return v.narrow(k)
	}
	narrowed := typed(k, v.code, v.is(k))
	if k == listKind && v.kind.mayBeTable() {
		// Where a list is needed, an empty table from the object will do.
		narrowed.ok = isSequenceHelper.call(v.orFalse())
	}
	if k == numberKind {
		narrowed.sample = v.sample
	}
	if k != intKind && k != stringKind {
		narrowed.hidden = v.hidden
	}
	return narrowed
}

// orFalse may run anywhere. It gives nil or false for an error.
func (v value) orFalse() *node {
	if v.total {
		return v.code
	}
	n := guarded(v.ok, v.code)
	n.isWhole = true
	return n
}

// orNil may run anywhere. It gives nil for an error.
func (v value) orNil() *node {
	if v.total {
		return v.code
	}
	return or(v.orFalse(), null())
}

// table is safe to index: it is v, or else an empty table.
func (v value) table() *node {
	code := v.orFalse()
	name := code.name
	if code.op == opIndex {
		name = code.args[1].text
	}
	return tblHelper.call(code).named(name)
}

// settled is v with code that may run anywhere, so that many uses can share it.
func (v value) settled() value {
	v.narrow = nil
	if !v.total {
		v.code = v.orFalse()
		v.ok = v.code
	}
	return v
}

// choose gives a where first holds, b where second holds, and else an error. The
// two never hold together.
func choose(first *node, a value, second *node, b value) value {
	pick := func(x, y *node) *node { return or(and(first, x), and(second, y)) }
	k := commonKind(a, b)
	var v value
	switch k {
	case boolKind:
		v = condition(pick(a.isTrue(), b.isTrue()), pick(a.isFalse(), b.isFalse()))
	case dynKind:
		// Lua's "x and a or b" goes wrong where a is false.
		v = dynamic(chooseHelper.call(first, a.orNil(), second, b.orNil()), a.hidden.or(b.hidden))
		v.narrow = func(k kind) value { return choose(first, a.as(k), second, b.as(k)) }
	default:
		code := pick(a.orFalse(), b.orFalse())
		v = typed(k, code, code)
		v.hidden = a.hidden.or(b.hidden)
		v.filled = a.filled && b.filled
	}

	needsSample := k == numberKind || (k == dynKind && v.hidden.wholeDouble)
	switch {
	case needsSample && a.sample != nil && b.sample != nil:
		v.sample = chooseHelper.call(first, a.sample, second, b.sample)
	case needsSample:
		v.sample = nil
	}
	return v
}

func commonKind(a, b value) kind {
	switch {
	case a.kind == b.kind || b.code.op == opNil:
		return a.kind
	case a.code.op == opNil:
		return b.kind
	case a.kind.isNumeric() && b.kind.isNumeric():
		return numberKind
	}
	return dynKind
}
