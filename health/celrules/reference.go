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
	"github.com/hookhealth/hookhealth/internal/kube"
)

// A Reference runs a check in cel-go. It is safe for concurrent use.
type Reference struct {
	check    *Check
	programs map[program]cel.Program
}

type program struct {
	*Expression
	Reading
}

// NewReference fails for a check that has an invalid expression.
func NewReference(check *Check, options ...cel.ProgramOption) (*Reference, error) {
	var programs []program
	for _, v := range check.Variables {
		programs = append(programs, program{v.Expression, Strict}, program{v.Expression, Lenient}, program{v.Expression, Zeroed})
	}
	for _, rule := range check.Rules {
		programs = append(programs, program{rule.When, rule.Reading()}, program{rule.When, Zeroed}, program{rule.Message, rule.Reading()})
	}

	r := &Reference{check: check, programs: map[program]cel.Program{}}
	for _, p := range programs {
		if p.Expression == nil {
			continue
		}
		if p.Err != nil {
			return nil, p.Err
		}
		first, last := cel.CustomDecoratorV2(p.decorateArithmetic), cel.CustomDecoratorV2(p.decorator(p.Reading).decorate)
		planned, err := p.env.Program(p.checked, slices.Concat([]cel.ProgramOption{first}, options, []cel.ProgramOption{last})...)
		if err != nil {
			return nil, err
		}
		r.programs[p] = planned
	}
	return r, nil
}

// Eval returns the health that the rules give an unstructured object.
func (r *Reference) Eval(obj map[string]any) health.Result {
	return r.Explain(obj).Result
}

// A run is the evaluation of one object.
type run struct {
	*Reference
	obj map[string]any
	// names has what each name in an expression stands for.
	names map[Reading]map[string]any
}

func (r *Reference) on(obj map[string]any) run {
	return run{Reference: r, obj: obj, names: map[Reading]map[string]any{}}
}

// value returns an error as a value too.
func (r run) value(e *Expression, reading Reading) ref.Val {
	result, _, err := r.programs[program{e, reading}].Eval(r.namesFor(reading))
	if result == nil {
		return types.WrapErr(err)
	}
	return result
}

func (r run) namesFor(reading Reading) map[string]any {
	if names, ok := r.names[reading]; ok {
		return names
	}
	names := map[string]any{}
	r.names[reading] = names
	for name, field := range r.obj {
		if field != nil {
			names[name] = asLuaSees(field)
		}
	}
	names[WholeObject] = asLuaSees(r.obj)
	if !r.check.Source.Flux {
		names[Conditions] = asLuaSees(conditionsOf(r.obj))
	}
	for _, v := range r.check.Variables {
		names[VariablePrefix+v.Name] = r.variableValue(v, reading)
	}
	return names
}

func (r run) result(rule Rule) health.Result {
	result := health.Result{Status: rule.Source.Status, Message: rule.Source.Message}
	if rule.Message == nil {
		return result
	}
	if message, ok := r.value(rule.Message, rule.Reading()).(types.String); ok && message != "" {
		result.Message = string(message)
	}
	return result
}

// isDoubted reports whether a rule is true with its missing fields read as zero values.
// It evaluates even one that leaves no [Doubt], so that a fault in the search for
// those shows as a difference from the Lua.
func (r run) isDoubted(rule Rule) bool {
	counts := rule.When != nil && rule.Reading() == Lenient && !rule.Doubt.isOnlyAboutLists()
	return counts && r.value(rule.When, Zeroed) == types.True
}

// missingField returns the message for a rule that is doubted.
func (r run) missingField(rule Rule) string {
	for _, message := range rule.Doubt.Messages() {
		if message.Keys == nil || !r.has(message.Keys) {
			return message.Text
		}
	}
	return ""
}

func (r run) has(keys []string) bool {
	value := r.namesFor(Zeroed)[keys[0]]
	for _, key := range keys[1:] {
		fields, isMap := value.(traits.Mapper)
		if !isMap || fields.Contains(types.String(key)) != types.True {
			return false
		}
		value = fields.Get(types.String(key))
	}
	return true
}

func conditionsOf(obj kube.Fields) map[string]any {
	conditions := map[string]any{}
	for _, condition := range slices.Backward(obj.List("status", "conditions")) {
		if name, ok := condition["type"].(string); ok {
			conditions[name] = map[string]any(condition)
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
