package e2e

import (
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/e2e/internal/cluster"
	"github.com/hookhealth/hookhealth/internal/argocd"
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

var curedByDefault = []failure{
	{"F1 a PostDelete account panics", has(argocd.NilHealthPanic), true, postDeleteAccountPanics},
	{"F2 a sync hook vanishes", func(v argocd.Version) bool { return !v.Has(argocd.HookFinalizers) }, true, syncHookVanishes},
	{"F2 a delete hook runs again", nil, true, deleteHookRunsAgain},
	{"F3 a Job runs again and again", nil, false, jobRunsAgain},
	{"F4 the last hook passes this sync", nil, true, staleHookPasses},
	{"F6 a resumed Job passes at once", has(argocd.ResumedJobsPass), false, resumedJobPasses},
	{"F7 the hook finalizer is left", has(argocd.HookFinalizers), false, finalizerIsLeft},
}

// The cure of F5 is a choice, and F8 is a race, so each has a test of its own.
var failures = append([]failure{
	{"F5 a Succeeded Workflow turns Error", nil, false, func(t *testing.T, argo *cluster.ArgoCD) bool {
		return workflowTurnsError(t, argo.Cluster)
	}},
	{"F8 a failing delete hook passes", has(argocd.DeleteHookDoubles), true, failingDeleteHookPasses},
}, curedByDefault...)

func has(b argocd.Behavior) func(argocd.Version) bool {
	return func(v argocd.Version) bool { return v.Has(b) }
}

// provoke runs each failure that must be alone, and returns the others.
func provoke(t *testing.T, argo *cluster.ArgoCD, list []failure, want func(failure) bool) map[string]scenario {
	others := map[string]scenario{}
	for _, f := range list {
		test := func(t *testing.T, argo *cluster.ArgoCD) {
			require.Equal(t, want(f), f.happens(t, argo), "whether it happens on Argo CD %s", argo.Version)
		}
		if f.alone {
			alone(t, f.name, argo, test)
		} else {
			others[f.name] = test
		}
	}
	return others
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
// admission, 3.4 and 3.5 can take one for done as it starts, which is F8. On those
// versions, such an Application is passed over for another.
func awaitDeleteHook(t *testing.T, argo *cluster.ArgoCD, hook string) *cluster.App {
	app := deleteApp(t, argo, hook)
	if !argo.Version.Has(argocd.DeleteHookDoubles) {
		return app
	}
	cluster.Within(2*time.Second, app.Gone)
	if strings.Contains(argo.Controller.Log(t), app.Destination+" "+cluster.Parse(t, hook).GetName()+"} already exists") {
		return awaitDeleteHook(t, argo, hook)
	}
	return app
}

func postDeleteAccountPanics(t *testing.T, argo *cluster.ArgoCD) bool {
	app := deleteApp(t, argo, "apiVersion: v1\nkind: ServiceAccount\nmetadata: {name: cleanup, annotations: {"+postDelete+"}}")
	panicked := either(t, func() bool { return strings.Contains(argo.Controller.Log(t), "nil pointer dereference") }, app.Gone)
	if panicked {
		require.True(t, never(t, argo, app.Gone), "the Application is stuck")
		app.Patch("metadata: {finalizers: null}")
	}
	return panicked
}

// finishUnseen ends a hook with a TTL of 0 while Argo CD is down, and reports whether
// the hook went before Argo CD came back.
func finishUnseen(t *testing.T, argo *cluster.ArgoCD, app *cluster.App, hook string) (vanished bool) {
	argo.WhileStopped(t, func() {
		j := app.Job(hook)
		app.Finish(hook, 0)
		cluster.Await(t, finished(j), "the hook to end")
		if isParked(j) {
			awaitController(t, argo.Cluster, app.Destination)
		} else {
			cluster.Await(t, func() bool { return j.Gone() || isTerminating(j) && hasHookFinalizer(j) }, "the TTL")
		}
		vanished = j.Gone()
	})
	return vanished
}

func syncHookVanishes(t *testing.T, argo *cluster.ArgoCD) bool {
	app := argo.NewApp(t, "", configMap("1"), job{name: "migrate", command: "sleep", ttl: "0", annotations: preSync}.String())
	app.StartSync()
	app.AwaitRunning("migrate")
	cluster.Await(t, func() bool { return app.Field("status", "operationState", "syncResult", "resources") != nil }, "Argo CD to note the hook")
	vanished := finishUnseen(t, argo, app, "migrate")

	app.Refresh()
	if vanished && never(t, argo, func() bool { return app.Phase() != "" }) {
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
	requireKeptAfterOneRun(t, argo, app, "seed")
	return false
}

func staleHookPasses(t *testing.T, argo *cluster.ArgoCD) bool {
	app := argo.NewApp(t, "", configMap("1"), job{name: "migrate", annotations: preSync}.String())
	app.Sync()
	if isInstalled(t, argo.Cluster) {
		cluster.Await(t, isSpent(app.Job("migrate")), "the mark")
	}
	argo.AwaitJobCache(t)

	release := argo.Proxy.Hold("jobs")
	defer release()
	app.Commit(configMap("2"), job{name: "migrate", command: "false", annotations: preSync}.String())
	app.StartSync()
	cluster.Await(t, func() bool {
		app.Refresh()
		return app.Phase() != "" || strings.Contains(app.HookResult("migrate", "message"), "earlier sync")
	}, "Argo CD to judge the new hook by the old one")
	release()

	phase := app.AwaitPhase()
	rolledOut := argo.Object(t, "v1", "ConfigMap", app.Destination, "settings").Field("data", "value") == "2"
	require.Equal(t, rolledOut, phase == "Succeeded")
	return rolledOut
}

func workflowTurnsError(t *testing.T, c *cluster.Cluster) bool {
	const succeeded = "{apiVersion: argoproj.io/v1alpha1, kind: Workflow, metadata: {generateName: release-}, status: {phase: Succeeded}}"
	namespace := c.NewNamespace(t)
	err := c.Create(t, namespace, succeeded).TryPatch("status: {phase: Error}")
	if err != nil {
		require.ErrorContains(t, err, "cannot become Error or Failed")
	}

	// A retry, and a resubmission, may still fail.
	retried := c.Create(t, namespace, succeeded)
	retried.Patch("status: {phase: Running}")
	retried.Patch("status: {phase: Failed}")
	c.Create(t, namespace, strings.Replace(succeeded, "{phase: Succeeded}", "{}", 1)).Patch("status: {phase: Error}")
	return err == nil
}

func workflowsAreProtected(t *testing.T, c *cluster.Cluster) {
	c.InstallArgoCDObjects(t)
	c.InstallWorkflowCRD(t)
	c.Apply(t, manifests(t, "--admission=none", "--protect-workflows"))
	cluster.Await(t, func() bool { return !workflowTurnsError(t, c) }, "the policy to refuse the write")
}

func resumedJobPasses(t *testing.T, argo *cluster.ArgoCD) bool {
	app := argo.NewApp(t, "", configMap("1"),
		job{name: "migrate", command: "sleep", annotations: preSync, spec: "suspend: true"}.String(),
		job{name: "witness", command: "sleep", annotations: preSync}.String())
	app.StartSync()
	cluster.Await(t, func() bool { return app.Job("migrate").Field("status", "conditions") != nil }, "the suspended hook")
	app.Job("migrate").Patch("spec: {suspend: false}")
	app.AwaitRunning("migrate")
	cluster.Await(t, app.Job("migrate").Has(int64(1), "status", "active"), "the Job's status")

	// One watch brings both Jobs in order, so the pass that sees the witness end judges the resumed Job too.
	app.Finish("witness", 0)
	cluster.Await(t, func() bool { return app.HookResult("witness", "hookPhase") == "Succeeded" }, "Argo CD to judge both hooks")
	if app.HookResult("migrate", "hookPhase") == "Succeeded" {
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
	if !never(t, argo, app.Job("migrate").Gone) {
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
func holdingNeedsNothingElse(t *testing.T, argo *cluster.ArgoCD) {
	removeAdmission(t, argo.Cluster)
	argo.Object(t, "v1", "ConfigMap", "argocd", "argocd-cm").Patch("data: null")
	flags := []string{"--admission=none", "--hold-delete-hooks", "--argocd-version=" + argo.Version.Full()}
	if !argo.Version.Has(argocd.HookFinalizers) {
		out, err := exec.Command(binary, append([]string{"manifests"}, flags...)...).CombinedOutput()
		require.Error(t, err)
		require.Contains(t, string(out), "3.0 or later")
		return
	}
	install(t, argo.Cluster, flags...)
	hook := job{name: "deregister", command: "sleep", ttl: "0", annotations: postDelete}.String()
	held := func(app *cluster.App) {
		cluster.Await(t, func() bool {
			j := app.Job("deregister")
			return hasHookFinalizer(j) && !isTerminating(j) && j.Field("status", "failed") == nil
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
