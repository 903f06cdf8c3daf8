package argocd_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
)

// The e2e module compares Load and Lookup with Argo CD's own code.

func version(t *testing.T, text string) argocd.Version {
	t.Helper()
	v, err := argocd.ParseVersion(text)
	require.NoError(t, err)
	return v
}

func TestParseVersion(t *testing.T) {
	for text, want := range map[string]string{"2.8": "2.8", "v2.14.3": "2.14", "3.0.0-rc1": "3.0", "3.9": "3.9"} {
		assert.Equal(t, want, version(t, text).String())
	}
	for _, text := range []string{"", "3", "2.7", "2.15", "1.9", "4.0", "latest"} {
		_, err := argocd.ParseVersion(text)
		assert.ErrorContains(t, err, "use 2.8 to 2.14, or 3.0 to 3.6", text)
	}
}

func TestBehaviorsHaveBothEnds(t *testing.T) {
	for text, want := range map[string]bool{"2.9": false, "2.10": true, "2.11": true, "2.12": false, "3.0": false} {
		assert.Equal(t, want, version(t, text).Has(argocd.NilHealthPanic), text)
	}
	assert.True(t, argocd.Version{}.Has(argocd.PreDeleteHooks))
	assert.False(t, argocd.Version{}.Has(argocd.MissingResources))
}

func TestLoadReportsEveryFaultAndKeepsTheRest(t *testing.T) {
	loaded, faults := argocd.Load(map[string]string{
		"resource.customizations":                 "Pod:\n'*.com/*': {health.lua: a}\nb.com/*: {health.lua: b}",
		"resource.customizations.heatlh.Pod":      "",
		"resource.customizations.health.b.com_Db": "c",
	})
	require.Len(t, faults, 2)
	assert.Equal(t, health.GroupKind("Pod"), faults[0].GroupKind)
	assert.Contains(t, faults[1].Fix, "did you mean health?")
	assert.Equal(t, []health.GroupKind{"b.com/Db"}, loaded.Lookup("b.com/Db"))
	assert.Equal(t, []health.GroupKind{"*.com/*", "b.com/*"}, loaded.Lookup("b.com/Queue"))
	assert.Empty(t, loaded.Lookup("Pod"))
}

func TestOnlyTheHookFinalizerGetsATerminatingObjectChecked(t *testing.T) {
	terminating := func(finalizer string) map[string]any {
		return map[string]any{"metadata": map[string]any{"deletionTimestamp": "2026-01-01T00:00:00Z", "finalizers": []any{finalizer}}}
	}
	assert.False(t, version(t, "3.0").SkipsHealthCheck(terminating(argocd.HookFinalizer)))
	assert.True(t, version(t, "2.14").SkipsHealthCheck(terminating(argocd.HookFinalizer)))
	assert.True(t, version(t, "3.0").SkipsHealthCheck(terminating("example.com/other")))
	assert.False(t, version(t, "3.0").SkipsHealthCheck(map[string]any{}))
	assert.False(t, version(t, "2.14.3").SkipsHealthCheck(terminating(argocd.HookFinalizer)))
	assert.False(t, version(t, "3.6").SkipsHealthCheck(terminating("example.com/other")))
}

func TestADegradedDeleteHookDependsOnTheVersion(t *testing.T) {
	for text, want := range map[string]argocd.Effect{"2.9": argocd.Unsupported, "3.2": argocd.Done, "3.3": argocd.Retried} {
		assert.Equal(t, want, version(t, text).Effects(health.Degraded, false).DeleteHook, text)
	}
}

func TestWhichCheckAnswers(t *testing.T) {
	config := argocd.Customizations{"batch/*": {Health: "a"}, "apps/Deployment": {Health: "b"}}
	stock, own, bundled := argocd.Instance{}, argocd.Instance{Config: config}, argocd.Instance{Config: config, HasBundle: true}
	assert.Equal(t, argocd.Go, stock.Check("batch/Job").Builtin.Language)
	assert.Equal(t, argocd.Lua, own.Check("cert-manager.io/Certificate").Builtin.Language)
	assert.Equal(t, argocd.Check{Scripts: []health.GroupKind{"batch/*"}}, own.Check("batch/Job"))
	assert.Equal(t, argocd.Check{IsBundled: true}, bundled.Check("batch/Job"))
	assert.Equal(t, argocd.Check{Scripts: []health.GroupKind{"apps/Deployment"}}, bundled.Check("apps/Deployment"))
	assert.False(t, bundled.Check("Secret").Exists())
}

func TestSourcesOutrankSource(t *testing.T) {
	source := func(path string) map[string]any { return map[string]any{"path": path} }
	for want, spec := range map[string]map[string]any{
		"one":  {"source": source("one")},
		"many": {"source": source("one"), "sources": []any{source("many")}},
	} {
		app, err := argocd.ReadApplication(map[string]any{"spec": spec})
		require.NoError(t, err)
		assert.Equal(t, []argocd.Source{{Path: want}}, app.Sources())
	}
}
