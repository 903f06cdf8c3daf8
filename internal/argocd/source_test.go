package argocd_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// The controller does nothing for an Application that it cannot read.
func TestAnApplicationIsReadWithEveryKindOfSource(t *testing.T) {
	file, err := yamlfile.Parse("app.yaml", []byte(`
spec:
  ignoreDifferences: [{group: apps, kind: Deployment, name: a, jsonPointers: [/spec]}]
  sources:
    - helm: {valuesObject: {a: [1, {b: null}]}, parameters: [{name: a, value: "1"}], kubeVersion: "1.30", passCredentials: true}
    - kustomize: {replicas: [{name: a, count: 2}, {name: b, count: "3"}], patches: [{target: {kind: Job}, options: {a: true}}]}
    - directory: {jsonnet: {extVars: [{name: a, value: b, code: true}]}}
    - plugin: {env: [{name: a, value: b}]}
`))
	require.NoError(t, err)
	app, err := argocd.ReadApplication(file.Roots()[0].Exact().(map[string]any))
	require.NoError(t, err)
	sources := app.Sources()
	assert.Equal(t, "1.30", sources[0].Helm.KubeVersion)
	assert.Equal(t, "3", sources[1].Kustomize.Replicas[1].Count.String())
	assert.False(t, sources[2].Directory.IsZero())
	assert.NotNil(t, sources[3].Plugin)
	assert.Equal(t, []string{"/spec"}, app.Spec.IgnoreDifferences[0].JSONPointers)
}

func TestExclusions(t *testing.T) {
	exclusions, err := argocd.ExclusionsOf(map[string]string{
		"resource.exclusions": `[{apiGroups: ["*.cilium.io"], kinds: ["*"]}, {kinds: [Secret], clusters: ["https://*.prod"]}]`,
		"resource.inclusions": `[{apiGroups: [apps], clusters: ["https://edge"]}]`,
	})
	require.NoError(t, err)
	assert.True(t, exclusions.Has("coordination.k8s.io/Lease", "https://dev"))
	assert.True(t, exclusions.Has("a.cilium.io/Identity", "https://dev"))
	assert.True(t, exclusions.Has("Secret", "https://eu.prod"))
	assert.False(t, exclusions.Has("Secret", "https://dev"))
	assert.True(t, exclusions.Has("ConfigMap", "https://edge"))
	assert.False(t, exclusions.Has("apps/Deployment", "https://edge"))

	_, err = argocd.ExclusionsOf(map[string]string{"resource.exclusions": "kinds: [Secret]"})
	assert.ErrorContains(t, err, "resource.exclusions")
}
