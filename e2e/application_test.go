package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/e2e/internal/cluster"
)

// inGit is an app's own manifest, for a parent or for itself to apply.
func inGit(app *cluster.App, wave int, syncPolicy string) string {
	return fmt.Sprintf(`apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: %s, namespace: argocd, annotations: {argocd.argoproj.io/sync-wave: "%d"}}
spec:
  project: default
  source: {repoURL: "file://%s", path: ., targetRevision: main}
  destination: {server: "https://kubernetes.default.svc", namespace: %s}
  %s`, app.Name, wave, app.Repo, app.Destination, syncPolicy)
}

// newChild returns an app that has its repository and does not exist, for a parent to create.
func newChild(t *testing.T, argo *cluster.ArgoCD, manifests ...string) *cluster.App {
	child := argo.NewApp(t, "", manifests...)
	child.Delete()
	cluster.Await(t, child.Gone, "the child to go")
	return child
}

// childApplications need the optional check for Applications.
var childApplications = map[string]scenario{
	"a wave waits for its child app": func(t *testing.T, argo *cluster.ArgoCD) {
		first := newChild(t, argo, configMap("1"), job{name: "migrate", command: "sleep", annotations: preSync}.String())
		second := newChild(t, argo, configMap("1"))
		const automated = "syncPolicy: {automated: {}}"
		parent := argo.NewApp(t, "", inGit(first, 0, automated), inGit(second, 1, automated))
		parent.StartSync()
		first.AwaitRunning("migrate")
		cluster.Await(t, func() bool {
			parent.Refresh()
			return second.Exists() || strings.Contains(fmt.Sprint(parent.Field("status", "operationState", "message")), "healthy state of")
		}, "the parent to look at its first child")
		require.True(t, second.Gone(), "the second wave waits")

		first.Finish("migrate", 0)
		require.Equal(t, "Succeeded", parent.AwaitPhase())
		cluster.Await(t, second.Synced, "the second wave")
	},

	"a child whose PostSync hook fails stops the next wave": func(t *testing.T, argo *cluster.ArgoCD) {
		verify := job{name: "verify", command: "sleep", annotations: "argocd.argoproj.io/hook: PostSync"}
		first := newChild(t, argo, configMap("1"), verify.String())
		second := newChild(t, argo, configMap("1"))
		// An automated sync is otherwise retried five times.
		const once = "syncPolicy: {automated: {}, retry: {limit: 0}}"
		parent := argo.NewApp(t, "", inGit(first, 0, once), inGit(second, 1, once))
		parent.StartSync()
		first.AwaitRunning("verify")
		cluster.Await(t, first.Synced, "the child to be Synced while its hook runs")

		first.Finish("verify", 1)
		require.Equal(t, "Failed", parent.AwaitPhase())
		require.Equal(t, "Healthy", first.Field("status", "health", "status"))
		require.True(t, second.Gone(), "the second wave must not start")
	},

	"an app that manages itself does not wait on itself": func(t *testing.T, argo *cluster.ArgoCD) {
		app := argo.NewApp(t, "")
		app.Commit(inGit(app, 0, ""), job{name: "verify", annotations: "argocd.argoproj.io/hook: PostSync"}.String())
		app.Sync()
		require.Equal(t, 1, app.Runs("verify"))
	},
}
