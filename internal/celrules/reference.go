package celrules

import (
	"maps"
	"math"
	"slices"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"

	"github.com/hookhealth/hookhealth/health"
)

// A Reference runs a check in cel-go. It is safe for concurrent use.
type Reference struct {
	check    *Check
	programs map[*Expression]cel.Program
}

// NewReference fails for a check that has an invalid expression.
func NewReference(check *Check, options ...cel.ProgramOption) (*Reference, error) {
	var expressions []*Expression
	for _, v := range check.Variables {
		expressions = append(expressions, v.Expression)
	}
	for _, rule := range check.Rules {
		expressions = append(expressions, rule.When, rule.Message)
	}

	options = append([]cel.ProgramOption{cel.CustomDecoratorV2(acceptEmptyMaps)}, options...)
	r := &Reference{check: check, programs: map[*Expression]cel.Program{}}
	for _, e := range expressions {
		if e == nil {
			continue
		}
		if e.Err != nil {
			return nil, e.Err
		}
		program, err := e.env.Program(e.checked, options...)
		if err != nil {
			return nil, err
		}
		r.programs[e] = program
	}
	return r, nil
}

// Eval returns the health that the rules give an unstructured object.
func (r *Reference) Eval(obj map[string]any) health.Result {
	names := r.namesIn(obj)
	for _, rule := range r.check.Rules {
		if !r.verdict(rule, names).Matches {
			continue
		}
		result := health.Result{Status: rule.Source.Status, Message: rule.Source.Message}
		if rule.Message == nil {
			return result
		}
		if message, ok := r.value(rule.Message, names).(types.String); ok && message != "" {
			result.Message = string(message)
		}
		return result
	}
	return health.Result{}
}

// value returns an error as a value too.
func (r *Reference) value(e *Expression, names map[string]any) ref.Val {
	result, _, err := r.programs[e].Eval(names)
	if result == nil {
		return types.WrapErr(err)
	}
	return result
}

// namesIn returns what each name in an expression stands for.
func (r *Reference) namesIn(obj map[string]any) map[string]any {
	names := map[string]any{}
	for name, field := range obj {
		if field != nil {
			names[name] = asLuaSees(field)
		}
	}
	names[WholeObject] = asLuaSees(obj)
	if !r.check.Source.Flux {
		names[Conditions] = asLuaSees(conditionsOf(obj))
	}
	for _, v := range r.check.Variables {
		names[VariablePrefix+v.Name] = r.variableValue(v, names)
	}
	return names
}

func conditionsOf(obj map[string]any) map[string]any {
	status, _ := obj["status"].(map[string]any)
	list, _ := status["conditions"].([]any)
	conditions := map[string]any{}
	for _, item := range slices.Backward(list) {
		condition, _ := item.(map[string]any)
		if name, ok := condition["type"].(string); ok {
			conditions[name] = condition
		}
	}
	return conditions
}

// asLuaSees drops nulls, takes whole numbers for ints, and takes an empty list
// for an empty map. A script cannot tell any of those apart.
func asLuaSees(value any) ref.Val {
	switch v := value.(type) {
	case float64:
		if v == math.Trunc(v) && math.Abs(v) < 1<<63 {
			return types.Int(v)
		}
	case map[string]any:
		fields := map[string]any{}
		for key, field := range v {
			if field != nil {
				fields[key] = asLuaSees(field)
			}
		}
		return &sortedMap{types.NewStringInterfaceMap(adapter, fields), slices.Sorted(maps.Keys(fields))}
	case []any:
		var items []ref.Val
		for _, item := range v {
			if item != nil {
				items = append(items, asLuaSees(item))
			}
		}
		if items == nil {
			return asLuaSees(map[string]any{})
		}
		return types.NewRefValList(adapter, items)
	}
	return adapter.NativeToValue(value)
}

var adapter = types.DefaultTypeAdapter

// A sortedMap is ranged over in the order of its keys, as it is in the Lua. CEL
// allows any order.
type sortedMap struct {
	traits.Mapper
	keys []string
}

func (m *sortedMap) Iterator() traits.Iterator {
	return types.NewStringList(adapter, m.keys).Iterator()
}
