package generator_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/generator"
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
	"github.com/hookhealth/hookhealth/lua"
)

func bundleWithLibs(t *testing.T, open bool) *generator.Bundle {
	t.Helper()
	var checks []health.Check
	for _, gk := range []health.GroupKind{"a.com/Queue", "*.b.com/*"} {
		checks = append(checks, health.Check{GroupKind: gk, OpenLibs: open, Rules: []health.Rule{{Status: "Healthy"}}})
	}
	bundle, err := generator.NewBundle(checks)
	require.NoError(t, err)
	return bundle
}

func assertLibs(t *testing.T, content []byte, open bool) {
	t.Helper()
	file, err := yamlfile.Parse("f.yaml", content)
	require.NoError(t, err)
	scripts, err := argocdcm.LoadScripts([]*yamlfile.File{file}, nil, lua.Options{})
	require.NoError(t, err)
	require.Len(t, scripts.All(), 2)
	for _, script := range scripts.All() {
		assert.Equal(t, open, script.Options.OpenLibs, "%s in\n%s", script.GroupKind, content)
	}
}

func TestOpenLibsIsInEveryFormat(t *testing.T) {
	for _, format := range []generator.Format{
		generator.Patch, generator.HelmValues, generator.Operator, generator.Kustomize,
	} {
		files, err := bundleWithLibs(t, true).Render(format, argocd.Version{})
		require.NoError(t, err)
		assertLibs(t, files[0].Content, true)

		files, err = bundleWithLibs(t, false).Render(format, argocd.Version{})
		require.NoError(t, err)
		assert.NotContains(t, string(files[0].Content), "useOpenLibs")
	}
}

func TestMergeTurnsOpenLibsOnAndOff(t *testing.T) {
	for _, start := range []string{configMap, "configs:\n  cm: {}\n", operator} {
		content := []byte(start)
		for _, open := range []bool{true, false, true} {
			merged, err := bundleWithLibs(t, open).Merge("f.yaml", content)
			require.NoError(t, err)
			assert.Empty(t, merged.Replaced)
			content = merged.Content
			assertLibs(t, content, open)

			again, err := bundleWithLibs(t, open).Merge("f.yaml", content)
			require.NoError(t, err)
			assert.Equal(t, string(content), string(again.Content))
		}
	}
}

func TestMergeLeavesTheUsersOpenLibsOn(t *testing.T) {
	content := []byte(configMap + `data:
  resource.customizations.health.a.com_Queue: return {}
  resource.customizations.useOpenLibs.a.com_Queue: "true"
  resource.customizations: |
    "*.b.com/*": {health.lua: "return {}", health.lua.useOpenLibs: true}
`)
	for range 2 {
		merged, err := bundleWithLibs(t, false).Merge("f.yaml", content)
		require.NoError(t, err)
		content = merged.Content
		assertLibs(t, content, true)
	}
}
