package rulefile

import (
	"slices"
	"strings"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"

	"github.com/hookhealth/hookhealth/internal/celrules"
)

// A loop is a call of one of CEL's macros over a list or a map.
type loop struct {
	scope
	expr  ast.Expr
	macro string
	// item names each item of list in turn.
	item string
	list ast.Expr
	// Only map has a transform, and only map can lack a predicate.
	predicate, transform ast.Expr
}

// asLoop takes a macro's arguments out of the step that cel-go expands it to.
func (s scope) asLoop(e ast.Expr) (loop, bool) {
	if e.Kind() != ast.ComprehensionKind {
		return loop{}, false
	}
	c := e.AsComprehension()
	l := loop{scope: s, expr: e, macro: s.in.Macro(e), item: c.IterVar(), list: c.IterRange()}
	step := c.LoopStep()
	switch l.macro {
	case operators.Exists, operators.All:
		l.predicate = children(step)[1]
	case operators.Filter, operators.ExistsOne:
		l.predicate = children(step)[0]
	case operators.Map:
		if function(step) == operators.Conditional {
			l.predicate = children(step)[0]
			step = children(step)[1]
		}
		appended := children(step)[1]
		l.transform = children(appended)[0]
	default:
		return loop{}, false
	}
	return l, true
}

// isQuantifier is true for exists and all, in which one item's answer wins over
// another's error.
func (l loop) isQuantifier() bool { return l.macro == operators.Exists || l.macro == operators.All }

// loopsBehind returns the loops in a condition, and in its variables, that an error
// in any one item spoils.
func loopsBehind(check *celrules.Check, condition *celrules.Expression) []loop {
	var loops []loop
	s := scope{check: check, in: condition}
	s.walk(s.root(), func(s scope, e ast.Expr) {
		l, ok := s.asLoop(e)
		if ok && !l.isQuantifier() {
			loops = append(loops, l)
		}
	})
	return loops
}

// allows reports whether a condition can be true while the loop, and any copy of it, is an error.
func (l loop) allows(condition *celrules.Expression) bool {
	broken := l.text(l.expr)
	known := map[scope]outcome{}
	var outcomeIn func(scope) outcome
	outcomeIn = func(s scope) outcome {
		if o, ok := known[s]; ok {
			return o
		}
		known[s] = supposition(func(e ast.Expr) (outcome, bool) {
			if definition, ok := s.variable(e); ok {
				return outcomeIn(definition), true
			}
			return alwaysFails, e.Kind() == ast.ComprehensionKind && s.text(e) == broken
		}).outcome(s.root())
		return known[s]
	}
	return outcomeIn(scope{check: l.check, in: condition}).canBeTrue
}

// source returns the loop that made this one's list, if one did.
func (l loop) source() (loop, bool) {
	s, list := l.scope, l.list
	for {
		definition, isVariable := s.variable(list)
		if !isVariable {
			return s.asLoop(list)
		}
		s, list = definition, definition.root()
	}
}

// alwaysHas reports whether every item that the loop can see has a field.
func (l loop) alwaysHas(path string) bool {
	if l.list.Kind() == ast.ListKind {
		return true
	}
	isRequired := strings.HasSuffix(path, ".type") || strings.HasSuffix(path, ".status")
	if isRequired && l.isOverConditions() {
		return true
	}
	source, ok := l.source()
	switch {
	case !ok:
		return false
	case source.macro == operators.Filter:
		return !source.lacking(path).outcome(source.predicate).canBeTrue || source.alwaysHas(path)
	default:
		return source.transform != nil && source.transform.Kind() == ast.MapKind
	}
}

// isOverConditions goes by name, since the object's schema is not known.
func (l loop) isOverConditions() bool {
	var names []string
	l.walk(l.list, func(_ scope, e ast.Expr) {
		literal, _ := stringLiteral(e)
		names = append(names, e.AsIdent(), e.AsSelect().FieldName(), literal)
	})
	return slices.ContainsFunc(names, func(name string) bool {
		return strings.HasSuffix(strings.ToLower(name), celrules.Conditions)
	})
}
