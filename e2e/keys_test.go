package e2e

import (
	"slices"
	"testing"

	argolua "github.com/argoproj/argo-cd/v3/util/lua"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
)

const (
	blob   = "resource.customizations"
	prefix = blob + "."
)

var oddConfigs = []map[string]string{
	{},
	{prefix + "health.example.com_Queue": "a", prefix + "useOpenLibs.example.com_Queue": "T"},
	{prefix + "health.Service": "a", prefix + "health._Pod": "b", prefix + "health.core_Node": "c", prefix + "health.batch.Job": "d"},
	{prefix + "health.all": "a", prefix + "health.batch_job": "b"},
	{prefix + "health": "a", "resource.customization.health.Service": "b", "resource.customizationsX.health.Pod": "c"},
	{prefix + "health.example.com_Queue": "", blob: "example.com/*: {health.lua: a}"},
	{prefix + "health.example.com_Queue": "split", blob: "example.com/Queue: {health.lua: blob, health.lua.useOpenLibs: true}"},
	{prefix + "ignoreDifferences.batch_Job": "jqPathExpressions: [.a]", blob: "batch/Job:\n  ignoreDifferences: 'jsonPointers: [/a]'"},
	{prefix + "ignoreDifferences.all": "JSONPOINTERS: [/a]\nname: x\nmanagedFieldsManagers: [m]", prefix + "ignoreDifferences.Pod": "null"},
	{prefix + "ignoreResourceUpdates.Pod": "jsonPointers: [1, true]", prefix + "actions.Pod": "{", prefix + "knownTypeFields.Pod": "- {field: a, type: b}"},
	{blob: "'*': {health.lua: a}"},
	{blob: "'*.com/Q{ueue,uota}': {HEALTH.LUA: a}\n'[': {health.lua: b}\nbatch/*: {unknown: 1}"},
	{blob: "# only a comment"},
	{blob: "Pod: {health.lua: a}\nPod: {health.lua: b}\n---\nService: {health.lua: c}"},
	{"resource.compareoptions": "ignoreResourceStatusField: off"},

	{prefix + "heatlh.Pod": "a"},
	{prefix + "Health.Pod": "a"},
	{prefix + "health.": "a"},
	{prefix + "health.a_b_c": "a"},
	{prefix + "useOpenLibs.Pod": "true\n"},
	{prefix + "useOpenLibs.Pod": "yes"},
	{prefix + "ignoreDifferences.Pod": "- /a"},
	{prefix + "ignoreDifferences.Pod": "jsonPointers: /a"},
	{prefix + "ignoreDifferences.Pod": "map[jsonPointers:[/a]]"},
	{prefix + "ignoreResourceUpdates.Pod": "{"},
	{prefix + "knownTypeFields.Pod": "field: a"},
	{blob: "*/*: {health.lua: a}"},
	{blob: "- a"},
	{blob: "Pod:"},
	{blob: "Pod: text"},
	{blob: "Pod: {health.lua: 1}"},
	{blob: "Pod: {health.lua.useOpenLibs: 'true'}"},
	{blob: "Pod: {ignoreDifferences: {jsonPointers: [/a]}}"},
	{blob: "Pod: {ignoreDifferences: '- /a'}"},
	{blob: "Pod: {knownTypeFields: text}"},
	{"resource.compareoptions": "ignoreAggregatedRoles: maybe"},
}

func TestKeyParserAgrees(t *testing.T) {
	rejected := 0
	for _, data := range oddConfigs {
		theirs, err := argoLoad(t, data)
		ours, faults := argocd.Load(data)
		if assert.Equal(t, err != nil, len(faults) > 0, "%q: Argo CD says %v, and we say %v", data, err, faults); err != nil {
			rejected++
			continue
		}
		for gk, c := range ours {
			override := theirs[string(gk)]
			assert.Equal(t, override.HealthLua, c.Health, data)
			assert.Equal(t, override.UseOpenLibs, c.UseOpenLibs, data)
			assert.Equal(t, argocd.Ignore(override.IgnoreResourceUpdates), c.IgnoreResourceUpdates, data)
			pointers := slices.DeleteFunc(override.IgnoreDifferences.JSONPointers, func(p string) bool { return p == "/status" })
			assert.ElementsMatch(t, pointers, c.IgnoreDifferences.JSONPointers, data)
			assert.Equal(t, override.IgnoreDifferences.JQPathExpressions, c.IgnoreDifferences.JQPathExpressions, data)
		}
		for _, kind := range [][2]string{{"v1", "Pod"}, {"v1", "Service"}, {"v1", "Node"}, {"batch/v1", "Job"}, {"example.com/v1", "Queue"}} {
			obj := map[string]any{"apiVersion": kind[0], "kind": kind[1]}
			want, _, err := argolua.VM{ResourceOverrides: theirs}.GetHealthScript(&unstructured.Unstructured{Object: obj})
			require.NoError(t, err)
			got := ""
			for _, match := range ours.Lookup(health.GroupKindOf(obj)) {
				got += ours[match].Health
			}
			assert.Equal(t, want, got, "%s under %q", kind, data)
		}
	}
	t.Logf("%d configs, %d rejected", len(oddConfigs), rejected)
}
