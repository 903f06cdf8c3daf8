package eval_test

import (
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/eval"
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
	scripts, err := argocdcm.ParseScripts("cm.yaml", []byte(config), lua.Options{})
	require.NoError(t, err)
	return eval.Evaluator{Scripts: scripts}
}

func evaluate(t *testing.T, object string) eval.Evaluation {
	t.Helper()
	outcomes := slices.Collect(evaluator(t).Files([]string{"-"}, strings.NewReader(object)))
	require.Len(t, outcomes, 1)
	require.NoError(t, outcomes[0].Err)
	require.Len(t, outcomes[0].Results, 1)
	return outcomes[0].Results[0]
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

func TestFilesKeepsOrderAndGoesOnPastFaults(t *testing.T) {
	t.Chdir(t.TempDir())
	const file = "{apiVersion: v1, kind: A}\n---\n[{apiVersion: v1, kind: B}, not an object]\n"
	require.NoError(t, os.WriteFile("a.yaml", []byte(file), 0o644))

	var kinds []string
	var errs []error
	stdin := strings.NewReader("{apiVersion: v1, kind: C}")
	for outcome := range evaluator(t).Files([]string{"a.yaml", "absent.yaml", "-"}, stdin) {
		for _, v := range outcome.Results {
			kinds = append(kinds, v.Kind)
		}
		errs = append(errs, outcome.Err)
	}
	assert.Equal(t, []string{"A", "B", "C"}, kinds)
	require.Len(t, errs, 4)
	require.NoError(t, errs[0])
	require.ErrorContains(t, errs[1], "a.yaml:3:1: not a Kubernetes object")
	require.ErrorIs(t, errs[2], fs.ErrNotExist)
	require.NoError(t, errs[3])
}

func TestAnEmptyInputYieldsNothing(t *testing.T) {
	assert.Empty(t, slices.Collect(evaluator(t).Files([]string{"-"}, strings.NewReader(""))))
}
