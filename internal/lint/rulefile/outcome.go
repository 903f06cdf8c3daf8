package rulefile

import (
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
)

// An outcome says how an expression can end. A value that is no boolean counts as
// both true and false.
type outcome struct{ canBeTrue, canBeFalse, canFail bool }

var (
	anyValue    = outcome{canBeTrue: true, canBeFalse: true}
	alwaysFalse = outcome{canBeFalse: true}
	alwaysFails = outcome{canFail: true}
)

func (o outcome) hasValue() bool { return o.canBeTrue || o.canBeFalse }

func (o outcome) not() outcome {
	return outcome{canBeTrue: o.canBeFalse, canBeFalse: o.canBeTrue, canFail: o.canFail}
}

// and follows CEL, in which false on either side wins over an error on the other.
func (o outcome) and(p outcome) outcome {
	return outcome{
		canBeTrue:  o.canBeTrue && p.canBeTrue,
		canBeFalse: o.canBeFalse || p.canBeFalse,
		canFail:    o.canFail && (p.canBeTrue || p.canFail) || p.canFail && o.canBeTrue,
	}
}

func (o outcome) or(p outcome) outcome { return o.not().and(p.not()).not() }

func (o outcome) union(p outcome) outcome {
	return outcome{o.canBeTrue || p.canBeTrue, o.canBeFalse || p.canBeFalse, o.canFail || p.canFail}
}

// A supposition gives the outcome of the nodes that it is about. Any other node can
// have any value, and fails only if its operands do.
type supposition func(ast.Expr) (outcome, bool)

func (suppose supposition) outcome(e ast.Expr) outcome {
	if known, ok := suppose(e); ok {
		return known
	}
	if e.Kind() == ast.LiteralKind {
		value := e.AsLiteral().Value()
		return outcome{canBeTrue: value != false, canBeFalse: value != true}
	}
	operands := children(e)
	switch function(e) {
	case operators.LogicalNot:
		return suppose.outcome(operands[0]).not()
	case operators.LogicalAnd:
		return suppose.outcome(operands[0]).and(suppose.outcome(operands[1]))
	case operators.LogicalOr:
		return suppose.outcome(operands[0]).or(suppose.outcome(operands[1]))
	case operators.Conditional:
		return suppose.choice(operands[0], operands[1], operands[2])
	}

	result := anyValue
	for i, operand := range operands {
		o := suppose.outcome(operand)
		// A loop's body and a default are not always evaluated.
		isLazy := i > 0 && (e.Kind() == ast.ComprehensionKind || function(e) == "orValue" || function(e) == "or")
		if !o.hasValue() && !isLazy {
			return alwaysFails
		}
		result.canFail = result.canFail || o.canFail
	}
	return result
}

func (suppose supposition) choice(condition, then, otherwise ast.Expr) outcome {
	chosen := suppose.outcome(condition)
	result := outcome{canFail: chosen.canFail}
	if chosen.canBeTrue {
		result = result.union(suppose.outcome(then))
	}
	if chosen.canBeFalse {
		result = result.union(suppose.outcome(otherwise))
	}
	return result
}
