package e2e

import (
	"os"
	"slices"
	"testing"

	argolua "github.com/argoproj/argo-cd/v3/util/lua"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint"
	"github.com/hookhealth/hookhealth/internal/lint/linttest"
)

func TestLintFailsJustTheActionsThatArgoCDCannotRun(t *testing.T) {
	for _, c := range []struct {
		source string
		runs   bool
	}{
		{`obj.spec.a = tostring(actionParams["a"]) return obj`, true},
		{`obj.spec.a = require("os").time() return obj`, true},
		{`obj.spec.a = null return obj`, true},
		{`obj.spec.a = os.time() return obj`, false},
		{`obj.spec.a = math.floor(1) return obj`, false},
		{`obj.spec.a = obj.kind:lower() return obj`, false},
		{`obj.spec.a = require("string").rep("a", 2) return obj`, false},
		{`obj.spec.a = 1`, false},
		{`obj.spec.a = 1 return ojb`, false},
		{`local spec; spec.a = 1; obj.spec = spec; return obj`, false},
		{`patch.a = 1; obj.spec = patch; return obj`, false},
		{`patch = {}; patch.a = 1; obj.spec = patch; return obj`, true},
	} {
		actions, err := yaml.Marshal(map[string]any{"definitions": []any{map[string]string{"name": "a", "action.lua": c.source}}})
		require.NoError(t, err)
		data := map[string]string{
			"resource.customizations.actions.a.com_B":     string(actions),
			"resource.customizations.health.a.com_B":      `return {status = "Healthy"}`,
			"resource.customizations.useOpenLibs.a.com_B": "true",
		}
		overrides, err := argoLoad(t, data)
		require.NoError(t, err)
		obj := &unstructured.Unstructured{Object: map[string]any{"apiVersion": "a.com/v1", "kind": "B", "spec": map[string]any{}}}
		// The API server makes its VM in just this way.
		_, err = argolua.VM{ResourceOverrides: overrides}.ExecuteResourceAction(obj, c.source, nil)
		assert.Equal(t, c.runs, err == nil, "%s: %v", c.source, err)

		config, err := yaml.Marshal(map[string]any{"kind": "ConfigMap", "data": data})
		require.NoError(t, err)
		findings := linttest.Findings(t, lint.Options{Version: linked}, "cm.yaml", string(config))
		assert.Equal(t, c.runs, !finding.Report{Findings: findings}.Fails(), "%s: %v", c.source, findings)
	}
}

func TestArgoCDVariesTheOrderOfAMapButNotOfAList(t *testing.T) {
	const source = `local text = ""
		for _, value in pairs(obj.status) do text = text .. value end
		return {status = "Healthy", message = text}`
	messages := func(status any) map[string]bool {
		seen := map[string]bool{}
		// The rarer order has one chance in eight, so this many runs cannot miss it.
		for range 500 {
			answer, err := argoEval(source, false, map[string]any{"status": status})
			require.NoError(t, err)
			seen[answer.Message] = true
		}
		return seen
	}
	assert.Len(t, messages(map[string]any{"a": "1", "b": "2"}), 2)
	assert.Len(t, messages([]any{"1", "2"}), 1)
}

// findsIn reports whether a rule objects to a script.
func findsIn(t *testing.T, rule, suffix, source string) bool {
	config, err := yaml.Marshal(map[string]any{
		"kind": "ConfigMap", "data": map[string]string{"resource.customizations.health." + suffix: source},
	})
	require.NoError(t, err)
	findings := linttest.Findings(t, lint.Options{Version: linked}, "cm.yaml", string(config))
	return slices.ContainsFunc(findings, func(f finding.Finding) bool { return f.Rule == rule })
}

// Lint writes its own samples, and these fixtures come from a real Job controller.
func TestLintObjectsToJustTheChecksThatMisjudgeARealJob(t *testing.T) {
	for _, test := range []string{
		`false`,
		`last.type == "Failed" and last.status == "True"`,
		`first.type == "FailureTarget"`,
		`first.type == "Failed"`,
		`last.type == "Failed" and last.status == true`,
		`last.reason == "BackoffLimitExceeded"`,
		`obj.status.failed`,
		`(obj.status.failed or 0) > obj.spec.backoffLimit`,
		`obj.status.failed and not obj.status.active`,
		`last.type and not obj.status.completionTime`,
	} {
		source := `local all = obj.status.conditions or {}
			local first, last = all[1] or {}, all[#all] or {}
			if ` + test + ` then return {status = "Degraded"} end
			return {status = obj.status.completionTime and "Healthy" or "Progressing"}`
		isDegraded := func(fixture string) bool {
			text, err := os.ReadFile("../testcases/batch/Job/testdata/" + fixture + ".yaml")
			require.NoError(t, err)
			var job map[string]any
			require.NoError(t, yaml.Unmarshal(text, &job))
			answer, err := argoEval(source, false, job)
			require.NoError(t, err)
			return answer.Status == health.Degraded
		}
		assert.Equal(t, !isDegraded("backoff-limit") || !isDegraded("deadline"), findsIn(t, "never-degraded", "batch_Job", source), test)
		isTooSoon := isDegraded("retrying") || isDegraded("complete-after-retry")
		assert.Equal(t, isTooSoon, findsIn(t, "degraded-on-retry", "batch_Job", source), test)
	}
}

func TestLintFindsJustTheHolesOnWhichArgoCDFails(t *testing.T) {
	for statement, fails := range map[string]bool{
		`if node.down then list[i] = "a" end`:           true,
		`n = n + 1 if node.down then list[n] = "a" end`: true,
		`list[i] = node.down and "a" or nil`:            true,
		`if node.down then n = n + 1 list[n] = "a" end`: false,
		`if node.down then table.insert(list, "a") end`: false,
		`table.insert(list, node.down and "a" or nil)`:  false,
		`if node.down then list["node" .. i] = "a" end`: false,
		`if node.down then list[#list + 1] = "a" end`:   false,
	} {
		source := `local list, n = {}, 0
			for i, node in ipairs((obj.status or {}).nodes or {}) do ` + statement + ` end
			return {status = "Progressing", message = table.concat(list)}`
		nodes := []any{map[string]any{"down": false}, map[string]any{"down": true}}
		_, err := argoEval(source, false, map[string]any{"status": map[string]any{"nodes": nodes}})
		assert.Equal(t, fails, err != nil, "%s: %v", statement, err)
		assert.Equal(t, fails, findsIn(t, "list-with-holes", "a.com_B", source), statement)
	}
}
