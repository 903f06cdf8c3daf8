package e2e

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/hookhealth/hookhealth/generator"
	"github.com/hookhealth/hookhealth/health"
)

func TestAMissingFieldNeverMakesAnObjectHealthyInArgoCD(t *testing.T) {
	content, err := os.ReadFile("../generator/testdata/missing.yaml")
	require.NoError(t, err)
	var table []struct {
		Rules [][2]string
		Cases []struct {
			Object map[string]any
			health.Result
		}
	}
	require.NoError(t, yaml.UnmarshalStrict(content, &table))
	require.NotEmpty(t, table)

	for _, row := range table {
		var check health.Check
		for _, rule := range row.Rules {
			check.Rules = append(check.Rules, health.Rule{When: health.Expression{Text: rule[0]}, Status: health.Status(rule[1])})
		}
		source, err := generator.Compile(check)
		require.NoError(t, err)
		for _, c := range row.Cases {
			got, err := argoEval(source, false, c.Object)
			require.NoError(t, err)
			assert.Equal(t, c.Result, got, "%v on %v", row.Rules, c.Object)
		}
	}
}
