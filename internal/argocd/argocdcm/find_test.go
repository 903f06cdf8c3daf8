package argocdcm_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

const (
	podKey = "resource.customizations.health.Pod"
	// configMap is the start of an argocd-cm, whose keys follow from line 4 on.
	configMap = "kind: ConfigMap\nmetadata: {name: argocd-cm}\ndata:\n"
)

// parse reads f.yaml, in which POD stands for podKey.
func parse(t *testing.T, text string) *yamlfile.File {
	t.Helper()
	file, err := yamlfile.Parse("f.yaml", []byte(strings.ReplaceAll(text, "POD", podKey)))
	require.NoError(t, err)
	return file
}

func one(t *testing.T, file *yamlfile.File) *argocdcm.Source {
	t.Helper()
	source, err := argocdcm.One(file)
	require.NoError(t, err)
	return source
}

func TestEveryFormGivesItsKeys(t *testing.T) {
	// Each file sets the key to "x", on its last line.
	for form, files := range map[argocdcm.Form]map[string]string{
		argocdcm.ConfigMap: {
			"by name":         configMap + "  POD: x",
			"by its keys":     "kind: ConfigMap\ndata:\n  POD: x",
			"kubectl's patch": "data:\n  url: null\n  POD: x",
			"in a list":       "kind: List\nitems:\n- kind: Pod\n- kind: ConfigMap\n  data: {POD: x}",
			"the name wins":   "kind: ConfigMap\ndata: {POD: other}\n---\n" + configMap + "  POD: x",
			"inline patch":    "kind: Kustomization\npatches:\n- path: p.yaml\n- patch: |\n    data:\n      POD: x",
			"strategic merge": "patchesStrategicMerge:\n- |\n  kind: ConfigMap\n  data: {POD: x}",
		},
		argocdcm.HelmValues: {
			"configs.cm":    "configs:\n  cm:\n    dropped: ''\n    POD: x",
			"server.config": "server:\n  config:\n    POD: x",
			"the newer key": "server: {config: {POD: old}}\nconfigs: {cm: {POD: x}}",
			"parent chart":  "platform:\n  gitops:\n    configs: {cm: {POD: x}}",
			"values":        "kind: Application\nspec:\n  source:\n    helm:\n      values: |\n        configs: {cm: {POD: x}}",
			"valuesObject": "kind: Application\nspec:\n  sources:\n  - helm: {values: 'a: ['}\n  - helm:\n" +
				"      values: 'configs: {cm: {POD: ignored}}'\n      valuesObject: {configs: {cm: {POD: x}}}",
			"HelmRelease":  "kind: HelmRelease\nspec:\n  values: {configs: {cm: {POD: x}}}",
			"valuesInline": "helmCharts:\n- name: argo-cd\n  valuesInline: {configs: {cm: {POD: x}}}",
		},
		argocdcm.Operator: {
			"health check":         "kind: ArgoCD\nspec:\n  resourceHealthChecks:\n  - {kind: Pod, check: x}",
			"merge patch":          "spec:\n  resourceHealthChecks:\n  - {kind: Pod, check: x}",
			"patch of extraConfig": "spec:\n  extraConfig: {POD: x}",
			"extraConfig wins":     "kind: ArgoCD\nspec:\n  resourceHealthChecks: [{kind: Pod, check: old}]\n  extraConfig: {POD: x}",
		},
		argocdcm.Overlay: {
			"patch of a key":       "- {op: remove, path: /data/url}\n- {op: add, path: /data/POD, value: x}",
			"patch of data":        "- op: add\n  path: /data\n  value: {POD: x}",
			"patch of extraConfig": "- {op: add, path: /spec/extraConfig/POD, value: x}",
			"patch of a check":     "- op: add\n  path: /spec/resourceHealthChecks/-\n  value: {kind: Pod, check: x}",
			"patch of checks":      "- op: add\n  path: /spec/resourceHealthChecks\n  value: [{kind: Pod, check: x}]",
			"literal":              "configMapGenerator:\n- name: argocd-cm\n  literals:\n  - POD=x",
			"quoted literal":       "configMapGenerator:\n- name: argocd-cm\n  literals:\n  - POD=\"x\"",
		},
	} {
		for name, text := range files {
			t.Run(name, func(t *testing.T) {
				file := parse(t, text)
				source := one(t, file)
				assert.Equal(t, form, source.Form)
				assert.Equal(t, map[string]string{podKey: "x"}, source.Data())
				assert.Equal(t, strings.Contains(name, "patch") || name == "strategic merge", source.IsPatch)

				lines := strings.Split(file.Text(), "\n")
				want := yamlfile.Pos{File: "f.yaml", Line: len(lines), Column: 1 + strings.LastIndex(lines[len(lines)-1], "x")}
				entry, _ := source.Entry(podKey)
				assert.Equal(t, want, entry.Node.PosAt(0))
			})
		}
	}
}

func TestValuesAreKnownWithoutAnyCustomization(t *testing.T) {
	for text, want := range map[string]int{
		"repoServer: {replicas: 2}": 1,
		"argo-cd: {}":               1,
		"configs: {POD: misplaced}": 1,

		"kind: Application\nspec: {source: {chart: argo-cd}}":        1,
		"kind: HelmRelease\nspec: {chart: {spec: {chart: argo-cd}}}": 1,
		"kind: Application\nspec: {source: {chart: redis}}":          0,

		"spec: {extraConfig: {url: here}}":   0,
		"replicas: 2":                        0,
		"a: {b: {c: {repoServer: {}}}}":      0,
		"kind: ConfigMap\ndata: {url: here}": 0,
		"kind: Secret\ndata: {POD: x}":       0,
	} {
		sources, err := argocdcm.Find(parse(t, text).Roots()[0])
		require.NoError(t, err, text)
		assert.Len(t, sources, want, text)
	}
}

func TestTheOperatorsFieldsBecomeKeys(t *testing.T) {
	source := one(t, parse(t, `kind: ArgoCD
spec:
  resourceCustomizations: blob
  resourceHealthChecks: [{group: "*", kind: "*", check: wild}]
  resourceActions: [{group: apps, kind: Deployment, action: act}]
  resourceIgnoreDifferences:
    all: {jsonPointers: [/a]}
    resourceIdentifiers: [{group: batch, kind: Job, customization: {jsonPointers: [/b]}}]
`))
	assert.Equal(t, map[string]string{
		"resource.customizations.health.*_*":                  "wild",
		"resource.customizations.actions.apps_Deployment":     "act",
		"resource.customizations.ignoreDifferences.all":       `{"jsonPointers":["/a"]}`,
		"resource.customizations.ignoreDifferences.batch_Job": `{"jsonPointers":["/b"]}`,
	}, source.Data())
	assert.Equal(t, "blob", source.DeadBlob.Text())
}

func TestOneSaysWhyItHasNone(t *testing.T) {
	const application = "kind: Application\nspec:\n  source:\n    chart: argo-cd\n    helm:\n"
	for text, want := range map[string]string{
		"kind: Pod":                                "f.yaml:1: no argocd-cm here; use a file with a ConfigMap named argocd-cm, argo-helm",
		configMap + "---\n" + configMap:            "f.yaml:5:1: a second argocd-cm, after the one on line 1; keep each",
		application + "      valueFiles: [v.yaml]": "f.yaml:6:7: the values are in other files",
		application + "      values: 'a: ['":       "f.yaml:6: invalid YAML",
		"patches:\n- patch: 'argocd-cm: ['":        "f.yaml:2: invalid YAML",
	} {
		_, err := argocdcm.One(parse(t, text))
		assert.ErrorContains(t, err, want)
	}
}
