package rulefile

import (
	"slices"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
)

// An access is a way of asking for a field.
type access int

const (
	required access = iota // c.reason or c['reason']
	tested                 // has(c.reason) or 'reason' in c
	optional               // c.?reason or c[?'reason']
)

// A read is a place where a loop asks for a field of its item.
type read struct {
	expr ast.Expr
	how  access
	// path is the same however the field and the item are spelt, as in "@.reason".
	path string
}

// asRead returns e as a read, if it is one.
func (l loop) asRead(e ast.Expr) (read, bool) {
	operands := children(e)
	var owner ast.Expr
	var field string
	how, isNamed := required, true
	switch function(e) {
	case operators.Index:
		owner = operands[0]
		field, isNamed = stringLiteral(operands[1])
	case operators.OptSelect, operators.OptIndex:
		owner, how = operands[0], optional
		field, isNamed = stringLiteral(operands[1])
	case operators.In:
		owner, how = operands[1], tested
		field, isNamed = stringLiteral(operands[0])
	default:
		if e.Kind() != ast.SelectKind {
			return read{}, false
		}
		owner, field = operands[0], e.AsSelect().FieldName()
		if e.AsSelect().IsTestOnly() {
			how = tested
		}
	}

	if outer, ok := l.asRead(owner); ok {
		// Whatever follows an optional field is optional too.
		if outer.how == optional {
			how = optional
		}
		return read{expr: e, how: how, path: outer.path + "." + field}, isNamed
	}
	item, isItem := l.itemPath(owner)
	return read{expr: e, how: how, path: item + "." + field}, isNamed && isItem
}

// itemPath recognizes the item, and the value that it is the key of in a loop over a map.
func (l loop) itemPath(e ast.Expr) (string, bool) {
	if function(e) == operators.Index && children(e)[1].AsIdent() == l.item {
		return l.text(children(e)[0]) + "[@]", true
	}
	return "@", e.AsIdent() == l.item
}

// readsIn returns the reads under e, with each field before those within it.
func (l loop) readsIn(e ast.Expr) []read {
	if e == nil {
		return nil
	}
	operands := children(e)
	if l.isHiddenBy(e) {
		operands = operands[:1]
	}
	var reads []read
	for _, operand := range operands {
		reads = append(reads, l.readsIn(operand)...)
	}
	if r, ok := l.asRead(e); ok {
		reads = append(reads, r)
	}
	return reads
}

// isHiddenBy reports whether e is an inner loop that gives the item's name to its own.
func (l loop) isHiddenBy(e ast.Expr) bool {
	return e.Kind() == ast.ComprehensionKind && e.AsComprehension().IterVar() == l.item
}

// lacking supposes that the item has every field but one.
func (l loop) lacking(path string) supposition {
	var suppose supposition
	suppose = func(e ast.Expr) (outcome, bool) {
		if l.isHiddenBy(e) {
			return anyValue.union(suppose.outcome(children(e)[0])), true
		}
		r, ok := l.asRead(e)
		switch {
		case !ok || r.path != path || r.how == optional:
			return outcome{}, false
		case r.how == tested:
			return alwaysFalse, true
		default:
			return alwaysFails, true
		}
	}
	return suppose
}

// failsWithout reports whether an item that lacks a field can make the loop's body an error.
func (l loop) failsWithout(path string) bool {
	// What an optional read guards depends on its default, so the author is trusted.
	isGuard := func(r read) bool { return r.path == path && r.how == optional }
	if slices.ContainsFunc(l.readsIn(l.predicate), isGuard) || l.alwaysHas(path) {
		return false
	}
	source, ok := l.source()
	if ok && slices.ContainsFunc(source.readsIn(source.predicate), isGuard) {
		return false
	}

	suppose := l.lacking(path)
	chosen := anyValue
	if l.predicate != nil {
		chosen = suppose.outcome(l.predicate)
	}
	transformFails := l.transform != nil && chosen.canBeTrue && suppose.outcome(l.transform).canFail
	return chosen.canFail || transformFails
}

// unguardedIn returns the first read of each field under e that can spoil both e and the loop.
func (l loop) unguardedIn(e ast.Expr) []read {
	var reads []read
	for _, r := range l.readsIn(e) {
		isRepeat := slices.ContainsFunc(reads, func(other read) bool { return other.path == r.path })
		if r.how == required && !isRepeat && l.failsWithout(r.path) && l.lacking(r.path).outcome(e).canFail {
			reads = append(reads, r)
		}
	}
	return reads
}

// unguardedReads returns the reads that can make the loop an error.
func (l loop) unguardedReads() []read {
	return slices.Concat(l.unguardedIn(l.predicate), l.unguardedIn(l.transform))
}
