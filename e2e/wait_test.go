package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/hookhealth/hookhealth/controller/workload"
	"github.com/hookhealth/hookhealth/e2e/internal/cluster"
)

// This file has the conditions that tests wait on. To show that something does not
// happen, a test waits for a sign that its moment has passed, and never for a while.

func hasHookFinalizer(o cluster.Object) bool {
	return strings.Contains(fmt.Sprint(o.Field("metadata", "finalizers")), "hook-finalizer")
}

// finished reports whether a Job has ended, or gone.
func finished(o cluster.Object) func() bool {
	return func() bool {
		u := o.Get()
		conditions := fmt.Sprint(u.Object["status"])
		return u.Object == nil || strings.Contains(conditions, "type:Complete") || strings.Contains(conditions, "type:Failed")
	}
}

// kept reports whether a Job's TTL has passed and only its Pods have gone.
func kept(app *cluster.App, name string) bool {
	j := app.Job(name)
	return isParked(j) && j.Field("status", "succeeded") == int64(1) && app.Pods(name) == 0 && !isTerminating(j)
}

func isParked(job cluster.Object) bool {
	ttl, _ := job.Field("spec", "ttlSecondsAfterFinished").(int64)
	return ttl >= parked
}

func isTerminating(o cluster.Object) bool { return o.Field("metadata", "deletionTimestamp") != nil }

func isSpent(hook cluster.Object) func() bool {
	return func() bool { return hook.Field("metadata", "annotations", "hookhealth.io/spent") != nil }
}

func awaitKept(t *testing.T, app *cluster.App, name string) {
	t.Helper()
	cluster.Await(t, func() bool { return kept(app, name) }, "%s to be kept without its Pods", name)
}

// awaitMissing waits until a Job has run and gone, and Argo CD knows it. Before that, a
// sync can fail on the Job in its cache, with or without hookhealth.
func awaitMissing(t *testing.T, app *cluster.App, name string) {
	t.Helper()
	cluster.Await(t, func() bool { return app.Runs(name) > 0 && app.Job(name).Gone() }, "%s to run, and go", name)
	cluster.Await(t, func() bool {
		app.Refresh()
		return app.Field("status", "sync", "status") == "OutOfSync"
	}, "Argo CD to miss %s", name)
}

func awaitEvent(t *testing.T, argo *cluster.ArgoCD, app *cluster.App, text string) {
	t.Helper()
	cluster.Await(t, func() bool {
		list, err := argo.Clientset.CoreV1().Events(app.Destination).List(t.Context(), metav1.ListOptions{})
		require.NoError(t, err)
		return strings.Contains(list.String(), text)
	}, "an Event that says %q", text)
}

func awaitLog(t testing.TB, p *cluster.Process, text string) {
	t.Helper()
	cluster.Await(t, func() bool { return strings.Contains(p.Log(t), text) }, "%q in the log", text)
}

// awaitLaterSecond returns once what happens next is dated after a Job's end.
// Kubernetes and Argo CD record whole seconds. The end is that of the condition Complete,
// which can be a second after completionTime.
func awaitLaterSecond(t *testing.T, job cluster.Object) {
	t.Helper()
	cluster.Await(t, func() bool {
		end := workload.Read(workload.Job, job.Get()).Finished
		return !end.IsZero() && time.Now().Truncate(time.Second).After(end)
	}, "a second after the end of %s", job.Name)
}

// awaitController returns once the controller has dealt with all that came before. It
// takes objects in order, so it is enough that it has deleted a later Job.
func awaitController(t *testing.T, c *cluster.Cluster, namespace string) {
	t.Helper()
	later := job{name: "later", ttl: fmt.Sprint(parked), spec: "completions: 0", annotations: trackedBy("gone", namespace, "later")}
	cluster.Await(t, c.Create(t, namespace, later.String()).Gone, "the controller to catch up")
}

// settle returns once Argo CD and then the controller have each had their turn.
func settle(t *testing.T, argo *cluster.ArgoCD, app *cluster.App) {
	t.Helper()
	app.Refresh()
	awaitController(t, argo.Cluster, app.Destination)
}

// requireKeptAfterOneRun checks that a Job stays, with its app Synced, and has not run again.
func requireKeptAfterOneRun(t *testing.T, argo *cluster.ArgoCD, app *cluster.App, name string) {
	t.Helper()
	cluster.Await(t, func() bool { app.Refresh(); return app.Synced() }, "the app to be Synced")
	awaitController(t, argo.Cluster, app.Destination)
	require.True(t, kept(app, name), "%s is kept", name)
	require.Equal(t, 1, app.Runs(name))
}

// either waits for one of two endings, and reports whether it was the bad one.
func either(t *testing.T, bad, good func() bool) (wasBad bool) {
	t.Helper()
	cluster.Await(t, func() bool { wasBad = bad(); return wasBad || good() }, "either ending")
	return wasBad
}

// never reports whether done fails to come true. Only a clock can show that, so the wait
// is cut short only for stock Argo CD, in the long tests, where that is the expected end.
func never(t *testing.T, argo *cluster.ArgoCD, done func() bool) bool {
	if isInstalled(t, argo.Cluster) {
		return !cluster.Within(cluster.Patience, done)
	}
	return !cluster.Within(cluster.Patience/4, done)
}
