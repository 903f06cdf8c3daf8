package rulefile

import (
	"slices"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
)

// advice says how to keep one item from spoiling the loop. It offers a rewrite only
// where that is a cure, since any rewrite would silence the warning.
func (l loop) advice() string {
	const general = "if one matching item is enough, use exists, in which a match wins over another item's error; " +
		"otherwise give each field a default with .?field.orValue(...)"
	switch {
	case l.bodyHas(l.isUncertainIndex):
		return general + ", and test that an index or a key is there before you use it"
	case l.bodyHas(l.isOpenLoop):
		return general + ", in the inner loop too"
	case len(l.unguardedIn(l.transform)) > 0 && !l.isOnlySearched():
		// A filter would drop an item that counts, for want of a mere detail.
		return general
	default:
		return "write " + l.rewrite()
	}
}

func (l loop) bodyHas(matches func(ast.Expr) bool) bool {
	return contains(l.predicate, matches) || contains(l.transform, matches)
}

func contains(e ast.Expr, matches func(ast.Expr) bool) bool {
	if e == nil {
		return false
	}
	return matches(e) || slices.ContainsFunc(children(e), func(child ast.Expr) bool { return contains(child, matches) })
}

// isUncertainIndex reports whether e is an index that may find nothing, and for which
// the rewrite has no guard.
func (l loop) isUncertainIndex(e ast.Expr) bool {
	if function(e) != operators.Index {
		return false
	}
	owner, key := children(e)[0], children(e)[1]
	_, isField := stringLiteral(key)
	isOwnKey := key.AsIdent() == l.item && l.text(owner) == l.text(l.list)
	return !isField && !isOwnKey
}

// isOpenLoop reports whether e is a loop that one of its own items can make an error.
func (s scope) isOpenLoop(e ast.Expr) bool {
	inner, ok := s.asLoop(e)
	return ok && len(inner.unguardedReads()) > 0
}

// isOnlySearched reports whether the loop maps each item to a field, in which "in"
// then looks for a value. An item without the field makes no difference to that.
func (l loop) isOnlySearched() bool {
	_, isField := l.asRead(l.transform)
	isSearch := func(e ast.Expr) bool { return function(e) == operators.In && children(e)[1].ID() == l.expr.ID() }
	return isField && contains(l.root(), isSearch)
}
