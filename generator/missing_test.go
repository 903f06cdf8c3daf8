package generator_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/hookhealth/hookhealth/generator"
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/health/celrules"
	"github.com/hookhealth/hookhealth/lua"
)

func checkOf(rules ...[2]string) health.Check {
	var check health.Check
	for _, rule := range rules {
		check.Rules = append(check.Rules, health.Rule{When: health.Expression{Text: rule[0]}, Status: health.Status(rule[1])})
	}
	return check
}

func TestAMissingFieldNeverMakesAnObjectHealthy(t *testing.T) {
	var table []struct {
		Rules [][2]string
		Cases []struct {
			Object map[string]any
			health.Result
		}
	}
	require.NoError(t, yaml.UnmarshalStrict(readFile(t, "testdata/missing.yaml"), &table))
	require.NotEmpty(t, table)
	for _, row := range table {
		check := checkOf(row.Rules...)
		source, err := generator.Compile(check)
		require.NoError(t, err)
		script, err := lua.Compile(source, lua.Options{})
		require.NoError(t, err)
		parsed, err := celrules.Parse(check)
		require.NoError(t, err)
		reference, err := celrules.NewReference(parsed)
		require.NoError(t, err)

		for _, c := range row.Cases {
			got, err := script.Eval(c.Object)
			require.NoError(t, err)
			assert.Equal(t, c.Result, got, "%v\n%s", c.Object, source)
			assert.Equal(t, c.Result, reference.Eval(c.Object), "in cel-go: %v on %v", row.Rules, c.Object)
		}
	}
}

func TestARuleThatNoZeroMakesTrueNeedsNoLua(t *testing.T) {
	for _, when := range []string{
		"conditions.Failed.status == 'True'",
		"status.failed > 0 || status.phase in ['Failed', 'Error'] || status.reason.startsWith('Err')",
		"size(status.shards.filter(s, s.error != '')) > 0",
		"has(status.phase) && status.phase != 'Ready'",
		"status.observedGeneration != metadata.generation",
		"object.?status.?phase.orValue('') != 'Ready'",
	} {
		source, err := generator.Compile(checkOf([2]string{when, "Degraded"}, [2]string{"", "Healthy"}))
		require.NoError(t, err)
		assert.NotContains(t, source, "Progressing", when)
	}
}

func TestANegativeTestNeedsOnePlainComparison(t *testing.T) {
	source, err := generator.Compile(checkOf([2]string{"status.phase != 'Ready'", "Degraded"}, [2]string{"", "Healthy"}))
	require.NoError(t, err)
	assert.Contains(t, source, `local missing = status.phase ~= "Ready" and "status.phase is missing"`)
}

func TestFluxKeepsItsMeaning(t *testing.T) {
	obj := map[string]any{"status": map[string]any{"load": 1, "shards": []any{map[string]any{}, map[string]any{"lost": true}}}}
	for _, failed := range []string{"status.load * 1.5 > 1.2", "size(status.shards.filter(s, s.lost)) > 0"} {
		checks, err := health.Parse("flux.yaml", fmt.Appendf(nil, `[{apiVersion: a.com/v1, kind: B, failed: %q, current: "true"}]`, failed))
		require.NoError(t, err)
		source, err := generator.Compile(checks[0])
		require.NoError(t, err)
		script, err := lua.Compile(source, lua.Options{})
		require.NoError(t, err)
		got, err := script.Eval(obj)
		require.NoError(t, err)
		assert.Equal(t, health.Progressing, got.Status, failed)
	}
}
