package generator_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/generator"
	"github.com/hookhealth/hookhealth/internal/argocd"
)

func TestEachFormatLoadsAsTheBundle(t *testing.T) {
	bundle := smallBundle(t)
	for format, path := range map[generator.Format]string{
		generator.Patch:      "argocd-cm.patch.yaml",
		generator.HelmValues: "values.yaml",
		generator.Operator:   "argocd.patch.yaml",
		generator.Kustomize:  "kustomization.yaml",
	} {
		t.Run(string(format), func(t *testing.T) {
			files, err := bundle.Render(format, argocd.Version{})
			require.NoError(t, err)
			require.Len(t, files, 1)
			assert.Equal(t, path, files[0].Path)

			loaded := load(t, files[0].Content)
			assert.Len(t, loaded, 2)
			for gk, want := range bundle.Customizations() {
				assert.Equal(t, want.Health, loaded[gk].Health)
				assert.Equal(t, want.IgnoreDifferences, loaded[gk].IgnoreDifferences)
			}
		})
	}
}

func TestScriptsAreLaidOutAsArgoCDsAre(t *testing.T) {
	bundle := smallBundle(t)
	files, err := bundle.Render(generator.Scripts, argocd.Version{})
	require.NoError(t, err)
	assert.Equal(t, []generator.File{
		{Path: "_.a.com/_/health.lua", Content: []byte(bundle.Customizations()["*.a.com/*"].Health)},
		{Path: "batch/Job/health.lua", Content: []byte(bundle.Customizations()["batch/Job"].Health)},
	}, files)
}

func TestTheHeaderNamesOnlySideEffectsThatApply(t *testing.T) {
	const wildcards, missing = "# Wildcard kinds need", "# On this version, an app is Missing"
	render := func(bundle *generator.Bundle, version string) string {
		v, err := argocd.ParseVersion(version)
		require.NoError(t, err)
		files, err := bundle.Render(generator.Patch, v)
		require.NoError(t, err)
		return string(files[0].Content)
	}
	both := render(smallBundle(t), "3.3")
	assert.Contains(t, both, wildcards)
	assert.Contains(t, both, missing)

	neither := render(builtin(t), "3.4")
	assert.NotContains(t, neither, wildcards)
	assert.NotContains(t, neither, missing)
}

func TestRenderRefusesAnUnknownFormat(t *testing.T) {
	_, err := smallBundle(t).Render("kustomise", argocd.Version{})
	require.ErrorContains(t, err, `unknown format "kustomise"; did you mean kustomize?`)
}
