package compiler

import (
	"slices"

	"github.com/google/cel-go/common/ast"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/health/celrules"
)

// This file keeps a missing field from making an object Healthy.

// missingField gives a message that names a field, where one of the rules would be
// true with its missing fields read as zero values. Earlier is what it gave for the
// rules before those. It is nil while no rule leaves a doubt.
func (c *compilation) missingField(earlier *node, rules []celrules.Rule) *node {
	var doubts []*node
	for _, r := range rules {
		var messages []*node
		for _, m := range r.Doubt.Messages() {
			message := text(m.Text)
			if m.Keys != nil {
				message = and(equals(fieldAt(m.Keys...).code, null()), message)
			}
			messages = append(messages, message)
		}
		if messages != nil {
			doubts = append(doubts, and(c.lowerer(celrules.Zeroed, &r.Doubt).plain(r.When).isTrue(), or(messages...)))
		}
	}
	if doubts == nil {
		return earlier
	}
	if earlier != nil {
		doubts = slices.Insert(doubts, 0, earlier)
	}
	missing := or(doubts...)
	missing.name, missing.isVariable = "missing", true
	return missing
}

// holdBack returns the rule that goes before a Healthy one, if it needs one.
func holdBack(healthy rule, missing *node) []rule {
	if missing == nil {
		return nil
	}
	when := missing
	if healthy.when != nil {
		when = and(missing, healthy.when)
	}
	return []rule{{
		description: "Not Healthy while a rule above would match with its missing fields read as zero.",
		when:        when, status: health.Progressing, message: missing,
	}}
}

// orZero replaces the value of an operand where that cannot be read.
func (p place) orZero(e ast.Expr, v value) value {
	operand, isOperand := p.source.Operand(e)
	if p.doubt == nil || !isOperand || (!p.doubt.Includes(e) && !v.hidden.placeholder) {
		return v
	}
	if e.AsSelect().IsTestOnly() {
		return condition(v.yes, not(v.yes))
	}

	code, h := v.orNilIfPlaceholder(), v.hidden
	h.placeholder = operand.Zero == celrules.Placeholder
	switch operand.Zero {
	case celrules.False:
		code = orZeroHelper.call(code, boolean(false))
	case celrules.EmptyString:
		code = orZeroHelper.call(code, text(""))
	case celrules.Empty:
		code = orZeroHelper.call(code, mapOf())
	case celrules.LikeOther:
		code = orZeroHelper.call(code, p.asWritten(operand.Other).orNilIfPlaceholder())
	case celrules.Addend:
		other := p.asWritten(operand.Other).orNilIfPlaceholder()
		code = or(and(differs(other, null()), orZeroHelper.call(code, other)), code)
	case celrules.Placeholder:
		code = orPlaceholderHelper.call(code)
	default:
		code = orZeroHelper.call(code, number(0))
	}

	filled := dynamic(code, h)
	if operand.Zero != celrules.Addend {
		filled.ok = boolean(true)
	}
	if filled.sample == nil && v.sample != nil {
		filled.sample = chooseHelper.call(v.as(numberKind).ok, v.sample, boolean(true), code)
	}
	return filled
}

func (v value) orNilIfPlaceholder() *node {
	if v.hidden.placeholder {
		return presentHelper.call(v.orNil())
	}
	return v.orNil()
}
