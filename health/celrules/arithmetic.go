package celrules

import (
	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
	"github.com/google/cel-go/interpreter"
)

// This file makes up for what an object cannot show. It may hold 1 for 1.0, so in
// a rule file ints and doubles mix. Its empty lists are maps to cel-go, as to a
// script, so one stands for a list in + and in join, which take nothing else.

var arithmetic = map[string]func(a, b ref.Val) ref.Val{
	operators.Add:      add,
	operators.Subtract: method(traits.Subtractor.Subtract),
	operators.Multiply: method(traits.Multiplier.Multiply),
	operators.Divide:   method(traits.Divider.Divide),
}

func method[T any](apply func(T, ref.Val) ref.Val) func(a, b ref.Val) ref.Val {
	return func(a, b ref.Val) ref.Val {
		if receiver, ok := a.(T); ok {
			return apply(receiver, b)
		}
		return types.NoSuchOverloadErr()
	}
}

func add(a, b ref.Val) ref.Val {
	isList := func(v ref.Val) bool { return v.Type() == types.ListType || isEmptyMap(v) }
	switch {
	case isList(a) && isEmptyMap(b):
		return a
	case isEmptyMap(a) && isList(b):
		return b
	}
	return method(traits.Adder.Add)(a, b)
}

func isEmptyMap(v ref.Val) bool {
	m, ok := v.(traits.Mapper)
	return ok && m.Size() == types.IntZero
}

// mixedArithmetic lets the type checker pass an int with a double.
func mixedArithmetic() []cel.EnvOption {
	var options []cel.EnvOption
	for name := range arithmetic {
		options = append(options, cel.Function(name,
			cel.Overload(name+"int_double", []*cel.Type{cel.IntType, cel.DoubleType}, cel.DoubleType),
			cel.Overload(name+"double_int", []*cel.Type{cel.DoubleType, cel.IntType}, cel.DoubleType),
		))
	}
	return options
}

func (e *Expression) decorateArithmetic(i interpreter.InterpretableV2) (interpreter.InterpretableV2, error) {
	call, ok := i.(interpreter.InterpretableCall)
	if ok && (arithmetic[call.Function()] != nil || call.Function() == "join") {
		return arithmeticCall{call, !e.isFlux}, nil
	}
	return i, nil
}

type arithmeticCall struct {
	interpreter.InterpretableCall
	mixes bool
}

func (c arithmeticCall) Eval(names interpreter.Activation) ref.Val {
	return c.Exec(interpreter.AsFrame(names))
}

func (c arithmeticCall) Exec(frame *interpreter.ExecutionFrame) ref.Val {
	args := make([]ref.Val, len(c.Args()))
	for i, arg := range c.Args() {
		args[i] = arg.Exec(frame)
		if types.IsError(args[i]) {
			return args[i]
		}
	}
	if apply, ok := arithmetic[c.Function()]; ok {
		return types.LabelErrNode(c.ID(), apply(c.beside(args[0], args[1]), c.beside(args[1], args[0])))
	}
	hasSeparator := len(args) == 1 || args[1].Type() == types.StringType
	if isEmptyMap(args[0]) && hasSeparator {
		return types.String("")
	}
	return c.InterpretableCall.Exec(frame)
}

// beside gives an operand the type that the other one asks for.
func (c arithmeticCall) beside(v, other ref.Val) ref.Val {
	if v == missingAddend && other != missingAddend {
		v = zeroLike(other)
	}
	if whole, isInt := v.(types.Int); isInt && c.mixes && other.Type() == types.DoubleType {
		return types.Double(whole)
	}
	return v
}
