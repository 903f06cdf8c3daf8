package generator_test

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	"github.com/hookhealth/hookhealth/generator"
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
)

const (
	jobList  = "resource.customizations.ignoreDifferences.batch_Job"
	operator = "kind: ArgoCD\nspec:\n"
)

// everyEntry has a check for each sort of thing that a merge writes.
var everyEntry = []health.Check{
	healthyCheck("batch/Job", false, ttl),
	healthyCheck("a.com/Queue", true, "/spec/a", "/spec/b"),
	healthyCheck("*.b.com/*", true, "/spec/c"),
	healthyCheck("c.com/*", false),
	healthyCheck("ServiceAccount", false),
}

func healthyCheck(gk health.GroupKind, openLibs bool, pointers ...string) health.Check {
	return health.Check{GroupKind: gk, OpenLibs: openLibs, IgnoreDifferences: pointers, Rules: []health.Rule{{Status: health.Healthy}}}
}

func bundleOf(t require.TestingT, checks ...health.Check) *generator.Bundle {
	bundle, err := generator.NewBundle(checks)
	require.NoError(t, err)
	return bundle
}

// customized is what a file loads to, without the kinds that it says nothing of.
func customized(t require.TestingT, content []byte) argocd.Customizations {
	loaded := load(t, content)
	for gk, c := range loaded {
		c.HealthKey = ""
		if len(c.IgnoreDifferences.JSONPointers) == 0 {
			c.IgnoreDifferences.JSONPointers = nil
		}
		loaded[gk] = c
		if reflect.ValueOf(c).IsZero() {
			delete(loaded, gk)
		}
	}
	return loaded
}

// thereAndBack merges a bundle and removes it with no knowledge of its checks. The
// result must load as the text did.
func thereAndBack(t require.TestingT, bundle *generator.Bundle, text string) string {
	merged, err := bundle.Merge("f.yaml", []byte(text))
	require.NoError(t, err, text)
	removed, err := bundleOf(t).Remove("f.yaml", merged.Content)
	require.NoError(t, err, string(merged.Content))
	require.Equal(t, customized(t, []byte(text)), customized(t, removed.Content), string(merged.Content))
	return string(removed.Content)
}

// Each of these has something in its map, and none of our entries.
var filledFiles = map[string]string{
	"comments":     userFiles["comments"],
	"documents":    userFiles["documents"],
	"anchors":      userFiles["anchors"],
	"another name": userFiles["another name"],
	"kubectl list": userFiles["kubectl list"],
	"values":       userFiles["values"],
	"older values": userFiles["older values"],
	"application":  userFiles["application"],
	"operator":     userFiles["operator"],

	"a script at the end": configMap + "data:\n  url: x\n  # why\n  resource.customizations.health.Pod: |\n    return {}\n",
	"a blob":              configMap + "data:\n  resource.customizations: |\n    # why\n    d.com/*:\n      health.lua: x\n  url: x\n",
	"a stripped blob":     configMap + "data:\n  resource.customizations: |-\n    d.com/*:\n      health.lua: |-\n        x\n",
	"a list in the blob": configMap + "data:\n  resource.customizations: |\n    batch/Job:\n      ignoreDifferences: |\n" +
		"        jsonPointers: [/blob]\n        jqPathExpressions: [.a]\n",
	"flow":           "configs: {cm: {url: x}} # why\n",
	"flow, by lines": "configs:\n  cm: {\n    url: x, # why\n  }\n",
	"JSON":           "{\n  \"kind\": \"ConfigMap\",\n  \"metadata\": {\"name\": \"argocd-cm\"},\n  \"data\": {\n    \"url\": \"x\"\n  }\n}\n",
	"inline patch":   "patches:\n  - patch: |-\n      kind: ConfigMap\n      metadata:\n        name: argocd-cm\n      data:\n        url: x\n",
	"HelmRelease":    "kind: HelmRelease\nspec:\n  values:\n    configs:\n      cm:\n        url: x\n  interval: 1m\n",
	"valuesObject":   "kind: Application\nspec:\n  source:\n    helm:\n      valuesObject:\n        configs:\n          cm:\n            url: x\n",

	"kubectl's patch":   "data:\n  url: null\n  resource.customizations.health.Pod: x\n",
	"the name wins":     "kind: ConfigMap\ndata: {resource.customizations.health.Pod: x}\n---\n" + configMap + "data:\n  url: x\n",
	"strategic merge":   "patchesStrategicMerge:\n- |\n  kind: ConfigMap\n  data: {resource.customizations.health.Pod: x}\n",
	"valuesInline":      "helmCharts:\n- name: argo-cd\n  valuesInline: {configs: {cm: {url: x}}}\n",
	"both chart keys":   "server: {config: {url: old}}\nconfigs:\n  cm:\n    url: x\n",
	"two parent charts": "platform:\n  gitops:\n    configs:\n      cm:\n        url: x\n",

	"operator's patch":      "spec:\n  resourceHealthChecks:\n  - {kind: Pod, check: x}\n",
	"operator, no lists":    operator + "  server: {}\n",
	"operator, empty lists": operator + "  resourceHealthChecks: []\n  extraConfig: {} # none\n  server: {}\n",
	"operator, checks last": operator + "  resourceHealthChecks:\n  - kind: Pod\n    check: |-\n      x\n",
	"operator, ignores": operator + "  extraConfig:\n    url: x\n  resourceIgnoreDifferences:\n    resourceIdentifiers:\n" +
		"    - kind: Pod\n      customization:\n        jsonPointers:\n        - /own\n",
}

// savings are the ways in which one text may be saved.
var savings = map[string]func(string) string{
	"as it is":      func(s string) string { return s },
	"no last break": func(s string) string { return strings.TrimSuffix(s, "\n") },
	"Windows":       func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n") },
	"UTF-16": func(s string) string {
		encoded, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(s)
		return encoded
	},
}

func TestRemoveGivesTheOriginalBytes(t *testing.T) {
	bundle := bundleOf(t, everyEntry...)
	for name, text := range filledFiles {
		for saving, save := range savings {
			t.Run(name+", "+saving, func(t *testing.T) {
				assert.Equal(t, save(text), thereAndBack(t, bundle, save(text)))
			})
		}
	}
}

func TestPruningDoesNotGiveTheFileALastLineBreak(t *testing.T) {
	const text = configMap + "data:\n  url: x"
	merged := merge(t, bundleOf(t, healthyCheck("Pod", true)), text)
	pruned, err := bundleOf(t, healthyCheck("Pod", false)).Prune("f.yaml", merged.Content)
	require.NoError(t, err)
	removed, err := bundleOf(t).Remove("f.yaml", pruned.Content)
	require.NoError(t, err)
	assert.Equal(t, text, string(removed.Content))
}

func TestAScriptThatEndsTheFileIsNotGivenALineBreak(t *testing.T) {
	const text = operator + "  resourceHealthChecks:\n  - kind: Pod\n    check: |\n      x"
	bundle := bundleOf(t, everyEntry...)
	_, err := bundle.Merge("f.yaml", []byte(text))
	require.ErrorContains(t, err, "end the file with a line break")
	assert.Equal(t, text+"\n", thereAndBack(t, bundle, text+"\n"))
}

func TestRemoveLeavesAnEmptyMap(t *testing.T) {
	for before, after := range map[string]string{
		userFiles["no data"]:       configMap + "data: {}\n",
		userFiles["null data"]:     configMap + "data: {} # none yet\n",
		userFiles["values, no cm"]: userFiles["values, no cm"] + "configs:\n  cm: {}\n",
		userFiles["parent chart"]:  "argo-cd:\n  configs:\n    params: {}\n    cm: {}\nother: 1\n",
		userFiles["inline patch"]:  userFiles["inline patch"] + "      data: {}\n",
		userFiles["sources"]:       userFiles["sources"] + "      helm:\n        valuesObject:\n          configs:\n            cm: {}\n",
		"configs: {cm: {}}\n":      "configs: {cm: {}}\n",
		"kind: ArgoCD\nspec: {}\n": "kind: ArgoCD\nspec: {}\n",
	} {
		assert.Equal(t, after, thereAndBack(t, bundleOf(t, everyEntry...), before))
	}
}

// Each of these has an entry of the user's where a merge writes too.
var sharedEntries = []string{
	jobList + ": |\n  # why\n  jsonPointers:\n  - /own\n",
	jobList + ": |\n  jsonPointers:\n    - " + ttl + "\n",
	"resource.customizations.ignoreDifferences.a.com_Queue: |\n  jsonPointers: [/spec/b, /own]\n",
	"resource.customizations.ignoreDifferences.a.com_Queue: |\n  managedFieldsManagers: [m]\n",
	"resource.customizations.ignoreDifferences.a.com_Queue: |\n  jsonPointers: []\n",
	"resource.customizations.useOpenLibs.a.com_Queue: \"true\"\n",
	"resource.customizations.useOpenLibs.a.com_Queue: \"false\"\n",
	"resource.customizations: |\n  batch/Job:\n    health.lua: x\n    ignoreDifferences: 'jsonPointers: [/blob]'\n",
	"resource.customizations: |\n  '*.b.com/*':\n    ignoreDifferences: |\n      jsonPointers: [/spec/c]\n    health.lua.useOpenLibs: false\n",
}

func TestRemoveKeepsWhatTheUserHadInOurKeys(t *testing.T) {
	for _, entry := range sharedEntries {
		text := configMap + "data:\n" + indented(entry, 2)
		assert.Equal(t, text, thereAndBack(t, bundleOf(t, everyEntry...), text))
	}
}

func indented(text string, width int) string {
	var lines strings.Builder
	for line := range strings.Lines(text) {
		lines.WriteString(strings.Repeat(" ", width) + line)
	}
	return lines.String()
}

// drawConfig returns a file of some form whose map has entries of the user's.
func drawConfig(t *rapid.T) (text string, isShared bool) {
	forms := map[string]int{
		configMap + "data:\n":         2,
		"configs:\n    cm:\n":         8,
		operator + "  extraConfig:\n": 4,
		"patches:\n- patch: |-\n" + indented(configMap+"data:\n", 4): 6,
	}
	head := rapid.SampledFrom(slices.Sorted(maps.Keys(forms))).Draw(t, "form")
	unrelated := []string{"url: x # why\n", "# why\nb: |\n  text\n", "c: >-\n  text\n", "d: 'é'\n"}
	keyOf := func(entry string) string { return strings.Split(entry, ":")[0] }
	entries := rapid.SliceOfNDistinct(rapid.SampledFrom(slices.Concat(unrelated, sharedEntries)), 1, 4, keyOf).Draw(t, "entries")
	isShared = slices.ContainsFunc(entries, func(entry string) bool { return slices.Contains(sharedEntries, entry) })
	tail := rapid.SampledFrom([]string{"", "\n", "# foot\n", "z: 1\n", "---\nkind: Secret\n"}).Draw(t, "tail")
	return head + indented(strings.Join(entries, ""), forms[head]) + tail, isShared
}

func TestAnyMergesAndPrunesCanBeUndone(t *testing.T) {
	variants := append(slices.Clone(everyEntry), healthyCheck("a.com/Queue", false, "/spec/b"), healthyCheck("*.b.com/*", false))
	checks := rapid.SliceOfNDistinct(rapid.SampledFrom(variants), 1, 4, func(c health.Check) health.GroupKind { return c.GroupKind })
	rapid.Check(t, func(t *rapid.T) {
		text, isShared := drawConfig(t)
		text = savings[rapid.SampledFrom(slices.Sorted(maps.Keys(savings))).Draw(t, "saving")](text)
		content := []byte(text)
		for range rapid.IntRange(1, 3).Draw(t, "runs") {
			bundle := bundleOf(t, checks.Draw(t, "checks")...)
			run, prunes := bundle.Merge, rapid.Bool().Draw(t, "prunes")
			if prunes {
				run = bundle.Prune
			}
			merged, err := run("f.yaml", content)
			require.NoError(t, err, string(content))
			content = merged.Content
			again, err := run("f.yaml", content)
			require.NoError(t, err)
			require.Equal(t, string(content), string(again.Content), "a second run changes nothing")

			if prunes {
				fresh, err := bundle.Merge("f.yaml", []byte(text))
				require.NoError(t, err)
				require.Equal(t, sorted(customized(t, fresh.Content)), sorted(customized(t, content)), "pruning leaves no trace")
			}
		}
		removed, err := bundleOf(t).Remove("f.yaml", content)
		require.NoError(t, err, string(content))
		require.Equal(t, customized(t, []byte(text)), customized(t, removed.Content), string(content))
		if !isShared {
			require.Equal(t, text, string(removed.Content))
		}
	})
}

func sorted(c argocd.Customizations) argocd.Customizations {
	for _, entry := range c {
		slices.Sort(entry.IgnoreDifferences.JSONPointers)
	}
	return c
}

func TestPruneSparesWhatTheUserAddedLater(t *testing.T) {
	const start = configMap + "data:\n  resource.customizations: 'batch/Job: {ignoreDifferences: \"jsonPointers: [/blob]\"}'\n"
	merged := string(merge(t, bundleOf(t, everyEntry[0]), start).Content)
	edited := strings.Replace(merged, "      - "+ttl+"\n", "      - "+ttl+"\n      - /own\n", 1)

	pruned, err := bundleOf(t, healthyCheck("Secret", false)).Prune("f.yaml", []byte(edited))
	require.NoError(t, err)
	// The key still hides the blob's list, so the copy of that has to stay too.
	assert.Equal(t, []string{"/blob", "/own"}, load(t, pruned.Content)["batch/Job"].IgnoreDifferences.JSONPointers)
}

func TestAnEditedScriptStaysWithItsOpenLibs(t *testing.T) {
	merged := string(merge(t, bundleOf(t, everyEntry[1]), configMap).Content)
	removed, err := bundleOf(t).Remove("f.yaml", []byte(strings.Replace(merged, "Healthy", "Missing", 1)))
	require.NoError(t, err)

	left := load(t, removed.Content)["a.com/Queue"]
	assert.Contains(t, left.Health, "Missing")
	assert.True(t, left.UseOpenLibs)
	assert.Empty(t, left.IgnoreDifferences.JSONPointers)
	assert.NotContains(t, string(removed.Content), "hookhealth.added")
	require.Len(t, removed.Doubtful, 2)
	assert.Equal(t, generator.Leftover{Kind: "a.com/Queue", Field: argocd.Health, Line: 6}, removed.Doubtful[0])
	assert.Equal(t, argocd.UseOpenLibs, removed.Doubtful[1].Field)
}

// Kustomize and kubectl sort the keys and drop the comments.
func TestTheRecordOutlivesAnotherLayout(t *testing.T) {
	start := configMap + "data:\n" + indented(sharedEntries[0], 2)
	asJSON, err := yaml.YAMLToJSON(merge(t, bundleOf(t, everyEntry[:2]...), start).Content)
	require.NoError(t, err)
	removed, err := bundleOf(t).Remove("f.json", asJSON)
	require.NoError(t, err)
	assert.True(t, json.Valid(removed.Content))
	assert.Equal(t, customized(t, []byte(start)), customized(t, removed.Content))
}

// Users' files hold this record, so every release must go on reading it.
func TestTheRecordIsStable(t *testing.T) {
	const stored = configMap + `data:
  resource.customizations: ""
  resource.customizations.useOpenLibs.A: "true"
  resource.customizations.useOpenLibs.B: "true"
  resource.customizations.ignoreDifferences.A: 'jsonPointers: [/ours]'
  resource.customizations.ignoreDifferences.B: |
    jqPathExpressions: [.own, .a | .b]
  hookhealth.added: |
    kinds:
      A: {ignoreDifferences: [jsonPointers /ours], newList: true, useOpenLibs: added}
      B: {ignoreDifferences: [jqPathExpressions .a | .b], useOpenLibs: switched}
    wereEmpty: [resource.customizations]
`
	removed, err := bundleOf(t).Remove("f.yaml", []byte(stored))
	require.NoError(t, err)
	assert.Equal(t, configMap+`data:
  resource.customizations: ""
  resource.customizations.useOpenLibs.B: "false"
  resource.customizations.ignoreDifferences.B: |
    jqPathExpressions: [.own]
`, string(removed.Content))
}

func TestMergingNoChecksKeepsTheRecord(t *testing.T) {
	merged, err := bundleOf(t, everyEntry...).Merge("f.yaml", []byte(configMap+"data:\n  url: x\n"))
	require.NoError(t, err)
	require.Contains(t, string(merged.Content), "hookhealth.added")

	again, err := bundleOf(t).Merge("f.yaml", merged.Content)
	require.NoError(t, err)
	assert.Equal(t, string(merged.Content), string(again.Content))
}
