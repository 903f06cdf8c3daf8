package eval_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/eval"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
	"github.com/hookhealth/hookhealth/lua"
)

const config = `kind: ConfigMap
metadata: {name: argocd-cm}
data:
  resource.customizations.health.Queue: |
    local status = obj.status
    return {status = status.phase, message = "as the object says"}
  resource.customizations.health.Silent: return {}
  resource.customizations.health.Loud: return {status = string.upper("a")}
  resource.customizations: |
    "*.com/*": {health.lua: 'return {status = "Healthy"}'}
    "a.com/*": {health.lua: 'return {status = "Healthy"}'}
`

const key = "resource.customizations.health."

func evaluator(t *testing.T) eval.Evaluator {
	t.Helper()
	return withConfig(t, argocd.Version{}, config)
}

func withConfig(t *testing.T, version argocd.Version, config string) eval.Evaluator {
	t.Helper()
	file, err := yamlfile.Parse("cm.yaml", []byte(config))
	require.NoError(t, err)
	e, err := eval.New(lua.Options{Version: version}, nil, []*yamlfile.File{file}, nil)
	require.NoError(t, err)
	return e
}

func evaluate(t *testing.T, text string) eval.Evaluation {
	t.Helper()
	return evaluator(t).Object(object(t, text))
}

func TestEvaluations(t *testing.T) {
	for object, want := range map[string]eval.Evaluation{
		"{apiVersion: v1, kind: Queue, metadata: {namespace: shop, name: a}, status: {phase: Degraded}}": {
			Kind: "Queue", Namespace: "shop", Name: "a", Source: key + "Queue",
			Result:  health.Result{Status: health.Degraded, Message: "as the object says"},
			Effects: argocd.Effects{SyncHook: argocd.Fails, SyncWave: argocd.Fails, DeleteHook: argocd.Retried},
		},
		"{apiVersion: v1, kind: Queue, metadata: {deletionTimestamp: now}, status: {phase: Degraded}}": {
			Kind: "Queue", Source: eval.Terminating, Result: argocd.PendingDeletion(),
			Effects: argocd.Effects{SyncHook: argocd.Waits, SyncWave: argocd.Waits, DeleteHook: argocd.Waits},
			Note:    "the script ran, and its status would count only with a deletionMessage",
		},
		"{apiVersion: v1, kind: Silent}": {
			Kind: "Silent", Source: key + "Silent", DependsOnVersion: true,
			Effects: argocd.Effects{SyncHook: argocd.Succeeds, SyncWave: argocd.Waits, DeleteHook: argocd.Done},
			Note:    "the script gave no status, or a status or message that is not a string",
		},
		"{apiVersion: a.com/v1, kind: Any}": {
			Kind: "Any", Source: "resource.customizations[*.com/*]", Result: health.Result{Status: health.Healthy},
			Effects: argocd.Effects{SyncHook: argocd.Succeeds, SyncWave: argocd.Succeeds, DeleteHook: argocd.Done},
			Note:    "*.com/*, a.com/* all match, and Argo CD picks among them at random",
		},
		"{apiVersion: v1, kind: Secret, metadata: {generateName: web-}}": {
			Kind: "Secret", Name: "web-",
			Effects: argocd.Effects{SyncHook: argocd.Succeeds, SyncWave: argocd.Succeeds, DeleteHook: argocd.Done},
			Note:    "no script applies to Secret, and Argo CD 3.6 has no check for it",
		},
	} {
		assert.Equal(t, want, evaluate(t, object), object)
	}
}

func TestAFailureIsPlacedInTheUsersFile(t *testing.T) {
	got := evaluate(t, "{apiVersion: v1, kind: Queue}")
	assert.Equal(t, health.Unknown, got.Status)
	assert.Equal(t, "cm.yaml:6:5: attempt to index a non-table object(nil) with key 'phase'", got.Error)
	assert.Equal(t, argocd.Effects{SyncHook: argocd.Fails, SyncWave: argocd.Waits, DeleteHook: argocd.Waits}, got.Effects)
	assert.Empty(t, got.Note)
}

func TestAClosedLibraryIsPointedOut(t *testing.T) {
	got := evaluate(t, "{apiVersion: v1, kind: Loud}")
	assert.Equal(t, "the script uses a library that is closed; set useOpenLibs for it", got.Note)
}
