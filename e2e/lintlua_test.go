package e2e

import (
	"testing"

	argolua "github.com/argoproj/argo-cd/v3/util/lua"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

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
