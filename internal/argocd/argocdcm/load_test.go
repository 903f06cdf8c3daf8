package argocdcm_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

func TestLoadPlacesTheFirstFault(t *testing.T) {
	const rejected = "Argo CD would reject every customization: "
	for _, tt := range []struct{ data, pos, problem, fix string }{
		{
			"  resource.customizations.health.*_*: x", "f.yaml:4:3",
			`a ConfigMap cannot have the key "resource.customizations.health.*_*"`,
			"a wildcard belongs in the map under resource.customizations",
		},
		{
			"  resource.customizations.health.batch/Job: x", "f.yaml:4:3",
			`a ConfigMap cannot have the key "resource.customizations.health.batch/Job"`,
			"use letters, digits, dots and dashes, with _ between the group and the kind",
		},
		{
			"  not/ours: x\n  resource.customizations.useOpenLibs.Pod: sure", "f.yaml:5:3",
			rejected + `resource.customizations.useOpenLibs.Pod: "sure" is not a boolean`,
			`write "true" or "false", with no line break after it`,
		},
		{
			"  resource.customizations: |\n    Service: {}\n    Pod:\n", "f.yaml:6:5",
			rejected + "resource.customizations, entry Pod: the entry is empty",
			"give it a field such as health.lua, or remove it",
		},
		{
			"  resource.customizations: {Pod: {health.lua: x}}", "f.yaml:4:3",
			rejected + "resource.customizations must be a string that holds YAML",
			"put | after its colon",
		},
	} {
		_, err := one(t, parse(t, configMap+tt.data)).Load()
		var fault *yamlfile.Error
		require.ErrorAs(t, err, &fault, tt.data)
		assert.Equal(t, tt.pos, fault.Pos.String())
		assert.Equal(t, tt.problem, fault.Problem)
		assert.Equal(t, tt.fix, fault.Fix)
	}
}

func TestResembles(t *testing.T) {
	for key, want := range map[string]bool{
		podKey:                              true,
		"resource.customizations":           true,
		"resource.customisations.health.Db": true,
		"resource.exclusions":               false,
		"url":                               false,
	} {
		assert.Equal(t, want, argocdcm.Resembles(key), key)
	}
}
