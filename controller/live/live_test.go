package live_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
	clienttesting "k8s.io/client-go/testing"

	"github.com/hookhealth/hookhealth/controller/lifecycle"
	"github.com/hookhealth/hookhealth/controller/live"
	"github.com/hookhealth/hookhealth/controller/workload"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/testutil/fakecluster"
)

var (
	settings = &workload.Settings{Namespace: "argocd", Tracking: argocd.TrackingOf(nil), IgnoresTTL: true}
	seed     = workload.Key{Kind: workload.Job, Namespace: "shop", Name: "seed"}
	notFound = apierrors.NewNotFound(schema.GroupResource{}, "")
)

const (
	preSync    = "argocd.argoproj.io/hook: PreSync"
	postDelete = "argocd.argoproj.io/hook: PostDelete"
	forced     = "argocd.argoproj.io/sync-options: Force=true"
	finalized  = "finalizers: [example.com/other, argocd.argoproj.io/hook-finalizer]"
	parked     = "ttlSecondsAfterFinished: 1900000030"
	deleting   = `deletionTimestamp: "2020-01-01T00:00:00Z", finalizers: [post-delete-finalizer.argocd.argoproj.io]`
)

// A job is the Job shop/seed, which succeeded long ago. Each field is YAML.
type job struct{ annotations, metadata, spec string }

func (j job) String() string {
	return fmt.Sprintf(`apiVersion: batch/v1
kind: Job
metadata: {namespace: shop, name: seed, uid: u1, resourceVersion: "7", creationTimestamp: "2020-01-02T00:00:00Z",
  annotations: {argocd.argoproj.io/tracking-id: "shop:batch/Job:shop/seed", %s}, %s}
spec: {selector: {matchLabels: {job: seed}}, %s}
status: {conditions: [{type: Complete, status: "True", lastTransitionTime: "2020-01-03T00:00:00Z"}]}`,
		j.annotations, j.metadata, j.spec)
}

func app(metadata string) string {
	return `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {namespace: argocd, name: shop, ` + metadata + `}
status: {resources: [{group: batch, kind: Job, namespace: shop, name: seed, status: Synced}]}`
}

func pod(name, owner, phase string) string {
	return fmt.Sprintf(`apiVersion: v1
kind: Pod
metadata: {namespace: shop, name: %[1]s, uid: %[1]s, labels: {job: seed},
  ownerReferences: [{uid: %[2]s, controller: true}]}
status: {phase: %[3]s}`, name, owner, phase)
}

func clientOf(cluster fakecluster.Cluster) live.Client {
	return live.Client{Cluster: cluster, Hub: cluster, Policy: lifecycle.Policy{HoldDeleteHooks: true}}
}

func TestEachActionIsOneConditionalWrite(t *testing.T) {
	const hook = `"argocd.argoproj.io/hook-finalizer"`
	for name, c := range map[string]struct {
		objects []string
		want    string
	}{
		"hold": {
			[]string{job{annotations: postDelete}.String(), app(deleting)},
			`patch jobs/seed {"metadata":{"annotations":{"hookhealth.io/held":"true"},"finalizers":[` + hook + `],"resourceVersion":"7"}}`,
		},
		"release a leak": {
			[]string{job{annotations: preSync, metadata: finalized}.String(), app("")},
			`patch jobs/seed {"metadata":{"finalizers":["example.com/other"],"resourceVersion":"7"}}`,
		},
		"release a hold": {
			[]string{job{annotations: postDelete + ", hookhealth.io/held: 'true'", metadata: finalized}.String()},
			`patch jobs/seed {"metadata":{"annotations":{"hookhealth.io/held":null},"finalizers":["example.com/other"],"resourceVersion":"7"}}`,
		},
		"mark": {
			[]string{job{annotations: preSync + ", hookhealth.io/stale-guard: 'true'"}.String(), app("")},
			`patch jobs/seed {"metadata":{"annotations":{"hookhealth.io/spent":"u1","hookhealth.io/spent-policy":""},"resourceVersion":"7"}}`,
		},
		"complete the mark of an earlier release": {
			[]string{job{annotations: preSync + ", hookhealth.io/stale-guard: 'true', hookhealth.io/spent: u1"}.String(), app("")},
			`patch jobs/seed {"metadata":{"annotations":{"hookhealth.io/spent":"u1","hookhealth.io/spent-policy":""},"resourceVersion":"7"}}`,
		},
		"unmark": {
			[]string{job{annotations: preSync + ", hookhealth.io/spent: u1"}.String(), app("")},
			`patch jobs/seed {"metadata":{"annotations":{"hookhealth.io/spent":null,"hookhealth.io/spent-policy":null},"resourceVersion":"7"}}`,
		},
		"park": {
			[]string{job{annotations: forced, spec: "ttlSecondsAfterFinished: 30"}.String(), app("")},
			`patch jobs/seed {"metadata":{"resourceVersion":"7"},"spec":{"ttlSecondsAfterFinished":1900000030}}`,
		},
		"delete": {
			[]string{job{annotations: preSync, spec: parked}.String(), app("")},
			"delete jobs/seed Foreground if uid=u1 version=7",
		},
		"delete a kept Job": {
			[]string{job{spec: parked}.String()},
			"delete jobs/seed Background if uid=u1 version=7",
		},
		"delete only its own Pods that have ended": {
			[]string{
				job{annotations: forced, spec: parked}.String(), app(""),
				pod("ended", "u1", "Succeeded"), pod("running", "u1", "Running"), pod("foreign", "u2", "Failed"),
			},
			"delete pods/ended if uid=ended",
		},
	} {
		t.Run(name, func(t *testing.T) {
			cluster := fakecluster.New(t, c.objects...)
			step, err := clientOf(cluster).Decide(t.Context(), settings, seed)
			require.NoError(t, err)
			changed, err := clientOf(cluster).Apply(t.Context(), step)
			require.NoError(t, err)
			assert.True(t, changed)
			assert.Equal(t, []string{c.want}, cluster.Writes())
		})
	}
}

func TestTheObjectIsReadBeforeItsApplication(t *testing.T) {
	cluster := fakecluster.New(t, job{}.String(), app(""))
	step, err := clientOf(cluster).Decide(t.Context(), settings, seed)
	require.NoError(t, err)
	changed, err := clientOf(cluster).Apply(t.Context(), step)
	require.NoError(t, err)
	assert.False(t, changed)

	require.Len(t, cluster.Actions(), 2)
	assert.True(t, cluster.Actions()[0].Matches("get", "jobs"))
	assert.True(t, cluster.Actions()[1].Matches("list", "applications"))
}

func TestAMissingCRDIsNotAMissingApplication(t *testing.T) {
	cluster := fakecluster.New(t, job{annotations: preSync, metadata: finalized}.String())
	cluster.Fail("list", "applications", notFound)
	step, err := clientOf(cluster).Decide(t.Context(), settings, seed)
	require.ErrorContains(t, err, "read Applications")
	assert.False(t, apierrors.IsNotFound(err))
	assert.Equal(t, lifecycle.ApplicationUnknown, step.Reason)
}

func TestNothingComesBeforeTheFinalizerWhenThatIsAsked(t *testing.T) {
	guarded := job{annotations: preSync + ", hookhealth.io/stale-guard: 'true'", metadata: finalized}
	client := clientOf(fakecluster.New(t, guarded.String(), app("")))
	step, err := client.Decide(t.Context(), settings, seed)
	require.NoError(t, err)
	assert.Equal(t, lifecycle.Mark, step.Action)
	step, err = client.DecideFinalizer(t.Context(), settings, seed)
	require.NoError(t, err)
	assert.Equal(t, lifecycle.Release, step.Action)
}

func TestUndo(t *testing.T) {
	touched := job{annotations: "hookhealth.io/held: 'true', hookhealth.io/spent: u0", metadata: finalized, spec: parked}
	cluster := fakecluster.New(t, touched.String())
	cluster.Fail("list", "workflows", notFound)
	client := clientOf(cluster)

	undos, err := client.Undos(t.Context(), "")
	require.NoError(t, err)
	require.Len(t, undos, 1)
	assert.True(t, undos[0].Doomed)
	assert.Equal(t, []string{"release the hold", "remove the spent mark", "unpark ttlSecondsAfterFinished to 30"}, undos[0].Changes)

	for range 2 {
		require.NoError(t, client.Undo(t.Context(), seed))
	}
	assert.Equal(t, []string{`patch jobs/seed {"metadata":{"annotations":{"hookhealth.io/held":null,"hookhealth.io/spent":null,"hookhealth.io/spent-policy":null},` +
		`"finalizers":["example.com/other"],"resourceVersion":"7"},"spec":{"ttlSecondsAfterFinished":30}}`}, cluster.Writes())
	assert.NoError(t, client.Undo(t.Context(), workload.Key{Kind: workload.Job, Name: "gone"}))
}

func TestUndoNoticesThatAdmissionParksAgain(t *testing.T) {
	t.Parallel()
	cluster := fakecluster.New(t, job{spec: parked}.String())
	cluster.PrependReactor("patch", "jobs", func(clienttesting.Action) (bool, runtime.Object, error) {
		return true, fakecluster.Object(t, job{spec: parked}.String()), nil
	})
	assert.ErrorIs(t, clientOf(cluster).Undo(t.Context(), seed), live.ErrParkedAgain)
}

func TestUndosFailIfJobsCannotBeListed(t *testing.T) {
	for _, cause := range []error{errors.New("no answer"), notFound} {
		cluster := fakecluster.New(t)
		cluster.Fail("list", "jobs", cause)
		_, err := clientOf(cluster).Undos(t.Context(), "")
		assert.EqualError(t, err, "list jobs: "+cause.Error())
	}
}

func TestOnlyPoliciesMayBeUnserved(t *testing.T) {
	for resource, isAllowed := range map[string]bool{
		"mutatingadmissionpolicybindings": true, "mutatingwebhookconfigurations": false, "leases": false,
	} {
		cluster := fakecluster.New(t)
		cluster.Fail("list", resource, notFound)
		_, err := clientOf(cluster).Remaining(t.Context(), "")
		assert.Equal(t, isAllowed, err == nil, resource)
	}
}

func TestRemaining(t *testing.T) {
	t.Parallel()
	lease := func(renewed time.Time) string {
		return fmt.Sprintf(`{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {namespace: any, name: hookhealth},
  spec: {holderIdentity: a, renewTime: %q}}`, renewed.Format(time.RFC3339Nano))
	}
	const binding = "{apiVersion: admissionregistration.k8s.io/%s, kind: MutatingAdmissionPolicyBinding, metadata: {name: %s}}"
	cluster := fakecluster.New(t,
		fmt.Sprintf(binding, "v1", "hookhealth-park-jobs"),
		fmt.Sprintf(binding, "v1beta1", "hookhealth-park-jobs"),
		fmt.Sprintf(binding, "v1", "other"),
		lease(time.Now()))
	parts, err := clientOf(cluster).Remaining(t.Context(), "")
	require.NoError(t, err)
	assert.Equal(t, []string{"MutatingAdmissionPolicyBinding hookhealth-park-jobs"}, parts, "a lease that is not renewed is a killed controller's")
}

func TestListsComeAPageAtATime(t *testing.T) {
	var queries []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		queries = append(queries, r.URL.RawQuery)
		name, next := "a", "more"
		if r.URL.Query().Has("continue") {
			name, next = "b", ""
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = fmt.Fprintf(w, `{"apiVersion": "batch/v1", "kind": "JobList",
  "metadata": {"resourceVersion": "9", "continue": %q}, "items": [{"metadata": {"name": %q}}]}`, next, name)
	}))
	defer server.Close()
	client, err := live.NewClient(&rest.Config{Host: server.URL}, nil, lifecycle.Policy{})
	require.NoError(t, err)

	var names string
	jobs := client.Cluster.Resource(workload.Job.Resource)
	version, err := live.EachSelected(t.Context(), jobs, "", func(u *unstructured.Unstructured) { names += u.GetName() })
	require.NoError(t, err)
	assert.Equal(t, "ab", names)
	assert.Equal(t, "9", version)
	assert.Equal(t, []string{"limit=100", "continue=more&limit=100"}, queries)
}
