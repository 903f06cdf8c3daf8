package compiler

import (
	"encoding/json"
	"math"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/interpreter"
	"github.com/stretchr/testify/require"
	glua "github.com/yuin/gopher-lua"
	luajson "layeh.com/gopher-json"
	"pgregory.net/rapid"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/health/celrules"
	_ "github.com/hookhealth/hookhealth/internal/testutil/seeded"
	"github.com/hookhealth/hookhealth/lua"
)

func TestLuaAgreesWithCEL(t *testing.T) {
	decidedBy := map[health.Status]int{}
	used := map[string]bool{}
	rapid.Check(t, func(t *rapid.T) {
		check, source := randomCheck(t, used)
		for line := range strings.Lines(source) {
			// A string is never broken, and one that names a field can be long.
			if !strings.Contains(line, ` is missing"`) {
				require.LessOrEqual(t, utf8.RuneCountInString(line), lineWidth+1, source)
			}
		}
		script, err := lua.Compile(source, lua.Options{OpenLibs: check.OpenLibs})
		require.NoError(t, err, source)
		reference := newReference(t, check)

		for range 8 {
			obj := randomObject(t)
			want, isExact := reference.eval(obj)
			got, err := script.Eval(obj)
			require.NoError(t, err, "%v\n%s", obj, source)
			require.Equal(t, got, evalWithoutHooks(t, source, check.OpenLibs, obj), "%v\n%s", obj, source)
			if isExact {
				require.Equal(t, want, got, "%v\n%s", obj, source)
				decidedBy[want.Status]++
			}
		}
	})
	t.Log("objects compared, by the status that they got:", decidedBy)
	for _, status := range append(statuses, health.Progressing) {
		require.Positive(t, decidedBy[status], "the random rules must match, and a missing field hold Healthy back, now and then")
	}
	for name := range functions() {
		require.True(t, used[name], "the grammar must reach %s", name)
	}
}

// evalWithoutHooks runs the bytecode that Argo CD would. The sandbox's differs
// by its hooks, which could hide a fault in gopher-lua's own compiler.
func evalWithoutHooks(t require.TestingT, source string, openLibs bool, obj map[string]any) health.Result {
	l := glua.NewState(glua.Options{SkipOpenLibs: true})
	defer l.Close()
	glua.OpenBase(l)
	glua.OpenTable(l)
	if openLibs {
		glua.OpenString(l)
	}
	l.SetGlobal("obj", luajson.DecodeValue(l, obj))
	require.NoError(t, l.DoString(source))
	encoded, err := luajson.Encode(l.Get(-1))
	require.NoError(t, err)
	var result health.Result
	require.NoError(t, json.Unmarshal(encoded, &result))
	return result
}

// A reference runs a check in cel-go, and watches for the values at which the
// manual says that Lua differs.
type reference struct {
	*celrules.Reference
	openLibs bool
	metLimit bool
}

func newReference(t require.TestingT, check health.Check) *reference {
	parsed, err := celrules.Parse(check)
	require.NoError(t, err)
	r := &reference{openLibs: check.OpenLibs}
	r.Reference, err = celrules.NewReference(parsed, cel.CustomDecoratorV2(r.watch))
	require.NoError(t, err)
	return r
}

func (r *reference) eval(obj map[string]any) (result health.Result, isExact bool) {
	r.metLimit = false
	result = r.Eval(obj)
	return result, !r.metLimit
}

func (r *reference) watch(i interpreter.InterpretableV2) (interpreter.InterpretableV2, error) {
	if call, ok := i.(interpreter.InterpretableCall); ok {
		return watched{call, r}, nil
	}
	return i, nil
}

type watched struct {
	interpreter.InterpretableCall
	*reference
}

func (w watched) Eval(names interpreter.Activation) ref.Val {
	return w.Exec(interpreter.AsFrame(names))
}

func (w watched) Exec(frame *interpreter.ExecutionFrame) ref.Val {
	result := w.InterpretableCall.Exec(frame)
	switch v := result.(type) {
	case types.Int:
		w.metLimit = w.metLimit || v > maxExactInt || v < -maxExactInt
	case types.Double:
		f := float64(v)
		isNegativeZero := f == 0 && math.Signbit(f)
		overflows := math.IsInf(f, 0) && w.Function() == "_*_"
		w.metLimit = w.metLimit || isNegativeZero || overflows || (math.Abs(f) >= 1e15 && math.Abs(f) < 1<<63)
	case *types.Err:
		w.metLimit = w.metLimit || strings.Contains(v.Error(), "integer overflow")
	}
	if w.Function() == "size" && !w.openLibs {
		s, _ := w.Args()[0].Exec(frame).(types.String)
		w.metLimit = w.metLimit || utf8.RuneCountInString(string(s)) != len(s)
	}
	return result
}
