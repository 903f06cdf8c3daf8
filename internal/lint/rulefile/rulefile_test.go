package rulefile_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/generator"
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/finding"
	"github.com/hookhealth/hookhealth/internal/lint"
	"github.com/hookhealth/hookhealth/lua"
)

const file = "group: a.com\nkind: A\nrules:\n- when: \"%s\"\n  status: Degraded\n- status: Healthy\n"

func findings(t *testing.T, text string) []finding.Finding {
	t.Helper()
	linter := lint.New(lint.Options{})
	require.NoError(t, linter.Add("r.yaml", strings.NewReader(text)))
	return linter.Report().Findings
}

func statusOf(t *testing.T, text string, obj map[string]any) health.Status {
	t.Helper()
	checks, err := health.Parse("r.yaml", []byte(text))
	require.NoError(t, err)
	source, err := generator.Compile(checks[0])
	require.NoError(t, err)
	script, err := lua.Compile(source, lua.Options{})
	require.NoError(t, err)
	result, err := script.Eval(obj)
	require.NoError(t, err)
	return result.Status
}

func TestTheRewriteCuresARuleThatFailsOpen(t *testing.T) {
	const some = "size(status.conditions.%s) > 0"
	obj := map[string]any{"status": map[string]any{"conditions": []any{
		map[string]any{"type": "Ready", "reason": "Down", "last": map[string]any{"code": "E"}},
		map[string]any{"type": "Scheduled"},
	}}}
	for call, around := range map[string]string{
		"filter(c, c.reason == 'Down')":                                    some,
		"filter(c, c['reason'] == 'Down')":                                 some,
		"filter(c, c.last.code == 'E')":                                    some,
		"filter(c, c.message == 'x' || c.reason == 'Down')":                some,
		"filter(c, c.type != 'x' && (c.reason == 'Down' || c.a == 1))":     some,
		"filter(c, !(c.reason == 'Up' && c.message == 'x'))":               some,
		"filter(c, has(c.reason) && c.reason == 'Down' || c.reason == '')": some,
		"filter(c, c.type == 'Ready' ? c.reason == 'Down' : c.a == 1)":     some,
		"filter(c, ['Down'].exists(r, r == c.reason))":                     some,
		"map(c, c.reason)":                  "'Down' in status.conditions.%s",
		"map(c, c.type != 'x', c.reason)":   "'Down' in status.conditions.%s",
		"exists_one(c, c.reason == 'Down')": "status.conditions.%s",
	} {
		t.Run(call, func(t *testing.T) {
			before := fmt.Sprintf(file, fmt.Sprintf(around, call))
			found := findings(t, before)
			require.Len(t, found, 1)
			require.Equal(t, "fails-open", found[0].Rule, found[0].Message)
			assert.Equal(t, health.Healthy, statusOf(t, before, obj))

			after := strings.Replace(before, call, strings.TrimPrefix(found[0].Fix, "write "), 1)
			assert.Empty(t, findings(t, after), after)
			assert.Equal(t, health.Degraded, statusOf(t, after, obj), after)
		})
	}
}

func TestTheRewriteGuardsAFieldOnce(t *testing.T) {
	found := findings(t, fmt.Sprintf(file, "size(status.items.filter(i, has(i.a.b) && i.a.b == 'x')) > 0"))
	require.Len(t, found, 1)
	assert.Equal(t, "write filter(i, has(i.a) && has(i.a.b) && i.a.b == 'x')", found[0].Fix)
}

func TestGeneralAdviceWorksWhereNoRewriteWould(t *testing.T) {
	obj := map[string]any{"status": map[string]any{"conditions": []any{
		map[string]any{"status": "True", "errs": []any{map[string]any{"a": "b"}}, "codes": []any{}},
		map[string]any{"status": "False", "errs": []any{map[string]any{"fatal": true}}, "codes": []any{"x"}},
	}}}
	for call, cures := range map[string][]string{
		"filter(c, c.errs.exists(e, e.fatal))": {
			"status.conditions.exists(c, c.errs.exists(e, e.fatal))",
			"size(status.conditions.filter(c, c.?errs.orValue([]).exists(e, e.?fatal.orValue(false)))) > 0",
		},
		"filter(c, c.codes[0] == 'x')": {
			"status.conditions.exists(c, c.codes[0] == 'x')",
			"size(status.conditions.filter(c, size(c.?codes.orValue([])) > 0 && c.codes[0] == 'x')) > 0",
		},
		"filter(c, c.status == 'False').map(c, c.message)": {
			"status.conditions.exists(c, c.status == 'False')",
			"size(status.conditions.filter(c, c.status == 'False').map(c, c.?message.orValue(''))) > 0",
		},
	} {
		t.Run(call, func(t *testing.T) {
			before := fmt.Sprintf(file, "size(status.conditions."+call+") > 0")
			found := findings(t, before)
			require.Len(t, found, 1)
			assert.Contains(t, found[0].Fix, "use exists")
			assert.Equal(t, health.Healthy, statusOf(t, before, obj))

			for _, cure := range cures {
				after := fmt.Sprintf(file, cure)
				assert.Empty(t, findings(t, after), after)
				assert.Equal(t, health.Degraded, statusOf(t, after, obj), after)
			}
		})
	}
}

func TestOurOwnChecksAreClean(t *testing.T) {
	linter := lint.New(lint.Options{})
	require.NoError(t, linter.AddPath("../../../health/checks"))
	assert.Positive(t, linter.Report().Checked)
	assert.Empty(t, linter.Report().Findings)
}
