package e2e

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/e2e/internal/cluster"
	"github.com/hookhealth/hookhealth/internal/argocd"
)

// This file follows doctor's advice on a deletion or a prune that awaits confirmation.

// A follower runs one of the commands in a diagnosis.
type follower func(t *testing.T, argo *cluster.ArgoCD, advice string)

func commandIn(t *testing.T, advice, pattern string) []string {
	t.Helper()
	found := regexp.MustCompile(pattern).FindStringSubmatch(advice)
	require.NotNil(t, found, advice)
	return strings.Fields(found[1])
}

func annotate(t *testing.T, argo *cluster.ArgoCD, advice string) {
	argo.Kubectl(t, "", commandIn(t, advice, `run kubectl (annotate [^;\n]+)`)...)
}

func confirmDeletion(t *testing.T, argo *cluster.ArgoCD, advice string) {
	argo.CLI(t, commandIn(t, advice, `run argocd (app confirm-deletion [^,]+),`)...)
}

func withOptions(name, options string) string {
	return fmt.Sprintf("apiVersion: v1\nkind: ConfigMap\nmetadata: {name: %s, annotations: {argocd.argoproj.io/sync-options: %q}}", name, options)
}

func deletionIsConfirmed(onObject, onApp string, follow follower) scenario {
	return func(t *testing.T, argo *cluster.ArgoCD) {
		if !argo.Version.Has(argocd.Confirmations) || onObject != "Delete=confirm" && !argo.Version.Has(argocd.DefaultProtections) {
			t.Skip("this Argo CD does not wait")
		}
		app := argo.NewApp(t, cascades+"\nspec: {syncPolicy: {syncOptions: ["+onApp+"]}}",
			withOptions("data", onObject), withOptions("spared", "Prune=confirm,Delete=false"))
		app.Sync()
		cluster.Await(t, func() bool { app.Refresh(); return app.Synced() }, "Argo CD to see the objects")
		app.Patch(`metadata: {annotations: {argocd.argoproj.io/deletion-approved: "2020-01-01T00:00:00Z"}}`)
		app.Delete()
		d := awaitDiagnosis(t, argo, app,
			`waits for someone to confirm that it may delete ConfigMap/\S+/data, as .* too early to count\) \[stuck-deleting\]`)
		app.Refresh()
		data := argo.Object(t, "v1", "ConfigMap", app.Destination, "data")
		require.True(t, data.Exists() && !isTerminating(data) && app.Exists(), "the deletion waits")

		follow(t, argo, d.text)
		cluster.Await(t, app.Gone, "the deletion to end")
		assert.True(t, data.Gone())
		assert.True(t, argo.Object(t, "v1", "ConfigMap", app.Destination, "spared").Exists())
	}
}

// pruneIsConfirmed also deletes the Application, which then waits for that sync.
func pruneIsConfirmed(t *testing.T, argo *cluster.ArgoCD) {
	if !argo.Version.Has(argocd.Confirmations) {
		t.Skip("this Argo CD does not wait")
	}
	app := argo.NewApp(t, cascades, configMap("1"), withOptions("old", "Prune=confirm"))
	app.Sync()
	cluster.Await(t, func() bool { app.Refresh(); return app.Synced() }, "Argo CD to see the objects")
	app.Commit(configMap("1"))
	app.StartSync()
	d := awaitDiagnosis(t, argo, app, `waits for someone to confirm that it may prune \S*ConfigMap/old \[sync-waiting\]`)
	app.Delete()
	awaitDiagnosis(t, argo, app, `waits for its sync to end.*\[stuck-deleting\]`)
	old := argo.Object(t, "v1", "ConfigMap", app.Destination, "old")
	require.True(t, old.Exists() && app.Phase() == "", "the sync waits")

	annotate(t, argo, d.text)
	cluster.Await(t, old.Gone, "the prune")
	cluster.Await(t, app.Gone, "the deletion to end")
}
