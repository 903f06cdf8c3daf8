package compiler

import (
	"strings"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"

	"github.com/hookhealth/hookhealth/health/celrules"
)

// This file lowers macros. A loop becomes a call of a helper with a function of
// one item, so whatever the loop reads is in scope by the shape of the tree.

// maxDepth is far more loops than anyone nests, and fewer than share can track.
const maxDepth = 32

// A body lowers what a loop does with one item.
type body func(inner place, item value) value

func (p place) macro(e ast.Expr) value {
	c := e.AsComprehension()
	if celrules.IsBinding(c) {
		return p.bind(c.AccuVar(), p.boundBy(c)).anyValue(c.Result())
	}
	if p.depth == maxDepth {
		return p.refuse(e, "the loops are nested too deeply", "move the inner ones into variables")
	}

	over := p.value(c.IterRange())
	step := c.LoopStep().AsCall()
	bodyOf := func(e ast.Expr) body {
		return func(inner place, item value) value { return inner.bind(c.IterVar(), item).value(e) }
	}
	switch name := p.source.Macro(e); name {
	case operators.Exists: // The step is "result || predicate".
		if v, ok := hasCondition(over, c.IterVar(), step.Args()[1]); ok && p.doubt == nil {
			return v
		}
		return p.exists(over, c.IterVar(), bodyOf(step.Args()[1]))

	case operators.All: // The step is "result && predicate".
		isFalse := func(inner place, item value) value { return negation(bodyOf(step.Args()[1])(inner, item)) }
		return negation(p.exists(over, c.IterVar(), isFalse))

	case operators.ExistsOne: // The step is "predicate ? result + 1 : result".
		kept := p.strictFilter(over, c.IterVar(), bodyOf(step.Args()[0]))
		return test(kept.ok, equals(unary("#", kept.code), number(1)))

	case operators.Filter: // The step is "predicate ? result + [item] : result".
		return p.filter(over, c.IterVar(), bodyOf(step.Args()[0]))

	case operators.Map: // The step is "result + [f(item)]", or with a filter as above.
		if step.FunctionName() == operators.Conditional {
			over = p.filter(over, c.IterVar(), bodyOf(step.Args()[0]))
			step = step.Args()[1].AsCall()
		}
		return p.transform(over, c.IterVar(), bodyOf(step.Args()[1].AsList().Elements()[0]))

	default:
		return p.refuse(e, name+"() is not supported", celrules.SeeManual)
	}
}

// boundBy returns the value that cel.bind or optMap gives a name.
func (p place) boundBy(c ast.ComprehensionExpr) value {
	v := p.anyValue(c.AccuInit())
	// CEL's own names start with @.
	if strings.HasPrefix(c.AccuVar(), "@") {
		return v.settled()
	}
	return asVariable(v, c.AccuVar())
}

// each lowers a body for an item of a list, or a key of a map.
func (p place) each(over value, b body) value {
	v := dynamic(item(p.depth), over.hidden.ofItem())
	v.ok = boolean(true)
	p.depth++
	return b(p, v)
}

// exists is true if one item makes it so, even if another is an error.
func (p place) exists(over value, name string, predicate body) value {
	holds := p.each(over, predicate)
	return condition(
		anyHelper.call(over.orFalse(), function(p.depth, name, holds.isTrue())),
		allHelper.call(over.orFalse(), function(p.depth, name, holds.isFalse())),
	)
}

func (p place) filter(over value, name string, predicate body) value {
	if p.reading == celrules.Strict {
		return p.strictFilter(over, name, predicate)
	}
	keep := p.each(over, predicate).isTrue()
	return built(keepHelper.call(over.orFalse(), function(p.depth, name, keep)), over.hidden.ofItem())
}

// strictFilter is an error if the predicate is one for any item.
func (p place) strictFilter(over value, name string, predicate body) value {
	keep := p.each(over, predicate).as(boolKind)
	return built(filterHelper.call(over.orFalse(), function(p.depth, name, keep.code)), over.hidden.ofItem())
}

func (p place) transform(over value, name string, f body) value {
	result, loop := p.each(over, f), collectHelper
	if p.reading == celrules.Strict {
		loop = mapHelper
	}
	return built(loop.call(over.orFalse(), function(p.depth, name, result.orNil())), result.hidden)
}

// built is a list that a helper has made.
func built(code *node, items hidden) value {
	v := orError(listKind, code)
	v.hidden = items.ofContainer().or(hidden{emptyList: true})
	return v
}

// hasCondition gives the commonest loop a helper of its own, if the predicate is
// "c.type == '...' && c.status == '...'".
func hasCondition(over value, name string, predicate ast.Expr) (value, bool) {
	if predicate.AsCall().FunctionName() != operators.LogicalAnd {
		return value{}, false
	}
	wanted := map[string]*node{}
	for _, term := range predicate.AsCall().Args() {
		if term.AsCall().FunctionName() != operators.Equals {
			return value{}, false
		}
		field := term.AsCall().Args()[0].AsSelect()
		literal, isString := term.AsCall().Args()[1].AsLiteral().(types.String)
		if isString && !field.IsTestOnly() && field.Operand().AsIdent() == name {
			wanted[field.FieldName()] = text(string(literal))
		}
	}
	if wanted["type"] == nil || wanted["status"] == nil {
		return value{}, false
	}
	code := hasConditionHelper.call(over.orFalse(), wanted["type"], wanted["status"])
	v := condition(code, equals(code, boolean(false)))
	v.code = code
	v.ok = differs(code, null())
	return v, true
}
