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
		"status.a.matches('x')":        "5:23: matches() is not supported",
		"status.a.lowerAscii() == 'x'": "5:26: lowerAscii() is not supported",
		"status.a.exists_one(c, c)":    "5:26: exists_one() is not supported",
		"size(status.a.map(c, c)) > 0": "5:24: map() is not supported",
		"status.a - 1 > 0":             "5:16: the operator - is not supported",
		"status.a + 1 > 0":             "5:16: + is supported on strings only",
		"status.a + status.b == 'x'":   "5:16: + is supported on strings only",
		"size(status.a) > 2":           "5:11: size() is supported against zero",
		"int(status.a) > 2":            "5:10: int() is not supported",
		"status.a == null":             "5:19: null is not supported",
		"status.a == []":               "5:19: a list is not supported here",
		"status.a == 1u":               "5:19: a uint literal is not supported",
		"status.a == 9007199254740993": "exact only up to 2^53",
		"status.?a == status.?b":       "this optional value is not supported",
		"true &&\n      stauts.a":      `6:7: unknown variable "stauts"; did you mean status?`,
		"status.a.orValue(true)":       "orValue() needs an optional field",
		"status.a.hasValue()":          "hasValue() needs an optional field",
		"has(status.?a.b)":             "end the chain with .hasValue()",
		"variables.gone":               `5:7: unknown variable "gone"`,
		"status.a ==":                  "invalid CEL: Syntax error",
		"'text'":                       "5:7: the expression gives string, and must give bool",
		strings.Repeat("(", 30) + "status.a" + strings.Repeat(" ? spec.a : spec.b)", 30): "too large to compile",
	} {
		_, err := compileRules(t, "rules:\n  - status: Healthy\n    when: |\n      "+when)
		assert.ErrorContains(t, err, want, when)
	}
}

func TestAnUnusedVariableIsCheckedAndLeftOut(t *testing.T) {
	_, err := compileRules(t, "variables: [{name: a, expression: status.a * 2}]\nrules:")
	require.ErrorContains(t, err, "r.yaml:2:44: the operator * is not supported")

	source, err := compileRules(t, "variables: [{name: a, expression: status.a}]\nrules:")
	require.NoError(t, err)
	assert.Equal(t, "return {status = \"Progressing\", message = \"\"}\n", source)
}
