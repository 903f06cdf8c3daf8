package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/hookhealth/hookhealth/e2e/internal/cluster"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint"
	"github.com/hookhealth/hookhealth/internal/lint/linttest"
)

// hookThatNeeds returns an ordinary object named app, and a Helm hook whose Pod has the given fields.
func hookThatNeeds(kind, podFields, mounts string) string {
	return fmt.Sprintf(`apiVersion: v1
kind: %s
metadata: {name: app}
---
apiVersion: batch/v1
kind: Job
metadata: {name: check, annotations: {helm.sh/hook: pre-upgrade}}
spec: {template: {spec: {%s, restartPolicy: Never,
  containers: [{name: main, image: "task:1", command: ["true"], volumeMounts: [%s]}]}}}`, kind, podFields, mounts)
}

// deadlocks need [cluster.RequireServiceAccounts].
func deadlocks() map[string]scenario {
	set := map[string]scenario{}
	const mount = "{name: files, mountPath: /files}"
	for _, example := range []struct {
		kind, podFields, mounts string
		isStuck                 func(*testing.T, *cluster.ArgoCD, *cluster.App) bool
	}{
		{"ServiceAccount", "serviceAccountName: app", "", podIsRefused},
		{"Secret", "volumes: [{name: files, secret: {secretName: app}}]", mount, podCannotMount},
		{"ConfigMap", "volumes: [{name: files, configMap: {name: app}}]", mount, podCannotMount},
	} {
		set["a hook needs a later "+example.kind] = func(t *testing.T, argo *cluster.ArgoCD) {
			manifests := hookThatNeeds(example.kind, example.podFields, example.mounts)
			findings := lintFor(t, argo, manifests)
			require.Len(t, findings, 1)
			require.Equal(t, "late-dependency", findings[0].Rule)
			require.Equal(t, finding.Error, findings[0].Severity)

			// The circle is closed: Argo CD waits for the hook, the hook for the object, and the object for Argo CD.
			stuck := argo.NewApp(t, "", manifests)
			stuck.StartSync()
			cluster.Await(t, func() bool { return example.isStuck(t, argo, stuck) }, "the hook to miss its %s", example.kind)
			cluster.Await(t, func() bool {
				stuck.Nudge()
				return stuck.Field("status", "operationState", "message") == "waiting for completion of hook batch/Job/check"
			}, "Argo CD to wait for the hook")
			assert.Empty(t, stuck.Phase())
			assert.True(t, argo.Object(t, "v1", example.kind, stuck.Destination, "app").Gone())

			// The advice is tried on a first sync too, so that nothing left from this one can help it.
			advised := linttest.Annotate(t, manifests, findings)
			require.Empty(t, lintFor(t, argo, advised))
			cured := argo.NewApp(t, "", advised)
			cured.Sync()
			assert.Equal(t, 1, cured.Runs("check"))

			// That object was all that the stuck sync lacked. This is not tried with the account,
			// since the Job controller may by now have backed off for a long time.
			if example.mounts != "" {
				argo.Create(t, stuck.Destination, fmt.Sprintf("{apiVersion: v1, kind: %s, metadata: {name: app}}", example.kind))
				cluster.Await(t, finished(stuck.Job("check")), "the hook to finish")
			}
		}
	}
	return set
}

func lintFor(t *testing.T, argo *cluster.ArgoCD, manifests string) []finding.Finding {
	return linttest.Findings(t, lint.Options{Version: argo.Version}, "all.yaml", manifests)
}

func podIsRefused(t *testing.T, argo *cluster.ArgoCD, app *cluster.App) bool {
	events, err := argo.Clientset.CoreV1().Events(app.Destination).List(t.Context(), metav1.ListOptions{})
	require.NoError(t, err)
	return slices.ContainsFunc(events.Items, func(event corev1.Event) bool {
		return event.Reason == "FailedCreate" && strings.Contains(event.Message, `serviceaccount "app" not found`)
	})
}

func podCannotMount(t *testing.T, argo *cluster.ArgoCD, app *cluster.App) bool {
	return slices.ContainsFunc(argo.Kubelet.Pods(t, app.Destination, "check"), func(pod corev1.Pod) bool {
		return pod.Status.Phase == corev1.PodPending && strings.Contains(pod.Status.Message, `"app" not found`)
	})
}
