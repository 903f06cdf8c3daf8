package generator_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/hookhealth/hookhealth/generator"
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

const (
	configMap = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: argocd-cm\n"
	ttl       = "/spec/ttlSecondsAfterFinished"
)

func builtin(t testing.TB) *generator.Bundle {
	t.Helper()
	bundle, err := generator.NewBundle(health.Builtin())
	require.NoError(t, err)
	return bundle
}

func load(t require.TestingT, content []byte) argocd.Customizations {
	file, err := yamlfile.Parse("f.yaml", content)
	require.NoError(t, err)
	source, err := argocdcm.One(file)
	require.NoError(t, err)
	loaded, err := source.Load()
	require.NoError(t, err)
	return loaded
}

// merge checks what every merge must do, and returns the result.
func merge(t require.TestingT, bundle *generator.Bundle, text string) generator.Merged {
	merged, err := bundle.Merge("f.yaml", []byte(text))
	require.NoError(t, err, text)
	loaded := load(t, merged.Content)
	for gk, want := range bundle.Customizations() {
		require.Equal(t, want.Health, loaded[gk].Health)
		require.Subset(t, loaded[gk].IgnoreDifferences.JSONPointers, want.IgnoreDifferences.JSONPointers)
	}
	again, err := bundle.Merge("f.yaml", merged.Content)
	require.NoError(t, err)
	again.Stale = nil
	require.Equal(t, generator.Merged{Content: merged.Content}, again, "a second merge changes nothing")
	return merged
}

// Each of these can be merged by adding lines alone.
var userFiles = map[string]string{
	"no data":       configMap,
	"null data":     configMap + "data: # none yet\n",
	"comments":      "# head\n" + configMap + "data:\n    url:   'https://a'   # why\n\n    # old: x\n    z: \"é\"\n\n# foot\n",
	"documents":     "kind: Secret\n---\n" + configMap + "data:\n  a: >+\n    x\n\n--- # next\nkind: ConfigMap\nmetadata: {name: other}\n",
	"anchors":       configMap + "x: &x {a: b}\ndata:\n  <<: *x\n",
	"another name":  "kind: ConfigMap\nmetadata: {name: cm}\ndata:\n  resource.customizations.health.Pod: return {}\n",
	"kubectl list":  "apiVersion: v1\nitems:\n- data:\n    url: x\n  kind: ConfigMap\n  metadata:\n    name: argocd-cm\nkind: List\n",
	"values":        "global: {}\nconfigs:\n  cm:\n    create: true\n      # deeper\n  # -- RBAC\n  rbac: {}\n",
	"values, no cm": "repoServer:\n  replicas: 2\n",
	"parent chart":  "argo-cd:\n  configs:\n    params: {}\nother: 1\n",
	"older values":  "server:\n  config:\n    url: x\n",
	"operator":      "kind: ArgoCD\nspec:\n  resourceHealthChecks:\n  - group: a.com\n    kind: B\n    check: return {}\n  server: {}\n",
	"application":   "kind: Application\nspec:\n  source:\n    chart: argo-cd\n    helm:\n      values: |- # text\n        configs:\n          cm:\n            url: x\n\n  project: a\n",
	"sources":       "kind: Application\nspec:\n  sources:\n    - ref: values\n    - chart: argo-cd\n",
	"inline patch":  "patches:\n  - patch: |\n      kind: ConfigMap\n      metadata:\n        name: argocd-cm\n",
}

func TestMergeKeepsEveryByte(t *testing.T) {
	bundle := builtin(t)
	for name, text := range userFiles {
		t.Run(name, func(t *testing.T) {
			merged := string(merge(t, bundle, text).Content)
			for _, edit := range udiff.Lines(text, merged) {
				assert.Equal(t, edit.Start, edit.End, "only insertions:\n%s", merged)
			}
			crlf := func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n") }
			assert.Equal(t, crlf(merged), string(merge(t, bundle, crlf(text)).Content))
			utf16 := func(s string) string {
				encoded, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s)
				require.NoError(t, err)
				return encoded
			}
			assert.Equal(t, utf16(merged), string(merge(t, bundle, utf16(text)).Content))
		})
	}
}

func TestMergeKeepsJSONAsJSON(t *testing.T) {
	merged := merge(t, builtin(t), `{"kind": "ConfigMap", "metadata": {"name": "argocd-cm"}, "data": {}}`)
	assert.True(t, json.Valid(merged.Content), string(merged.Content))
}

func TestMergeUnionsIgnoreLists(t *testing.T) {
	const key = "resource.customizations.ignoreDifferences.batch_Job"
	const blob = "  resource.customizations: |\n    batch/Job:\n      ignoreDifferences: |\n        jsonPointers: [/blob]\n        jqPathExpressions: ['.a | .b']\n"
	for text, want := range map[string]argocd.Ignore{
		configMap + "data:\n  " + key + ": |\n    # why\n    jsonpointers:\n    - /own\n": {JSONPointers: []string{"/own", ttl}},
		configMap + "data:\n  " + key + ": 'managedFieldsManagers: [m]'\n":                {JSONPointers: []string{ttl}, ManagedFieldsManagers: []string{"m"}},
		configMap + "data:\n" + blob:                                                  {JSONPointers: []string{"/blob", ttl}, JQPathExpressions: []string{".a | .b"}},
		configMap + "data:\n  " + key + ": 'jsonPointers: [/own]'\n" + blob:           {JSONPointers: []string{"/own", "/blob", ttl}, JQPathExpressions: []string{".a | .b"}},
		"kind: ArgoCD\nspec:\n extraConfig:\n" + blob:                                 {JSONPointers: []string{"/blob", ttl}, JQPathExpressions: []string{".a | .b"}},
		"kind: ArgoCD\nspec:\n extraConfig:\n  " + key + ": 'jsonPointers: [/own]'\n": {JSONPointers: []string{"/own", ttl}},
		"kind: ArgoCD\nspec:\n  resourceIgnoreDifferences:\n    resourceIdentifiers:\n      - {group: batch, kind: Job, customization: {jsonPointers: [/own]}}\n": {
			JSONPointers: []string{"/own", ttl},
		},
	} {
		merged := merge(t, builtin(t), text).Content
		assert.Equal(t, want, load(t, merged)["batch/Job"].IgnoreDifferences, text)
		assert.Equal(t, strings.Contains(text, "# why"), strings.Contains(string(merged), "# why"))
	}
}

func TestMergeTellsWhoseScriptItReplaces(t *testing.T) {
	bundle := builtin(t)
	own, err := generator.NewBundle([]health.Check{{GroupKind: "batch/Job", Rules: []health.Rule{{Status: health.Missing}}}})
	require.NoError(t, err)
	compiled := string(merge(t, own, configMap).Content)
	assert.Equal(t, []generator.Override{{Kind: "batch/Job", Theirs: "batch/Job", Line: 6, Compiled: true}}, merge(t, bundle, compiled).Replaced)

	for text, line := range map[string]int{
		strings.Replace(compiled, "Missing", "Healthy", 1):                                     6,
		configMap + "data:\n  resource.customizations: |\n    batch/Job:\n      health.lua: x": 8,
		"kind: ArgoCD\nspec:\n  resourceHealthChecks: [{group: batch, kind: Job, check: x}]":   3,
	} {
		assert.Equal(t, []generator.Override{{Kind: "batch/Job", Theirs: "batch/Job", Line: line}}, merge(t, bundle, text).Replaced, text)
	}

	merged := merge(t, bundle, configMap+"data:\n  resource.customizations: 'batch/*: {health.lua: x}'\n")
	assert.Empty(t, merged.Replaced)
	assert.Equal(t, []generator.Override{{Kind: "batch/Job", Theirs: "batch/*", Line: 6}}, merged.Outranked)
}

// Users' files hold this stamp, so every release must go on knowing it.
func TestTheStampIsStable(t *testing.T) {
	assert.True(t, generator.IsGenerated(`-- Generated by hookhealth; do not edit. Checksum f72ea983
return {status = "Healthy", message = ""}
`))
}
