package e2e

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/hookhealth/hookhealth/argocd"
	"github.com/hookhealth/hookhealth/e2e/internal/cluster"
)

// A failure is provoked in the same way with and without hookhealth.
type failure struct {
	name string
	// inStock says which versions have it. Nil means all.
	inStock func(argocd.Version) bool
	// alone is set if it stops or slows Argo CD for every Application.
	alone bool
	// happens provokes it, and waits for its sign or for the right ending.
	happens func(*testing.T, *cluster.ArgoCD) bool
}

var failures = []failure{
	{"F1 a PostDelete account panics", has(argocd.NilHealthPanic), true, postDeleteAccountPanics},
	{"F2 a sync hook vanishes", func(v argocd.Version) bool { return !v.Has(argocd.HookFinalizers) }, true, syncHookVanishes},
	{"F2 a delete hook runs again", nil, true, deleteHookRunsAgain},
	{"F3 a Job runs again and again", nil, false, jobRunsAgain},
	{"F4 the last hook passes this sync", nil, true, staleHookPasses},
	{"F5 a Succeeded Workflow turns Error", nil, false, workflowTurnsError},
	{"F6 a resumed Job passes at once", has(argocd.ResumedJobsPass), false, resumedJobPasses},
	{"F7 the hook finalizer is left", has(argocd.HookFinalizers), false, finalizerIsLeft},
	{"F8 a failing delete hook passes", has(argocd.DeleteHookDoubles), true, failingDeleteHookPasses},
}

func has(b argocd.Behavior) func(argocd.Version) bool {
	return func(v argocd.Version) bool { return v.Has(b) }
}

func TestStockArgoCD(t *testing.T) {
	c := cluster.Start(t)
	c.InstallArgoCDObjects(t)
	c.InstallWorkflowCRD(t)
	argo := c.StartArgoCD(t)
	provoke(t, argo, func(f failure) bool { return f.inStock == nil || f.inStock(argo.Version) })
}

func TestWithHookhealth(t *testing.T) {
	c := cluster.Start(t)
	c.InstallArgoCDObjects(t)
	c.InstallWorkflowCRD(t)
	installBundle(t, c)
	argo := c.StartArgoCD(t)
	install(t, c, "--stale-guard", "--protect-workflows", "--grace=2s", "--argocd-version="+argo.Version.Full())
	awaitAdmission(t, c, true)

	provoke(t, argo, func(failure) bool { return false })
	for name, test := range neverWorse() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, argo)
		})
	}
}

func provoke(t *testing.T, argo *cluster.ArgoCD, want func(failure) bool) {
	for _, f := range failures {
		t.Run(f.name, func(t *testing.T) {
			if !f.alone {
				t.Parallel()
			}
			require.Equal(t, want(f), f.happens(t, argo), "whether it happens on Argo CD %s", argo.Version)
		})
	}
}

// either waits for one of two endings, and reports whether it was the bad one.
func either(t *testing.T, bad, good func() bool) (wasBad bool) {
	t.Helper()
	cluster.Await(t, func() bool { wasBad = bad(); return wasBad || good() }, "either ending")
	return wasBad
}

// deleteApp syncs an Application that has a delete hook, and deletes it.
func deleteApp(t *testing.T, argo *cluster.ArgoCD, hook string) *cluster.App {
	app := appWithDeleteHook(t, argo, hook)
	app.Delete()
	return app
}

func appWithDeleteHook(t *testing.T, argo *cluster.ArgoCD, hook string) *cluster.App {
	app := argo.NewApp(t, cascades, configMap("1"), hook)
	app.Sync()
	cluster.Await(t, func() bool {
		return strings.Contains(strings.Join(app.Get().GetFinalizers(), " "), "-delete-finalizer")
	}, "Argo CD to notice the delete hook")
	return app
}

// awaitDeleteHook is deleteApp for a hook that Argo CD must be waiting for. Without
// admission, 3.4 and 3.5 can take one for done as it starts, so this tries again.
func awaitDeleteHook(t *testing.T, argo *cluster.ArgoCD, hook string) (app *cluster.App) {
	cluster.Await(t, func() bool {
		app = deleteApp(t, argo, hook)
		cluster.Within(cluster.Moment/2, app.Gone)
		return !strings.Contains(argo.Controller.Log(t), app.Destination+" "+cluster.Parse(t, hook).GetName()+"} already exists")
	}, "Argo CD to wait for a delete hook")
	return app
}

func postDeleteAccountPanics(t *testing.T, argo *cluster.ArgoCD) bool {
	app := deleteApp(t, argo, "apiVersion: v1\nkind: ServiceAccount\nmetadata: {name: cleanup, annotations: {"+postDelete+"}}")
	panicked := either(t, func() bool { return strings.Contains(argo.Controller.Log(t), "nil pointer dereference") }, app.Gone)
	if panicked {
		cluster.Stays(t, app.Exists, "the Application is stuck")
		app.Patch("metadata: {finalizers: null}")
	}
	return panicked
}

// finishUnseen ends a hook with a TTL of 0 while Argo CD is down, and reports whether
// the hook went before Argo CD came back.
func finishUnseen(t *testing.T, argo *cluster.ArgoCD, app *cluster.App, hook string) (vanished bool) {
	argo.WhileStopped(func() {
		app.Finish(hook, 0)
		cluster.Await(t, finished(app.Job(hook)), "the hook to end")
		vanished = cluster.Within(cluster.Moment, app.Job(hook).Gone)
	})
	// After a restart, 3.6 goes on with a sync or a deletion only once its Application
	// changes. The refresh shows that it is watching again.
	cluster.Await(t, func() bool {
		err := app.TryPatch("metadata: {annotations: {argocd.argoproj.io/refresh: normal}}")
		refreshed := app.Has(nil, "metadata", "annotations", "argocd.argoproj.io/refresh")
		return apierrors.IsNotFound(err) || cluster.Within(cluster.Moment, refreshed)
	}, "Argo CD to start again")
	app.Nudge()
	return vanished
}

func syncHookVanishes(t *testing.T, argo *cluster.ArgoCD) bool {
	app := argo.NewApp(t, "", configMap("1"), job{name: "migrate", command: "sleep", ttl: "0", annotations: preSync}.String())
	app.StartSync()
	app.AwaitRunning("migrate")
	cluster.Await(t, func() bool { return app.Field("status", "operationState", "syncResult", "resources") != nil }, "Argo CD to note the hook")
	vanished := finishUnseen(t, argo, app, "migrate")

	app.Refresh()
	if vanished && !cluster.Within(3*cluster.Moment, func() bool { return app.Phase() != "" }) {
		require.Contains(t, app.Field("status", "operationState", "message"), "waiting for completion of hook")
		return true
	}
	require.Equal(t, "Succeeded", app.AwaitPhase())
	require.Equal(t, 1, app.Runs("migrate"))
	cluster.Await(t, app.Job("migrate").Gone, "the TTL to be honoured")
	return false
}

func deleteHookRunsAgain(t *testing.T, argo *cluster.ArgoCD) bool {
	app := awaitDeleteHook(t, argo, job{name: "deregister", command: "sleep", ttl: "0", annotations: postDelete}.String())
	app.AwaitRunning("deregister")
	finishUnseen(t, argo, app, "deregister")

	if either(t, func() bool { return app.Runs("deregister") > 1 }, app.Gone) {
		app.Patch("metadata: {finalizers: null}")
		return true
	}
	cluster.Await(t, app.Job("deregister").Gone, "the TTL to be honoured")
	return false
}

func jobRunsAgain(t *testing.T, argo *cluster.ArgoCD) bool {
	app := argo.NewApp(t, selfHeals, configMap("1"), job{name: "seed", ttl: "1"}.String())
	if either(t, func() bool { return app.Runs("seed") > 2 }, func() bool { return kept(app, "seed") }) {
		return true
	}
	app.Commit(configMap("2"), job{name: "seed", ttl: "1"}.String())
	cluster.Await(t, app.Synced, "an unrelated sync")
	cluster.Stays(t, func() bool { return app.Runs("seed") == 1 && kept(app, "seed") && app.Synced() }, "the Job ran once")
	return false
}

// kept reports whether a Job's TTL has passed and only its Pods have gone.
func kept(app *cluster.App, name string) bool {
	j := app.Job(name)
	ttl, _ := j.Field("spec", "ttlSecondsAfterFinished").(int64)
	return ttl >= parked && j.Field("status", "succeeded") == int64(1) && app.Pods(name) == 0 && j.Field("metadata", "deletionTimestamp") == nil
}

func staleHookPasses(t *testing.T, argo *cluster.ArgoCD) bool {
	app := argo.NewApp(t, "", configMap("1"), job{name: "migrate", annotations: preSync}.String())
	app.Sync()
	cluster.Within(cluster.Moment, func() bool { return false }) // for the mark, if any, to reach Argo CD's cache

	release := argo.Proxy.Hold("jobs")
	defer release()
	app.Commit(configMap("2"), job{name: "migrate", command: "false", annotations: preSync}.String())
	app.StartSync()
	for range 4 {
		app.Refresh()
		cluster.Within(cluster.Moment/3, func() bool { return app.Phase() != "" })
	}
	release()

	phase := app.AwaitPhase()
	rolledOut := argo.Object(t, "v1", "ConfigMap", app.Destination, "settings").Field("data", "value") == "2"
	require.Equal(t, rolledOut, phase == "Succeeded")
	return rolledOut
}

func workflowTurnsError(t *testing.T, argo *cluster.ArgoCD) bool {
	const succeeded = "{apiVersion: argoproj.io/v1alpha1, kind: Workflow, metadata: {generateName: release-}, status: {phase: Succeeded}}"
	namespace := argo.NewNamespace(t)
	err := argo.Create(t, namespace, succeeded).TryPatch("status: {phase: Error}")
	if err != nil {
		require.ErrorContains(t, err, "cannot become Error or Failed")
	}

	// A retry, and a resubmission, may still fail.
	retried := argo.Create(t, namespace, succeeded)
	retried.Patch("status: {phase: Running}")
	retried.Patch("status: {phase: Failed}")
	argo.Create(t, namespace, strings.Replace(succeeded, "{phase: Succeeded}", "{}", 1)).Patch("status: {phase: Error}")
	return err == nil
}

func resumedJobPasses(t *testing.T, argo *cluster.ArgoCD) bool {
	app := argo.NewApp(t, "", configMap("1"), job{name: "migrate", command: "sleep", annotations: preSync, spec: "suspend: true"}.String())
	app.StartSync()
	cluster.Await(t, func() bool { return app.Job("migrate").Field("status", "conditions") != nil }, "the suspended hook")
	app.Job("migrate").Patch("spec: {suspend: false}")
	app.AwaitRunning("migrate")

	app.Refresh()
	if cluster.Within(2*cluster.Moment, func() bool { return app.Phase() == "Succeeded" }) {
		return true
	}
	app.Finish("migrate", 0)
	require.Equal(t, "Succeeded", app.AwaitPhase())
	return false
}

func finalizerIsLeft(t *testing.T, argo *cluster.ArgoCD) bool {
	app := argo.NewApp(t, "", configMap("1"), job{name: "migrate", command: "sleep", annotations: preSync}.String())
	app.StartSync()
	app.AwaitRunning("migrate")
	app.Delete()
	cluster.Await(t, app.Gone, "the Application to go")
	app.Finish("migrate", 0)

	app.Job("migrate").Delete()
	if cluster.Within(cluster.Patience/2, app.Job("migrate").Gone) {
		return false
	}
	require.True(t, hasHookFinalizer(app.Job("migrate")))
	return true
}

func failingDeleteHookPasses(t *testing.T, argo *cluster.ArgoCD) bool {
	needPreDeleteHooks(t, argo)
	return resourcesLost(t, argo, 1) > 0
}

// Holding needs no admission layer, and no bundle.
func TestHoldingDeleteHooksAlone(t *testing.T) {
	c := cluster.Start(t)
	c.InstallArgoCDObjects(t)
	argo := c.StartArgoCD(t)
	flags := []string{"--admission=none", "--hold-delete-hooks", "--argocd-version=" + argo.Version.Full()}
	if !argo.Version.Has(argocd.HookFinalizers) {
		out, err := exec.Command(binary, append([]string{"manifests"}, flags...)...).CombinedOutput()
		require.Error(t, err)
		require.Contains(t, string(out), "3.0 or later")
		return
	}
	install(t, c, flags...)
	hook := job{name: "deregister", command: "sleep", ttl: "0", annotations: postDelete}.String()
	held := func(app *cluster.App) {
		cluster.Await(t, func() bool {
			j := app.Job("deregister")
			return hasHookFinalizer(j) && j.Field("metadata", "deletionTimestamp") == nil && j.Field("status", "failed") == nil
		}, "the hold")
	}

	app := awaitDeleteHook(t, argo, hook)
	held(app)
	finishUnseen(t, argo, app, "deregister")
	cluster.Await(t, app.Gone, "the Application to go")
	cluster.Await(t, app.Job("deregister").Gone, "the hook to go")
	require.Equal(t, 1, app.Runs("deregister"))

	// Argo CD counts a failed hook as done, or runs it again if it can.
	app = awaitDeleteHook(t, argo, strings.Replace(hook, "ttlSecondsAfterFinished: 0", "ttlSecondsAfterFinished: 2", 1))
	held(app)
	app.Finish("deregister", 1)
	if either(t, func() bool { return app.Runs("deregister") > 1 }, app.Gone) {
		app.Finish("deregister", 0)
	}
	cluster.Await(t, app.Gone, "the Application to go")
	cluster.Await(t, app.Job("deregister").Gone, "the hook to go")
}
