package e2e

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/e2e/internal/cluster"
	"github.com/hookhealth/hookhealth/internal/argocd"
)

// A team is a label on a namespace, by which a test can give it a controller of its own.
const (
	stock  = "stock"
	safe   = "safe"
	always = "always"
)

// withEachApply adds a scenario for each way of applying, which it gets as a list of sync options.
func withEachApply(set map[string]scenario, name string, test func(t *testing.T, argo *cluster.ArgoCD, options string)) {
	set[name+", client-side"] = func(t *testing.T, argo *cluster.ArgoCD) { test(t, argo, "[]") }
	set[name+", server-side"] = func(t *testing.T, argo *cluster.ArgoCD) {
		needServerSideApply(t, argo)
		test(t, argo, "[ServerSideApply=true]")
	}
}

func keptJobs() map[string]scenario {
	set := map[string]scenario{
		"a Job that asks is kept":       jobAsksToBeKept,
		"a failing webhook is no cause": failingWebhookIsNoCause,
		"a namesake is no cause":        namesakeIsNoCause,
		"an unlisted Job goes":          unlistedJobGoes,
		"a Job outlasts its wave":       jobOutlastsItsWave,
	}
	withEachApply(set, "self-healing", selfHealingAppIsKept)
	return set
}

func habitsOf(team string) map[string]scenario {
	set := map[string]scenario{}
	for name, h := range habits {
		withEachApply(set, name, func(t *testing.T, argo *cluster.ArgoCD, options string) { h.try(t, argo, team, options) })
	}
	return set
}

// A habit is something that users do every day, once a Job's TTL has passed.
type habit struct {
	// prepare changes what it must, and returns the sync that the user then asks for.
	prepare func(t *testing.T, argo *cluster.ArgoCD, app *cluster.App, firstCommit string) cluster.Sync
	// unforeseen is set if nothing can tell the controller of the change in time.
	unforeseen bool
}

func seedOf(image string) string { return job{name: "seed", ttl: "1", image: image}.String() }

var habits = map[string]habit{
	"roll back": {
		unforeseen: true,
		prepare: func(_ *testing.T, _ *cluster.ArgoCD, _ *cluster.App, firstCommit string) cluster.Sync {
			return cluster.Sync{Revision: firstCommit}
		},
	},
	"push and sync at once": {
		unforeseen: true,
		prepare: func(_ *testing.T, _ *cluster.ArgoCD, app *cluster.App, _ string) cluster.Sync {
			app.Push(seedOf("task:3"))
			return cluster.Sync{}
		},
	},
	"install a sidecar injector": {
		prepare: func(t *testing.T, argo *cluster.ArgoCD, app *cluster.App, _ string) cluster.Sync {
			installInjector(t, argo.Cluster, app.Destination, injectSidecar)
			return cluster.Sync{}
		},
	},
	"ignore a template field": {
		prepare: func(_ *testing.T, _ *cluster.ArgoCD, app *cluster.App, _ string) cluster.Sync {
			app.Patch("spec: {ignoreDifferences: [{group: batch, kind: Job, jsonPointers: [/spec/template/spec/containers/0/image]}]}")
			app.Commit(seedOf("task:3"))
			return cluster.Sync{}
		},
	},
	"replace once": {
		prepare: func(*testing.T, *cluster.ArgoCD, *cluster.App, string) cluster.Sync {
			return cluster.Sync{Options: []string{"Replace=true"}}
		},
	},
}

// try requires that the sync succeeds at once, or under --keep-jobs always the second time.
func (h habit) try(t *testing.T, argo *cluster.ArgoCD, team, options string) {
	app := argo.NewAppOf(t, team, "spec: {syncPolicy: {syncOptions: "+options+"}}", seedOf("task:1"))
	firstCommit := app.Head()
	app.Commit(seedOf("task:2"))
	app.Sync()
	if team != always {
		awaitMissing(t, app, "seed")
		require.NoError(t, app.Try(h.prepare(t, argo, app, firstCommit)))
		return
	}

	awaitKept(t, app, "seed")
	sync := h.prepare(t, argo, app, firstCommit)
	err := app.Try(sync)
	if h.unforeseen {
		require.ErrorContains(t, err, "field is immutable")
	}
	if err != nil {
		awaitMissing(t, app, "seed")
		require.NoError(t, app.Try(sync))
	}
}

func imageOf(app *cluster.App, name string) string {
	containers, _ := app.Job(name).Field("spec", "template", "spec", "containers").([]any)
	if len(containers) == 0 {
		return ""
	}
	return containers[0].(map[string]any)["image"].(string)
}

// syncsNeedNoController leaves a kept Job and a spent hook behind, and then changes each.
func syncsNeedNoController(t *testing.T, argo *cluster.ArgoCD, controller *cluster.Process) {
	spentHooks := map[string]*cluster.App{}
	for _, annotations := range []string{preSync + ", argocd.argoproj.io/hook-delete-policy: HookFailed", ""} {
		app := argo.NewApp(t, "", configMap("1"), job{name: "migrate", annotations: preSync}.String())
		app.Sync()
		cluster.Await(t, isSpent(app.Job("migrate")), "the mark")
		spentHooks[annotations] = app
	}
	rollBack := keepForcedJob(t, argo)
	controller.Kill()

	rollBack()
	for annotations, app := range spentHooks {
		// The PostSync hook has the sync wait for an ordinary Job too.
		app.Commit(configMap("2"), job{name: "migrate", annotations: annotations}.String(),
			job{name: "check", annotations: "argocd.argoproj.io/hook: PostSync"}.String())
		app.Sync()
		require.Condition(t, isSpent(app.Job("migrate")), "the sync has passed the mark")
	}
}

func keepForcedJob(t *testing.T, argo *cluster.ArgoCD) (rollBack func()) {
	forcedSeed := func(image string) string {
		return job{name: "seed", ttl: "1", image: image, annotations: forced}.String()
	}
	app := argo.NewApp(t, "", configMap("1"), forcedSeed("task:1"))
	firstCommit := app.Head()
	app.Commit(configMap("1"), forcedSeed("task:2"))
	app.Sync()
	if argo.Version.Has(argocd.ForceOption) {
		awaitKept(t, app, "seed")
		awaitEvent(t, argo, app, "its sync options let Argo CD replace it")
		app.Commit(configMap("2"), forcedSeed("task:2"))
		app.Sync()
		requireKeptAfterOneRun(t, argo, app, "seed")
	} else {
		awaitMissing(t, app, "seed")
		awaitEvent(t, argo, app, "does not know Force=true")
	}
	return func() {
		require.NoError(t, app.Try(cluster.Sync{Revision: firstCommit}))
		cluster.Await(t, func() bool { return app.Runs("seed") == 2 }, "the earlier Job to run")
	}
}

func selfHealingAppIsKept(t *testing.T, argo *cluster.ArgoCD, options string) {
	app := argo.NewApp(t, "spec: {syncPolicy: {automated: {selfHeal: true}, syncOptions: "+options+"}}", seedOf("task:1"))
	firstCommit := app.Head()
	awaitKept(t, app, "seed")
	awaitEvent(t, argo, app, "its Application self-heals")
	requireKeptAfterOneRun(t, argo, app, "seed")

	app.Commit(seedOf("task:2"))
	released := func() bool {
		return imageOf(app, "seed") == "task:2" && kept(app, "seed") && app.Synced() && app.Phase() == "Succeeded"
	}
	cluster.Await(t, released, "the release")
	assert.Equal(t, 2, app.Runs("seed"))

	// Where the CRD has automated.enabled, that is how the UI switches auto-sync off.
	app.Patch("spec: {syncPolicy: {automated: {enabled: false}}}")
	if app.Field("spec", "syncPolicy", "automated", "enabled") == nil {
		app.Patch("spec: {syncPolicy: {automated: null}}")
	}
	awaitMissing(t, app, "seed")
	awaitEvent(t, argo, app, "its Application does not self-heal")
	require.NoError(t, app.Try(cluster.Sync{Revision: firstCommit}))
}

func jobAsksToBeKept(t *testing.T, argo *cluster.ArgoCD) {
	app := argo.NewApp(t, "", seed.String())
	app.Sync()
	awaitKept(t, app, "seed")
	app.Job("seed").Patch("metadata: {annotations: {hookhealth.io/keep: null}}")
	cluster.Await(t, app.Job("seed").Gone, "the Job to go")
}

func failingWebhookIsNoCause(t *testing.T, argo *cluster.ArgoCD) {
	app := argo.NewApp(t, serverSideDiffs, seed.String())
	app.Sync()
	awaitKept(t, app, "seed")
	webhook := installInjector(t, argo.Cluster, app.Destination, func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusGatewayTimeout)
	})
	awaitLaterSecond(t, app.Job("seed"))
	app.Refresh()
	awaitController(t, argo.Cluster, argo.NewNamespace(t))
	require.Regexp(t, "ComparisonError", app.Field("status", "conditions"))
	require.Regexp(t, "Job/seed", app.Field("status", "conditions"))
	require.True(t, kept(app, "seed"))
	webhook.Delete()
}

func namesakeIsNoCause(t *testing.T, argo *cluster.ArgoCD) {
	other := argo.NewApp(t, "") // for its namespace
	namesake := job{name: "seed", ttl: "1", annotations: keep, metadata: "namespace: " + other.Destination}.String()
	app := argo.NewApp(t, serverSideDiffs, seed.String(), namesake)
	app.Sync()
	awaitKept(t, app, "seed")
	awaitKept(t, other, "seed")

	app.Commit(changedSeed.String(), namesake)
	awaitMissing(t, app, "seed")
	app.Sync()
	settle(t, argo, app)
	require.True(t, kept(other, "seed"))
	require.Equal(t, 1, other.Runs("seed"))
}

func unlistedJobGoes(t *testing.T, argo *cluster.ArgoCD) {
	app := argo.NewApp(t, "", seed.String())
	app.Sync()
	awaitKept(t, app, "seed")

	// Argo CD lists nothing from a namespace that the project does not permit.
	elsewhere := argo.NewNamespace(t)
	argo.Create(t, "argocd", fmt.Sprintf(`{apiVersion: argoproj.io/v1alpha1, kind: AppProject, metadata: {name: %[1]s},
  spec: {sourceRepos: ["*"], destinations: [{server: "*", namespace: %[1]s}]}}`, elsewhere))
	app.Patch(fmt.Sprintf("spec: {project: %[1]s, destination: {namespace: %[1]s}}", elsewhere))
	cluster.Await(t, func() bool {
		app.Refresh()
		return app.Job("seed").Gone()
	}, "the Job to go")
	awaitEvent(t, argo, app, "its Application no longer lists it")
}

// On stock, a Job with a TTL of 0 can go before the sync has seen it succeed.
func jobOutlastsItsWave(t *testing.T, argo *cluster.ArgoCD) {
	early := job{name: "seed", command: "sleep", ttl: "0", annotations: "argocd.argoproj.io/sync-wave: '-1'"}
	app := argo.NewApp(t, "", configMap("1"), early.String())
	app.StartSync()
	app.Finish("seed", 0)
	require.Equal(t, "Succeeded", app.AwaitPhase())
	awaitMissing(t, app, "seed")
}
