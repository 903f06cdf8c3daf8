package script_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint"
	"github.com/hookhealth/hookhealth/internal/lint/linttest"
)

// lintScript lints a script of one line, with a comment above its key.
func lintScript(t *testing.T, comment, source string) []finding.Finding {
	text := fmt.Sprintf("kind: ConfigMap\ndata:\n  %s\n  resource.customizations.health.a.com_B: |\n    %s\n", comment, source)
	return linttest.Findings(t, lint.Options{}, "cm.yaml", text)
}

// manyTests returns Lua that compares a field with so many constants, to no effect.
func manyTests(field string, count int) string {
	var tests strings.Builder
	for i := range count {
		fmt.Fprintf(&tests, `if %s == "v%d" then seen = true end `, field, i)
	}
	return tests.String()
}

func TestTheSearchTriesEveryTypeOfCondition(t *testing.T) {
	findings := lintScript(t, "", `for _, c in ipairs((obj.status or {}).conditions or {}) do `+manyTests("c.type", 20)+
		`if c.type == "Ready" then return {status = "Healthy"} end `+
		`if c.type == "Stalled" then return {status = "Degraded"} end `+
		`end return {status = "Progressing"}`)
	require.Len(t, findings, 1)
	assert.Contains(t, findings[0].Message, "Ready=True and Stalled=True")
}

func TestASearchThatIsCutShortSaysSo(t *testing.T) {
	for _, c := range []struct{ name, rule, field, loop string }{
		{
			"too much work", "condition-order", "status.conditions",
			`for _, c in ipairs(status.conditions or {}) do ` + manyTests("c.type", 200) + `end`,
		},
		{
			"too many constants", "crashes-without-field", "a missing field", manyTests("status.phase", 200),
		},
		{
			"a run that the sandbox stops", "pairs-order", "status.zones",
			`for _ in pairs(status.zones or {}) do local list = {} list[2^21] = true end`,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			isOfAnotherRule := func(f finding.Finding) bool { return f.Rule != c.rule }
			source := `local status = obj.status or {} ` + c.loop + ` return {status = "Healthy"}`
			findings := slices.DeleteFunc(lintScript(t, "", source), isOfAnotherRule)
			require.Len(t, findings, 1)
			assert.Equal(t, c.rule, findings[0].Rule)
			assert.Equal(t, finding.Note, findings[0].Severity)
			assert.Contains(t, findings[0].Message, "a.com/B")
			assert.Contains(t, findings[0].Message, c.field+" reached its limit")

			comment := "# hookhealth:ignore " + c.rule
			assert.Contains(t, findings[0].Fix, comment)
			assert.Empty(t, slices.DeleteFunc(lintScript(t, comment, source), isOfAnotherRule))
		})
	}
}
