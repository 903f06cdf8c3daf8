package generator_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/generator"
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/lua"
)

func TestScriptsAreShortEnoughToReview(t *testing.T) {
	flux, err := health.Parse("flux.yaml", readFile(t, "testdata/v1/rules/flux.yaml"))
	require.NoError(t, err)
	mostLines := map[health.GroupKind]int{"batch/Job": 70, "cert-manager.io/Certificate": 30}

	for _, check := range slices.Concat(health.Builtin(), health.Optional(), flux) {
		script, err := generator.Compile(check)
		require.NoError(t, err)
		lines := slices.Collect(strings.Lines(script))
		if most, ok := mostLines[check.GroupKind]; ok {
			assert.LessOrEqual(t, len(lines), most, script)
		}
		for _, line := range lines {
			assert.LessOrEqual(t, len(strings.TrimSuffix(line, "\n")), 100, line)
		}
	}
}

func TestAConstantIsInScopeOfEveryLoopThatReadsIt(t *testing.T) {
	checks, err := health.Parse("rules.yaml", []byte(`
kind: Queue
rules:
  - {when: "status.conditions.exists(c, c.type == 'Stuck')", status: Degraded}
  - {when: "status.phase == ['Up', 'Open'][0]", status: Healthy}
  - {when: "status.conditions.exists(c, c.type == ['Up', 'Open'][1])", status: Healthy}
  - status: Progressing`))
	require.NoError(t, err)
	source, err := generator.Compile(checks[0])
	require.NoError(t, err)
	script, err := lua.Compile(source, lua.Options{})
	require.NoError(t, err)

	for condition, want := range map[string]health.Status{"Up": health.Progressing, "Open": health.Healthy} {
		got, err := script.Eval(map[string]any{"status": map[string]any{"conditions": []any{map[string]any{"type": condition}}}})
		require.NoError(t, err, source)
		assert.Equal(t, want, got.Status)
	}
}
