package compiler

import (
	"encoding/json"
	"math"
	"testing"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/stretchr/testify/require"
	glua "github.com/yuin/gopher-lua"
	luajson "layeh.com/gopher-json"
	"pgregory.net/rapid"

	"github.com/hookhealth/hookhealth/health"
	_ "github.com/hookhealth/hookhealth/internal/seeded"
	"github.com/hookhealth/hookhealth/lua"
)

func TestLuaAgreesWithCEL(t *testing.T) {
	decidedBy := map[health.Status]int{}
	rapid.Check(t, func(t *rapid.T) {
		check := randomCheck(t)
		source, err := Compile(check)
		require.NoError(t, err)
		script, err := lua.Compile(source, lua.Options{})
		require.NoError(t, err, source)
		reference := newReference(t, check)

		for range 8 {
			obj := randomObject(t)
			want := reference.eval(obj)
			got, err := script.Eval(obj)
			require.NoError(t, err, "%v\n%s", obj, source)
			require.Equal(t, want, got, "%v\n%s", obj, source)
			require.Equal(t, want, evalWithoutHooks(t, source, obj), "%v\n%s", obj, source)
			decidedBy[want.Status]++
		}
	})
	require.Len(t, decidedBy, rulesPerCheck, "the random rules must match now and then")
}

// evalWithoutHooks runs the bytecode that Argo CD would. The sandbox's differs
// by its hooks, which could hide a fault in gopher-lua's own compiler.
func evalWithoutHooks(t *rapid.T, source string, obj map[string]any) health.Result {
	l := glua.NewState(glua.Options{SkipOpenLibs: true})
	defer l.Close()
	glua.OpenBase(l)
	l.SetGlobal("obj", luajson.DecodeValue(l, obj))
	require.NoError(t, l.DoString(source))
	encoded, err := luajson.Encode(l.Get(-1))
	require.NoError(t, err)
	var result health.Result
	require.NoError(t, json.Unmarshal(encoded, &result))
	return result
}

// A reference evaluates a check with cel-go.
type reference struct {
	check    health.Check
	programs map[string]cel.Program
}

func newReference(t require.TestingT, check health.Check) reference {
	r := reference{check, map[string]cel.Program{}}
	env, err := baseEnv()
	require.NoError(t, err)
	compile := func(e health.Expression) *cel.Type {
		if e.Text == "" {
			return nil
		}
		tree, issues := env.Compile(e.Text)
		require.NoError(t, issues.Err())
		r.programs[e.Text], err = env.Program(tree)
		require.NoError(t, err)
		return tree.OutputType()
	}
	for _, v := range check.Variables {
		env, err = env.Extend(cel.Variable("variables."+v.Name, compile(v.Expression)))
		require.NoError(t, err)
	}
	for _, rule := range check.Rules {
		compile(rule.When)
		compile(rule.MessageExpression)
	}
	return r
}

func (r reference) eval(obj map[string]any) health.Result {
	names := asLuaSees(obj).(map[string]any)
	names["object"] = asLuaSees(obj)
	eval := func(e health.Expression) ref.Val {
		if e.Text == "" {
			return types.True
		}
		result, _, _ := r.programs[e.Text].Eval(names) // an error is in the result too
		return result
	}
	for _, v := range r.check.Variables {
		if result := eval(v.Expression); !types.IsError(result) {
			names["variables."+v.Name] = result
		}
	}
	for _, rule := range r.check.Rules {
		if when := eval(rule.When); when == types.False || when != types.True && !rule.MatchErrors {
			continue
		}
		if message, ok := eval(rule.MessageExpression).(types.String); ok && message != "" {
			return health.Result{Status: rule.Status, Message: string(message)}
		}
		return health.Result{Status: rule.Status, Message: rule.Message}
	}
	panic("the last rule always matches")
}

func asLuaSees(value any) any {
	switch v := value.(type) {
	case float64:
		if v == math.Trunc(v) && math.Abs(v) < 1<<63 {
			return int64(v)
		}
	case map[string]any:
		fields := map[string]any{}
		for key, field := range v {
			if field != nil {
				fields[key] = asLuaSees(field)
			}
		}
		return fields
	case []any:
		var items []any
		for _, item := range v {
			if item != nil {
				items = append(items, asLuaSees(item))
			}
		}
		if items == nil {
			return map[string]any{}
		}
		return items
	}
	return value
}
