package argocd_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/internal/argocd"
)

func TestAKeyTakesThePlaceOfTheBlobsField(t *testing.T) {
	loaded, faults := argocd.Load(map[string]string{
		argocd.BlobKey: `Pod:
  health.lua: from the blob
  ignoreDifferences: "jsonPointers: [/hidden]"
  ignoreResourceUpdates: "jsonPointers: [/kept]"`,
		argocd.BlobKey + ".useOpenLibs.Pod":           "true",
		argocd.BlobKey + ".ignoreDifferences.Pod":     "jqPathExpressions: [.a]",
		argocd.BlobKey + ".ignoreResourceUpdates.all": "jsonPointers: [/status]",
		argocd.BlobKey + ".actions.Pod":               "[ not parsed",
	})
	require.Empty(t, faults)
	assert.Equal(t, argocd.Customizations{
		"Pod": {
			Health: "from the blob", HealthKey: argocd.BlobKey, UseOpenLibs: true,
			IgnoreDifferences:     argocd.Ignore{JQPathExpressions: []string{".a"}},
			IgnoreResourceUpdates: argocd.Ignore{JSONPointers: []string{"/kept"}},
		},
		"*/*": {IgnoreResourceUpdates: argocd.Ignore{JSONPointers: []string{"/status"}}},
	}, loaded)
}

func TestALoadErrorKeepsItsFixApart(t *testing.T) {
	for _, tt := range []struct{ key, value, problem, fix string }{
		{argocd.BlobKey, "[a]", "the value has the wrong type (array)", "want a YAML map with a group/Kind for each key"},
		{
			argocd.BlobKey + ".useOpenLibs.Pod", "a; b",
			`"a; b" is not a boolean`, `write "true" or "false", with no line break after it`,
		},
		{
			argocd.BlobKey + ".knownTypeFields.Pod", "[",
			"yaml: line 1: did not find expected node content", "want a YAML list of field and type",
		},
		{
			argocd.CompareOptionsKey, "ignoreAggregatedRoles: [a]",
			"ignoreAggregatedRoles holds a value of the wrong type (array)", "want a YAML map such as ignoreAggregatedRoles: true",
		},
	} {
		_, faults := argocd.Load(map[string]string{tt.key: tt.value})
		require.Len(t, faults, 1, tt.key)
		assert.Equal(t, tt.problem, faults[0].Problem)
		assert.Equal(t, tt.fix, faults[0].Fix)
		assert.Equal(t, tt.key, faults[0].Key)
	}
}

func TestKeysAreSpeltAsArgoCDReadsThem(t *testing.T) {
	for text, want := range map[string]argocd.Key{
		"resource.customizations.health.batch_Job":      {Field: argocd.Health, GroupKind: "batch/Job"},
		"resource.customizations.useOpenLibs.Pod":       {Field: argocd.UseOpenLibs, GroupKind: "Pod"},
		"resource.customizations.ignoreDifferences.all": {Field: argocd.IgnoreDifferences, GroupKind: "*/*"},
	} {
		key, err := argocd.ParseKey(text)
		require.NoError(t, err)
		assert.Equal(t, want, key)
		assert.Equal(t, text, key.String())
	}
	_, err := argocd.ParseKey("resource.customizations.health.batch_v1_Job")
	require.ErrorContains(t, err, "must end in group_Kind")

	assert.Equal(t, "health.lua", argocd.Health.BlobName())
	assert.Equal(t, "health.lua.useOpenLibs", argocd.UseOpenLibs.BlobName())
	assert.Equal(t, "actions", argocd.Actions.BlobName())
}
