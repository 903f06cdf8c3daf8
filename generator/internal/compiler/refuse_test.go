package compiler

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/health"
)

func compileRules(t *testing.T, rules string) (string, error) {
	t.Helper()
	checks, err := health.Parse("r.yaml", []byte("kind: A\n"+rules+"\n  - status: Progressing"))
	require.NoError(t, err)
	return Compile(checks[0])
}

func TestWhatCannotBeMatchedIsRefusedByNameAndPlace(t *testing.T) {
	for when, want := range map[string]string{
		"status.a.matches('x')":                   "5:23: matches() is not supported, because Lua's patterns are not RE2",
		"status.a.lowerAscii() == 'x'":            "5:26: lowerAscii() needs Lua's string library; put openLibs: true in the rule file",
		"int(string(status.a)) > 2":               "5:10: int() of a string needs Lua's string library; put openLibs: true",
		"size(string(status.a)) > 2":              "5:11: size() of a string, other than against zero, needs Lua's string library",
		"double('1.5') > status.a":                "5:13: double() of a string is not supported",
		"status.a.charAt(0) == 'x'":               "5:22: charAt() is not supported",
		"status.a.nonsense()":                     "5:24: nonsense() is not supported",
		"status.a.split(',', 2)[0] == ''":         "split() is not supported with so many arguments",
		"{1: true}[status.a]":                     "5:8: this key is not supported",
		"{'a': true, 'a': false}[status.a]":       `the key "a" is in this map twice`,
		"[2.0][status.a] * status.b > 1.0":        "this may be a whole double from a list or map",
		"type(status.a) == type(status.b)":        "type() is not supported",
		"conditions.Ready == 'True'":              "so write conditions.Ready.status == 'True'",
		"conditions.In-Progress.status == 'True'": "or conditions['In-Progress'].status",
		"conditions.Ready":                        "the expression gives map(string, dyn), and must give bool",
		"conditions.exists(c, c.type == 'Ready')": "type 'string' does not support field selection",
		"status.a == null":                        "5:19: null is not supported",
		"status.a == []":                          "5:16: a list that may be empty cannot be compared",
		"status.a == 1u":                          "5:19: a uint literal is not supported",
		"status.a == 9007199254740993":            "exact only up to 2^53",
		"status.?a == status.?b":                  "this optional value is not supported",
		"true &&\n      stauts.a":                 `6:7: unknown variable "stauts"; did you mean status?`,
		"status.a.orValue(true)":                  "orValue() needs an optional field",
		"status.a.hasValue()":                     "hasValue() needs an optional field",
		"has(status.?a.b)":                        "end the chain with .hasValue()",
		"!has(status)":                            "write has(object.status)",
		"has(status.a[0])":                        "a[?0].hasValue() for an index",
		"status.a.exists(k, v, v == 1)":           "exists() takes one variable and an expression",
		"status.a.all(x)":                         "all() takes one variable and an expression",
		"conditions.Ready.status == True":         "write 'True' for a condition's status, or true for a bool",
		"variables.gone":                          `5:7: unknown variable "gone"`,
		"status.a ==":                             "invalid CEL: Syntax error",
		"'text'":                                  "5:7: the expression gives string, and must give bool",
		"status.exists(c, " + strings.Repeat("c.exists_one(c, c.all(c, ", 15) + "c.a" + strings.Repeat("))", 15) + ")": "too large to compile",
	} {
		_, err := compileRules(t, "rules:\n  - status: Healthy\n    when: |\n      "+when)
		assert.ErrorContains(t, err, want, when)
	}
}

func TestWhatARefusalAdvisesCompiles(t *testing.T) {
	for _, when := range []string{"!has(object.status)", "status.a[?0].hasValue()", "status.a.exists(key, status.a[key] == 1)"} {
		_, err := compileRules(t, "rules:\n  - status: Healthy\n    when: |\n      "+when)
		assert.NoError(t, err, when)
	}
}

func TestAnUnusedVariableIsCheckedAndLeftOut(t *testing.T) {
	_, err := compileRules(t, "variables: [{name: a, expression: status.a == 1u}]\nrules:")
	require.ErrorContains(t, err, "r.yaml:2:47: a uint literal is not supported")

	source, err := compileRules(t, "variables: [{name: a, expression: status.a}]\nrules:")
	require.NoError(t, err)
	assert.Equal(t, "return {status = \"Progressing\", message = \"\"}\n", source)
}

func TestEveryFaultIsReportedOnce(t *testing.T) {
	_, err := compileRules(t, `variables: [{name: a, expression: stauts.a}]
rules:
  - {when: variables.a || status.b.matches('x') || status.c == null, status: Degraded}
  - {when: "variables.a.?b.hasValue()", status: Healthy, messageExpression: 1 + 1}`)
	require.Error(t, err)
	var places []string
	for line := range strings.Lines(err.Error()) {
		place, _, _ := strings.Cut(line, " ")
		places = append(places, place)
	}
	assert.Equal(t, []string{"r.yaml:2:35:", "r.yaml:4:43:", "r.yaml:4:64:", "r.yaml:5:77:"}, places, err)
}
