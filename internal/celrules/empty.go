package celrules

import (
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
	"github.com/google/cel-go/interpreter"
)

// A script cannot tell the object's empty lists from its empty maps, so both are
// maps to cel-go. This file lets one stand for a list in + and in join, which take
// nothing else.

func acceptEmptyMaps(i interpreter.InterpretableV2) (interpreter.InterpretableV2, error) {
	call, ok := i.(interpreter.InterpretableCall)
	if ok && (call.Function() == operators.Add || call.Function() == "join") {
		return listCall{call}, nil
	}
	return i, nil
}

type listCall struct{ interpreter.InterpretableCall }

func (c listCall) Eval(names interpreter.Activation) ref.Val {
	return c.Exec(interpreter.AsFrame(names))
}

func (c listCall) Exec(frame *interpreter.ExecutionFrame) ref.Val {
	args := make([]ref.Val, len(c.Args()))
	for i, arg := range c.Args() {
		args[i] = arg.Exec(frame)
		if types.IsError(args[i]) {
			return args[i]
		}
	}
	if c.Function() == operators.Add {
		return types.LabelErrNode(c.ID(), add(args[0], args[1]))
	}
	hasSeparator := len(args) == 1 || args[1].Type() == types.StringType
	if isEmptyMap(args[0]) && hasSeparator {
		return types.String("")
	}
	return c.InterpretableCall.Exec(frame)
}

func add(a, b ref.Val) ref.Val {
	isList := func(v ref.Val) bool { return v.Type() == types.ListType || isEmptyMap(v) }
	switch {
	case isList(a) && isEmptyMap(b):
		return a
	case isEmptyMap(a) && isList(b):
		return b
	}
	if adder, ok := a.(traits.Adder); ok {
		return adder.Add(b)
	}
	return types.NoSuchOverloadErr()
}

func isEmptyMap(v ref.Val) bool {
	m, ok := v.(traits.Mapper)
	return ok && m.Size() == types.IntZero
}
