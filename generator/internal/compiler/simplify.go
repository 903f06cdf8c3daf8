package compiler

import (
	"fmt"
	"math"
	"slices"
)

// simplify is the first half of the third pass. Afterwards, nodes that are alike
// are the same node.
func simplify(s *script) {
	f := &simplifier{done: map[*node]*node{}, unique: map[identity]*node{}}
	for i := range s.rules {
		r := &s.rules[i]
		if r.when != nil {
			r.when = f.simplify(r.when)
		}
		r.message = f.simplify(r.message)
	}
}

type simplifier struct {
	done   map[*node]*node
	unique map[identity]*node
}

// An identity is all that makes two nodes alike.
type identity struct {
	op     op
	text   string
	number float64
	helper *helper
	depth  int
	args   string // their addresses
}

func (f *simplifier) simplify(n *node) *node {
	if result, ok := f.done[n]; ok {
		return result
	}
	copied := *n
	copied.args = make([]*node, len(n.args))
	for i, arg := range n.args {
		copied.args[i] = f.simplify(arg)
	}
	result := f.intern(f.fold(&copied))

	// The result means the same as n, so what is known of n holds for it too.
	result.safe = result.safe || n.safe
	result.isWhole = result.isWhole || n.isWhole
	takesName := result.name == "" || (n.isVariable && !result.isVariable)
	if takesName && len(result.args) > 0 {
		result.name = n.name
		result.isVariable = n.isVariable
	}
	f.done[n] = result
	return result
}

func (f *simplifier) intern(n *node) *node {
	id := identity{op: n.op, text: n.text, number: n.number, helper: n.helper, depth: n.depth}
	var args []byte
	for _, arg := range n.args {
		args = fmt.Appendf(args, "%p", arg)
	}
	id.args = string(args)
	if known, ok := f.unique[id]; ok {
		return known
	}
	f.unique[id] = n
	return n
}

// fold simplifies one node, whose arguments are simple already.
func (f *simplifier) fold(n *node) *node {
	switch n.op {
	case opAnd:
		return f.foldAnd(n)
	case opOr:
		return f.foldOr(n)
	case opUnary:
		return foldUnary(n)
	case opBinary:
		return f.foldBinary(n)
	case opCall:
		return foldCall(n)
	default:
		return n
	}
}

func (n *node) isFalsy() bool { return n.op == opNil || n.op == opFalse }

// isTruthy reports whether a node never gives nil or false.
func (n *node) isTruthy() bool {
	switch n.op {
	case opTrue, opNumber, opString, opList, opMap, opHelper, opName, opFunction:
		return true
	case opUnary, opBinary:
		return !n.isBoolean()
	default:
		return n.calls() == tblHelper
	}
}

// isBoolean reports whether a node always gives true or false.
func (n *node) isBoolean() bool {
	comparisons := []string{"==", "~=", "<", "<=", ">", ">="}
	return n.is(opUnary, "not") || (n.op == opBinary && slices.Contains(comparisons, n.text))
}

// flatten takes in the terms of each nested chain of the same operator.
func flatten(n *node) []*node {
	var terms []*node
	for i, arg := range n.args {
		isTested := arg.isWhole && n.op == opAnd && i < len(n.args)-1
		if arg.op == n.op && !arg.isVariable && !isTested {
			terms = append(terms, arg.args...)
		} else {
			terms = append(terms, arg)
		}
	}
	return terms
}

func withTerms(n *node, terms []*node, ifNone *node) *node {
	switch len(terms) {
	case 0:
		return ifNone
	case 1:
		return terms[0]
	}
	n.args = terms
	return n
}

// foldAnd keeps the last term unless that is a condition, since it may be the
// value that the others guard.
func (f *simplifier) foldAnd(n *node) *node {
	terms := flatten(n)
	var settled, kept []*node
	for i, term := range terms {
		if len(kept) > maxLookBack {
			settled, kept = append(settled, kept[0]), kept[1:]
		}
		term = f.compareScalars(kept, term)
		isValue := i == len(terms)-1 && term.op != opTrue && !term.isBoolean()
		isRepeat := len(kept) > 0 && kept[len(kept)-1] == term
		switch {
		case term.isFalsy():
			return boolean(false)
		case isRepeat:
		case isValue:
			kept = append(dropImplied(kept, term), term)
		case term.isTruthy() || slices.ContainsFunc(kept, func(known *node) bool { return implies(known, term) }):
		default:
			kept = append(dropImplied(kept, term), term)
		}
	}
	return withTerms(n, append(settled, kept...), boolean(true))
}

// maxLookBack is how many terms of a chain the next is compared with, so that the
// time for a long one grows in step with it.
const maxLookBack = 64

// compareScalars needs no helper to compare a value that a guard has shown to be
// no table.
func (f *simplifier) compareScalars(guards []*node, term *node) *node {
	comparison, compare := term, equals
	if term.is(opUnary, "not") {
		comparison, compare = term.args[0], differs
	}
	if comparison.calls() != equalHelper {
		return term
	}
	a, b := comparison.args[1], comparison.args[2]
	for _, guard := range guards {
		var scalar *node
		if guard.calls() == isIntHelper {
			scalar = guard.args[1]
		} else if guard.typeTested() != nil && guard.args[1].text != "table" {
			scalar = guard.typeTested()
		}
		if scalar == a || scalar == b {
			return f.intern(compare(a, b))
		}
	}
	return term
}

// dropImplied drops the guards that the next term makes needless. A guard must
// stay if anything between it and that term relies on it.
func dropImplied(kept []*node, next *node) []*node {
	for i := len(kept) - 1; i >= 0 && next.safe; i-- {
		if kept[i] != next && (implies(next, kept[i]) || equalsPresent(next, kept[i], kept)) {
			kept = slices.Delete(kept, i, i+1)
		} else if !kept[i].safe {
			break
		}
	}
	return kept
}

// equalsPresent reports whether a is "x == y" and b is "x ~= nil", where one of the
// guards is y itself.
func equalsPresent(a, b *node, guards []*node) bool {
	isPresent := b.is(opBinary, "~=") && b.args[1].op == opNil
	return isPresent && a.is(opBinary, "==") && a.args[0] == b.args[0] && slices.Contains(guards, a.args[1])
}

// implies reports whether b holds wherever a does.
func implies(a, b *node) bool {
	if a == b {
		return true
	}
	if a.op == opAnd {
		return slices.Contains(a.args, b)
	}
	isPresent := b.is(opBinary, "~=") && b.args[1].op == opNil
	if !isPresent {
		return a.is(opBinary, "==") && a.args[0] == b && a.args[1].isTruthy()
	}
	x := b.args[0]
	switch {
	case a == x || a.typeTested() == x:
		return true
	case a.is(opBinary, "=="):
		return a.args[0] == x && a.args[1].isLiteral() && a.args[1].op != opNil
	}
	return a.calls() != nil && a.calls().strict && a.args[1] == x
}

// foldOr keeps a nil at the end, which turns a false into nil.
func (f *simplifier) foldOr(n *node) *node {
	terms := flatten(n)
	var kept []*node
	for i, term := range terms {
		recent := kept[max(0, len(kept)-maxLookBack):]
		term = f.afterAbsent(recent, term)
		isLast := i == len(terms)-1
		isNeedless := term.op == opFalse || (term.op == opNil && !isLast) || slices.Contains(recent, term)
		if !isNeedless {
			kept = append(kept, term)
		}
		if term.isTruthy() {
			break
		}
	}
	return withTerms(n, kept, boolean(false))
}

// afterAbsent shortens "x or x == nil and y" to "x or y", where x is a condition
// from the object's list, which is a table or nil.
func (f *simplifier) afterAbsent(earlier []*node, term *node) *node {
	if term.op != opAnd || term.isVariable {
		return term
	}
	guard := term.args[0]
	isAbsent := guard.is(opBinary, "==") && guard.args[1].op == opNil
	if !isAbsent || !guard.args[0].isCondition() || !slices.Contains(earlier, guard.args[0]) {
		return term
	}
	rest := and(term.args[1:]...)
	return f.intern(withTerms(rest, rest.args, nil))
}

func (n *node) isCondition() bool { return n.op == opIndex && n.args[0].helper == conditionsHelper }

func foldUnary(n *node) *node {
	arg := n.args[0]
	if n.text != "not" {
		return n
	}
	switch {
	case arg.isFalsy() || arg.isTruthy():
		return boolean(arg.isFalsy())
	case arg.is(opUnary, "not") && arg.args[0].isBoolean():
		return arg.args[0]
	case arg.is(opBinary, "==") && !arg.isVariable:
		return differs(arg.args[0], arg.args[1])
	case arg.is(opBinary, "~=") && !arg.isVariable:
		return equals(arg.args[0], arg.args[1])
	}
	return n
}

func (f *simplifier) foldBinary(n *node) *node {
	a, b := n.args[0], n.args[1]
	bothNumbers := a.op == opNumber && b.op == opNumber
	switch {
	case (n.text == "==" || n.text == "~=") && a.isLiteral() && b.isLiteral():
		return boolean((a == b) == (n.text == "=="))
	case (n.text == "==" || n.text == "~=") && a.calls() == orZeroHelper && b.isNonZero():
		return safeIfArgsAre(binary(a.args[1], n.text, b))
	case n.text == "+" && bothNumbers && !math.IsInf(a.number+b.number, 0):
		return number(a.number + b.number)
	case n.text == ".." && a.op == opString && b.op == opString:
		return text(a.text + b.text)
	case n.text == ".." && a.is(opBinary, "..") && a.args[1].op == opString && b.op == opString:
		return binary(a.args[0], "..", f.intern(text(a.args[1].text+b.text)))
	}
	return n
}

func (n *node) isNonZero() bool {
	return n.op == opTrue || (n.op == opNumber && n.number != 0) || (n.op == opString && n.text != "")
}

func foldCall(n *node) *node {
	arg := n.args[1]
	isTable := arg.op == opList || arg.op == opMap || arg.op == opHelper || arg.op == opName
	switch {
	case n.calls() == tblHelper && isTable:
		return arg
	case n.calls() == isIntHelper && arg.op == opNumber:
		return boolean(arg.number == math.Trunc(arg.number) && math.Abs(arg.number) < 1<<63)
	}
	return n
}
