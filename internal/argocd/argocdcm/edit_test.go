package argocdcm_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
)

const operator = "kind: ArgoCD\nspec:\n"

func TestSetScriptWritesInTheFilesOwnForm(t *testing.T) {
	const jobKey = "resource.customizations.health.batch_Job"
	for name, tt := range map[string]struct {
		gk            health.GroupKind
		before, after string
	}{
		"a new key": {"batch/Job", configMap + "  url: x\n", configMap + "  url: x\n  " + jobKey + ": new\n"},
		"an old key": {
			"batch/Job", configMap + "  " + jobKey + ": old # why\n", configMap + "  " + jobKey + ": new # why\n",
		},
		"a glob": {
			"a.io/*", configMap, configMap + "  resource.customizations: |\n    a.io/*:\n      health.lua: new\n",
		},
		"values":       {"batch/Job", "repoServer: {}\n", "repoServer: {}\nconfigs:\n  cm:\n    " + jobKey + ": new\n"},
		"older values": {"batch/Job", "server:\n  config:\n    url: x\n", "server:\n  config:\n    url: x\n    " + jobKey + ": new\n"},
		"a new check of the operator's": {
			"batch/Job", operator, operator + "  resourceHealthChecks:\n    - group: batch\n      kind: Job\n      check: new\n",
		},
		"an old check of the operator's": {
			"Pod",
			operator + "  resourceHealthChecks:\n  - kind: Pod\n    check: old\n",
			operator + "  resourceHealthChecks:\n  - kind: Pod\n    check: new\n",
		},
	} {
		t.Run(name, func(t *testing.T) {
			file := parse(t, tt.before)
			edit := one(t, file).Edit()
			edit.SetScript(tt.gk, "new")
			require.NoError(t, edit.Apply())
			assert.Equal(t, tt.after, file.Text())
		})
	}
}

func addPointers(source *argocdcm.Source, gk health.GroupKind, pointers ...string) error {
	list, err := source.IgnoreList(gk)
	if err != nil {
		return err
	}
	edit := source.Edit()
	edit.AddIgnored(list, argocdcm.IgnoredIn(argocd.Ignore{JSONPointers: pointers}))
	return edit.Apply()
}

func TestAddIgnoredWritesInTheFilesOwnForm(t *testing.T) {
	const (
		key   = "  resource.customizations.ignoreDifferences.Pod: |\n"
		typed = "  resourceIgnoreDifferences:\n    resourceIdentifiers:\n      - kind: Pod\n        customization:\n"
	)
	pointers := func(indent int, items ...string) string {
		margin := strings.Repeat(" ", indent)
		return margin + "jsonPointers:\n" + margin + "  - " + strings.Join(items, "\n"+margin+"  - ") + "\n"
	}
	for name, tt := range map[string]struct {
		gk            health.GroupKind
		before, after string
	}{
		"a new key":  {"Pod", configMap, configMap + key + pointers(4, "/a", "/b")},
		"an old key": {"Pod", configMap + key + pointers(4, "/z"), configMap + key + pointers(4, "/z", "/a", "/b")},
		"a glob": {
			"a.io/*", configMap,
			configMap + "  resource.customizations: |\n    a.io/*:\n      ignoreDifferences: |\n" + pointers(8, "/a", "/b"),
		},
		"the operator's first list": {"Pod", operator, operator + "  extraConfig:\n  " + key + pointers(6, "/a", "/b")},
		"a new item of the operator's": {
			"Secret", operator + typed + pointers(10, "/z"),
			operator + typed + pointers(10, "/z") + "      - kind: Secret\n        customization:\n" + pointers(10, "/a", "/b"),
		},
		"an old item of the operator's": {
			"Pod", operator + typed + pointers(10, "/z"), operator + typed + pointers(10, "/z", "/a", "/b"),
		},
	} {
		t.Run(name, func(t *testing.T) {
			file := parse(t, tt.before)
			require.NoError(t, addPointers(one(t, file), tt.gk, "/a", "/b"))
			assert.Equal(t, tt.after, file.Text())
		})
	}
}

func TestAddIgnoredLeavesABrokenListAlone(t *testing.T) {
	for value, want := range map[string]string{"'a: ['": "invalid YAML", "'jsonPointers: text'": "cannot write here"} {
		text := configMap + "  resource.customizations.ignoreDifferences.Pod: " + value
		file := parse(t, text)
		require.ErrorContains(t, addPointers(one(t, file), "Pod", "/a"), want)
		assert.Equal(t, text, file.Text())
	}
}
