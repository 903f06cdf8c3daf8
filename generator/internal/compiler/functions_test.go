package compiler

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/lua"
)

const sample = `
metadata: {name: " Wéb-1\u3000"}
spec: {replicas: 7, half: 0.5, port: "0443", empty: [], names: [b, a], labels: {z: 1, x: 2}}
status:
  conditions: [{status: "True"}, {type: Ready, status: "False", reason: Down}, {type: Ready, status: "True"}]
`

// The random test reaches a rare case only now and then, so each is pinned here.
// It is written as a message, which is "error" where CEL ends with one.
func TestFunctions(t *testing.T) {
	var obj map[string]any
	require.NoError(t, yaml.Unmarshal([]byte(sample), &obj))
	for expression, want := range map[string]string{
		"conditions.Ready.reason":  "Down",
		"string(size(conditions))": "1",

		"string(-spec.replicas / 2) + ' ' + string(-spec.replicas % 2) + ' ' + string(spec.replicas % -2)": "-3 -1 1",
		"string(spec.replicas / 0)":                                         "error",
		"string(spec.replicas + spec.half)":                                 "7.5",
		"string(spec.half + spec.half + 1.0)":                               "2",
		"string(spec.half + spec.half + 1)":                                 "2",
		"string(spec.replicas / 2.0)":                                       "3.5",
		"string(spec.replicas * 1.0 / 2)":                                   "3.5",
		"string(size(spec.names) * 1.25)":                                   "2.5",
		"string(spec.replicas % spec.half)":                                 "error",
		"spec.names.map(n, spec.replicas + 1).map(n, string(n / 3)).join()": "22",
		"string(spec.half / 0.0)":                                           "+Inf",
		"string(double(spec.replicas) * 1000000.0)":                         "7e+06",
		"string(double(spec.replicas) / 2.0)":                               "3.5",
		"string(int(-2.5) + int(spec.half))":                                "-2",
		"string(int(spec.port))":                                            "443",
		"string(int(spec.port + '.0'))":                                     "error",
		"string(spec.?gone.orValue(1.0) / spec.half)":                       "2",
		"cel.bind(n, spec.replicas, string(n * n - 1))":                     "48",

		"(spec.names + ['c']).map(n, n + '!').join(' ')":   "b! a! c!",
		"spec.labels.map(k, spec.labels[k] > 1, k).join()": "x",
		"spec.labels.map(k, k).join(',')":                  "x,z",
		"(spec.?gone.orValue([]) + spec.names).join()":     "ba",
		"(spec.empty + spec.names).join()":                 "ba",
		"'[' + spec.empty.join(',') + ']'":                 "[]",
		"spec.?gone.orValue({}).join() + '!'":              "!",
		"string(size(spec.empty + spec.empty))":            "0",
		"string(spec.?names[0].orValue(0))":                "error",

		"string(spec.names.exists_one(n, n == 'a'))":           "true",
		"string(status.conditions.exists_one(c, c.type == 1))": "error",
		"{'a': 'first', 'b': 'second'}[spec.names[0]]":         "second",
		"{'a': 'first'}[?spec.names[0]].orValue('other')":      "other",
		"spec.names[?2].optMap(n, n + '!').orValue('none')":    "none",
		"spec.names[?1].optMap(n, n + '!').orValue('none')":    "a!",

		"metadata.name.trim().lowerAscii()":                   "wéb-1",
		"metadata.name.trim().split('').join('|')":            "W|é|b|-|1",
		"'a--b--'.split('--').join('|')":                      "a|b|",
		"string(size(metadata.name))":                         "7",
		"string(metadata.name.contains('b-'))":                "true",
		"string(metadata.name.contains('.'))":                 "false",
		"string(spec.port.endsWith('43'))":                    "true",
		"string(spec.port.endsWith('a suffix that is long'))": "false",
	} {
		check := health.Check{OpenLibs: true, Rules: []health.Rule{
			{Status: health.Healthy, Message: "error", MessageExpression: health.Expression{Text: expression}},
		}}
		source, err := Compile(check)
		require.NoError(t, err)
		script, err := lua.Compile(source, lua.Options{OpenLibs: true})
		require.NoError(t, err)
		got, err := script.Eval(obj)
		require.NoError(t, err, source)
		assert.Equal(t, want, got.Message, "%s\n%s", expression, source)
		assert.Equal(t, want, newReference(t, check).Eval(obj).Message, "in cel-go: %s", expression)
	}
}

// Lua has 200 registers for a function's locals and the parts of its expressions.
func TestLargeChecksFitLua(t *testing.T) {
	var parts []string
	choices := "'none'"
	chain := []health.Variable{{Name: "v0", Expression: health.Expression{Text: "spec.replicas == 7"}}}
	for i := 1; i <= 250; i++ {
		next := fmt.Sprintf("variables.v%d ? spec.replicas != %d : spec.half == %[2]d", i-1, -i)
		chain = append(chain, health.Variable{Name: fmt.Sprint("v", i), Expression: health.Expression{Text: next}})
		if i <= 100 {
			parts = append(parts, fmt.Sprintf("string(spec.replicas + %d) + ' '", i))
			choices = fmt.Sprintf("spec.replicas == %d ? spec.port : %s", i, choices)
		}
	}
	var obj map[string]any
	require.NoError(t, yaml.Unmarshal([]byte(sample), &obj))
	chain = append(chain, health.Variable{Name: "choice", Expression: health.Expression{Text: choices}})

	for _, message := range []string{strings.Join(parts, " + "), "string(variables.v250)", "variables.choice"} {
		check := health.Check{Variables: chain, Rules: []health.Rule{
			{Status: health.Healthy, MessageExpression: health.Expression{Text: message}},
		}}
		source, err := Compile(check)
		require.NoError(t, err)
		want := newReference(t, check).Eval(obj)
		require.NotEmpty(t, want.Message)
		assert.Equal(t, want, evalWithoutHooks(t, source, false, obj))
	}
}

func TestLongListsFitLua(t *testing.T) {
	names := make([]any, 20_001)
	for i := range names {
		names[i] = "ab"
	}
	check := health.Check{Rules: []health.Rule{{
		When:   health.Expression{Text: "spec.last in [" + strings.Repeat("1, ", 26_000) + "2]"},
		Status: health.Healthy, MessageExpression: health.Expression{Text: "spec.names.join(',')"},
	}, {Status: health.Degraded}}}
	source, err := Compile(check)
	require.NoError(t, err)
	got := evalWithoutHooks(t, source, false, map[string]any{"spec": map[string]any{"names": names, "last": 2.0}})
	assert.Equal(t, health.Result{Status: health.Healthy, Message: strings.Repeat("ab,", 20_000) + "ab"}, got)
}

func TestAChainOfChoicesGrowsInStepWithItsArms(t *testing.T) {
	size := func(arms int) int {
		chain := strings.Repeat("status.code == # ? 'text' : ", arms) + "'none'"
		for i := range arms {
			chain = strings.Replace(chain, "#", fmt.Sprint(i), 1)
		}
		source, err := Compile(health.Check{Rules: []health.Rule{{Status: health.Healthy, MessageExpression: health.Expression{Text: chain}}}})
		require.NoError(t, err)
		return len(source)
	}
	assert.Less(t, size(100), 12*size(10))
}
