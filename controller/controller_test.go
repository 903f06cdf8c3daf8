package controller

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-logr/logr"
	"github.com/go-logr/logr/funcr"
	"github.com/prometheus/client_golang/prometheus/testutil"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/features"
	featuretesting "k8s.io/client-go/features/testing"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/events"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/hookhealth/hookhealth/controller/live"
	"github.com/hookhealth/hookhealth/controller/workload"
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/testutil/fakecluster"
)

const (
	argoCDConfigMap = "{apiVersion: v1, kind: ConfigMap, metadata: {namespace: argocd, name: argocd-cm}}"
	idleApp         = "{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {namespace: argocd, name: shop}}"
	syncingApp      = "{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {namespace: argocd, name: shop}, operation: {}}"
	leakedJob       = `{apiVersion: batch/v1, kind: Job, metadata: {namespace: shop, name: hook,
  finalizers: [argocd.argoproj.io/hook-finalizer],
  annotations: {argocd.argoproj.io/hook: PreSync, argocd.argoproj.io/tracking-id: "shop:batch/Job:shop/hook"}}}`
	release = `patch jobs/hook {"metadata":{"finalizers":[],"resourceVersion":""}}`

	patience = 30 * time.Second
	poll     = 5 * time.Millisecond
)

var hook = workload.Key{Kind: workload.Job, Namespace: "shop", Name: "hook"}

// A journal is a log that a test can read while it is written.
type journal struct {
	mu   sync.Mutex
	text strings.Builder
}

func (j *journal) logger() logr.Logger {
	return funcr.New(func(_, line string) {
		j.mu.Lock()
		defer j.mu.Unlock()
		j.text.WriteString(line + "\n")
	}, funcr.Options{})
}

func (j *journal) String() string {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.text.String()
}

// A rig is a reconciler whose cache is running. The test is its work loop.
type rig struct {
	*reconciler
	t        *testing.T
	cluster  fakecluster.Cluster
	queue    workqueue.TypedRateLimitingInterface[workload.Key]
	recorder *events.FakeRecorder
	journal  *journal
}

func newRig(t *testing.T, o Options, objects ...string) rig {
	featuretesting.SetFeatureDuringTest(t, features.WatchListClient, false) // The fake cannot stream a list.
	r := rig{
		t:        t,
		cluster:  fakecluster.New(t, objects...),
		queue:    workqueue.NewTypedRateLimitingQueue(retries()),
		recorder: events.NewFakeRecorder(10),
		journal:  &journal{},
	}
	t.Cleanup(r.queue.ShutDown)
	o.ArgoCDNamespace = "argocd"
	o.Log = r.journal.logger()

	mapper := meta.NewDefaultRESTMapper([]schema.GroupVersion{{Version: "v1"}})
	mapper.Add(schema.GroupVersionKind{Version: "v1", Kind: "ConfigMap"}, meta.RESTScopeNamespace)
	others, err := findOtherKinds(mapper, o.ReleaseKinds)
	require.NoError(t, err)
	client := live.Client{Cluster: r.cluster, Hub: r.cluster, Policy: o.Policy}
	r.reconciler = &reconciler{cache: newCache(client, others, o), client: client, events: r.recorder, dryRun: o.DryRun, log: o.Log}

	require.NoError(t, r.cache.start(t.Context(), r.queue))
	informers := 4
	if o.NamespaceSelector != nil {
		informers++
	}
	// The fake loses a change that is made between a list and its watch.
	require.Eventually(t, func() bool {
		c := r.cache
		synced := c.apps.HasSynced() && c.configMap.HasSynced() && c.workloads[workload.Job].HasSynced()
		return synced && len(r.cluster.Actions()) == 2*informers
	}, patience, poll)
	return r
}

func (r rig) reconcile() reconcile.Result {
	result, err := r.Reconcile(r.t.Context(), hook)
	require.NoError(r.t, err)
	return result
}

// drain reconciles what is queued.
func (r rig) drain() {
	for r.queue.Len() > 0 {
		key, _ := r.queue.Get()
		_, err := r.Reconcile(r.t.Context(), key)
		require.NoError(r.t, err)
		r.queue.Done(key)
	}
}

func (r rig) workUntilAWrite() []string {
	require.Eventually(r.t, func() bool {
		r.drain()
		return r.cluster.Writes() != nil
	}, patience, poll)
	return r.cluster.Writes()
}

func (r rig) update(resource schema.GroupVersionResource, text string) {
	u := fakecluster.Object(r.t, text)
	_, err := r.cluster.Resource(resource).Namespace(u.GetNamespace()).Update(r.t.Context(), u, metav1.UpdateOptions{})
	require.NoError(r.t, err)
}

func TestTheEndOfASyncWakesItsHook(t *testing.T) {
	r := newRig(t, Options{}, argoCDConfigMap, syncingApp, leakedJob)
	r.drain()
	r.reconcile()
	assert.Empty(t, r.cluster.Writes())
	require.NoError(t, testutil.CollectAndCompare(collector{r.reconciler}, strings.NewReader(`
# HELP hookhealth_objects_waiting Objects that are waiting, by reason.
# TYPE hookhealth_objects_waiting gauge
hookhealth_objects_waiting{reason="ApplicationUnknown"} 0
hookhealth_objects_waiting{reason="SyncInFlight"} 1
`), "hookhealth_objects_waiting"))

	r.update(live.Applications, idleApp)
	assert.Equal(t, []string{release}, r.workUntilAWrite())
	assert.Equal(t, "Normal SyncEnded Release: the sync has ended, and left the hook finalizer behind", <-r.recorder.Events)
}

func TestALaggingCacheCausesNoWrite(t *testing.T) {
	r := newRig(t, Options{}, argoCDConfigMap, idleApp, leakedJob)
	r.client.Hub = fakecluster.New(t, syncingApp)
	r.reconcile()
	assert.Empty(t, r.cluster.Writes())
}

func TestWithoutArgoCDNothingIsDone(t *testing.T) {
	r := newRig(t, Options{}, leakedJob)
	r.reconcile()
	assert.Empty(t, r.cluster.Writes())
	assert.Contains(t, r.journal.String(), "argocd-cm has not been found in the namespace argocd")
}

func TestAHubThatDoesNotAnswerIsNotGone(t *testing.T) {
	r := newRig(t, Options{}, argoCDConfigMap, leakedJob)
	hub := fakecluster.New(t)
	hub.Fail("list", "applications", errors.New("no answer"))
	r.client.Hub = hub
	before := testutil.ToFloat64(readErrorsTotal)

	_, err := r.Reconcile(t.Context(), hook)
	require.EqualError(t, err, "read Applications: no answer")
	assert.Empty(t, r.cluster.Writes())
	assert.InDelta(t, before+1, testutil.ToFloat64(readErrorsTotal), 0)
}

func TestADryRunOnlyLogsAndOnlyOnce(t *testing.T) {
	r := newRig(t, Options{DryRun: true}, argoCDConfigMap, leakedJob)
	r.reconcile()
	r.reconcile()
	assert.Empty(t, r.cluster.Writes())
	assert.Empty(t, r.recorder.Events)
	assert.Equal(t, 1, strings.Count(r.journal.String(), "dry run: would Release"))
}

func TestAFailedWrite(t *testing.T) {
	failWith := func(err error) rig {
		r := newRig(t, Options{}, argoCDConfigMap, leakedJob)
		cluster := fakecluster.New(t, leakedJob)
		cluster.Fail("patch", "jobs", err)
		r.client.Cluster = cluster
		return r
	}
	jobs := workload.Job.Resource.GroupResource()

	assert.Positive(t, failWith(apierrors.NewConflict(jobs, "hook", nil)).reconcile().RequeueAfter, "it is decided again")
	assert.Zero(t, failWith(apierrors.NewNotFound(jobs, "hook")).reconcile())

	r := failWith(apierrors.NewForbidden(jobs, "hook", errors.New("by a policy")))
	for range 2 {
		_, err := r.Reconcile(t.Context(), hook)
		require.ErrorContains(t, err, "by a policy")
	}
	require.Len(t, r.recorder.Events, 1)
	assert.Contains(t, <-r.recorder.Events, "Warning WriteRefused")
}

func TestANamespaceJoinsLater(t *testing.T) {
	const shop = "{apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {team: %s}}}"
	selector := labels.SelectorFromSet(labels.Set{"team": "ours"})
	r := newRig(t, Options{NamespaceSelector: selector}, argoCDConfigMap, leakedJob, fmt.Sprintf(shop, "theirs"))
	r.drain()
	assert.Empty(t, r.cluster.Writes())

	r.update(live.Namespaces, fmt.Sprintf(shop, "ours"))
	assert.Equal(t, []string{release}, r.workUntilAWrite())
}

func TestOtherKindsAreFoundThroughTheApplication(t *testing.T) {
	const app = `{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {namespace: argocd, name: shop},
  status: {operationState: {syncResult: {resources: [
    {kind: ConfigMap, namespace: shop, name: hook, hookType: PreSync},
    {kind: Secret, namespace: shop, name: hook, hookType: PreSync}]}}}}`
	leaked := func(kind string) string {
		return strings.NewReplacer("batch/v1", "v1", "batch/Job", "/"+kind, "Job", kind).Replace(leakedJob)
	}
	o := Options{ReleaseKinds: []health.GroupKind{"ConfigMap"}}
	r := newRig(t, o, argoCDConfigMap, app, leaked("ConfigMap"), leaked("Secret"))
	assert.Equal(t, []string{strings.Replace(release, "jobs", "configmaps", 1)}, r.workUntilAWrite())
}

func TestRunWaitsForMissingCRDs(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	var log journal
	o := Options{Cluster: &rest.Config{Host: server.URL}, MetricsAddress: "0", ProbeAddress: "0", Log: log.logger()}

	ctx, stop := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() { ended <- Run(ctx, o) }()
	assert.Eventually(t, func() bool {
		return strings.Contains(log.String(), `waiting for its CRD" "resource"="applications"`)
	}, patience, poll)
	stop()
	require.NoError(t, <-ended)

	o.Webhook = &Webhook{Address: "localhost:https"}
	assert.ErrorContains(t, Run(t.Context(), o), "the webhook's port")
}
