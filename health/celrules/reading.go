package celrules

import (
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/interpreter"

	"github.com/hookhealth/hookhealth/health"
)

// A Reading is what an expression makes of something that it cannot read. A variable
// has the reading of the rule that uses it.
type Reading int

const (
	// Strict is CEL's own: the expression ends with an error.
	Strict Reading = iota
	// Lenient has filter and map pass over such an item.
	Lenient
	// Zeroed is Lenient, and takes a missing field for a zero value. Before a check
	// answers Healthy, it asks whether an earlier rule is true in this reading.
	Zeroed
)

// Reading returns how the rule is read when its turn comes.
func (r Rule) Reading() Reading {
	if r.isFlux || r.Source.Status == health.Healthy {
		return Strict
	}
	return Lenient
}

var (
	// placeholder is told from other empty maps by its address.
	placeholder = asLuaSees(map[string]any{})
	// missingAddend leaves the choice of a zero to the sum, which has both operands.
	missingAddend ref.Val = types.NullValue
)

func zeroLike(other ref.Val) ref.Val {
	switch other.Type() {
	case types.BoolType:
		return types.False
	case types.StringType:
		return types.String("")
	case types.ListType, types.MapType:
		return asLuaSees(map[string]any{})
	}
	return types.IntZero
}

// A decorator makes cel-go follow a reading, by amending the nodes that it plans.
type decorator struct {
	*Expression
	reading Reading
	// results has the name of a loop's result so far, by the step that may be passed over.
	results map[int64]string
	// indexes has each a[b] by its b.
	indexes map[int64]int64
	// plain has the nodes as they were planned.
	plain map[int64]interpreter.InterpretableV2
	// keyOf is the index whose key comes next, if that is to be passed as it is.
	keyOf int64
}

func (e *Expression) decorator(reading Reading) *decorator {
	d := &decorator{
		Expression: e, reading: reading,
		results: map[int64]string{}, indexes: map[int64]int64{}, plain: map[int64]interpreter.InterpretableV2{},
	}
	ast.PreOrderVisit(e.Tree.Expr(), ast.NewExprVisitor(func(node ast.Expr) {
		if macro := e.Macro(node); reading != Strict && (macro == operators.Filter || macro == operators.Map) {
			d.results[node.AsComprehension().LoopStep().ID()] = node.AsComprehension().AccuVar()
		}
		if name := node.AsCall().FunctionName(); name == operators.Index || name == operators.OptIndex {
			d.indexes[node.AsCall().Args()[1].ID()] = node.ID()
		}
	}))
	return d
}

func (d *decorator) decorate(i interpreter.InterpretableV2) (interpreter.InterpretableV2, error) {
	// The planner wraps a computed operand or key of a[b], and hands it in again
	// under the ID of a or of the whole.
	id := i.ID()
	if d.plain[id] != nil {
		return i, nil
	}
	if id == d.keyOf {
		d.keyOf = 0
		return i, nil
	}

	d.plain[id] = i
	if result, isStep := d.results[id]; isStep {
		i = amended{i, passOver(result)}
	}
	if operand, ok := d.operands[id]; ok && d.reading == Zeroed {
		i = amended{i, orZero(operand, d.plain)}
	}
	if d.stored[id] {
		i = amended{i, store}
	}
	switch i.(type) {
	case interpreter.InterpretableConst, interpreter.InterpretableAttribute:
	default:
		d.keyOf = d.indexes[id]
	}
	return i, nil
}

// An amendment changes what a node gave.
type amendment func(v ref.Val, frame *interpreter.ExecutionFrame) ref.Val

type amended struct {
	interpreter.InterpretableV2
	amend amendment
}

func (a amended) Eval(names interpreter.Activation) ref.Val {
	return a.Exec(interpreter.AsFrame(names))
}

func (a amended) Exec(frame *interpreter.ExecutionFrame) ref.Val {
	return a.amend(a.InterpretableV2.Exec(frame), frame)
}

// passOver keeps a loop's result as it was, where a step ends with an error.
func passOver(result string) amendment {
	return func(v ref.Val, frame *interpreter.ExecutionFrame) ref.Val {
		if !types.IsError(v) {
			return v
		}
		before, _ := frame.ResolveName(result)
		return adapter.NativeToValue(before)
	}
}

func orZero(operand Operand, plain map[int64]interpreter.InterpretableV2) amendment {
	return func(v ref.Val, frame *interpreter.ExecutionFrame) ref.Val {
		if !types.IsError(v) && v != placeholder {
			return v
		}
		switch operand.Zero {
		case False:
			return types.False
		case EmptyString:
			return types.String("")
		case Empty:
			return asLuaSees(map[string]any{})
		case Addend:
			return missingAddend
		case Placeholder:
			return placeholder
		case LikeOther:
			if other := plain[operand.Other.ID()].Exec(frame); other != placeholder {
				return zeroLike(other)
			}
		case noZero, Nought:
		}
		return types.IntZero
	}
}

func store(v ref.Val, _ *interpreter.ExecutionFrame) ref.Val {
	if number, ok := v.(types.Double); ok {
		return asLuaSees(float64(number))
	}
	return v
}
