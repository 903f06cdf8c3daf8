package e2e

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/hookhealth/hookhealth/e2e/internal/cluster"
)

var update = flag.Bool("update", false, "write the Job fixtures instead of comparing them")

// Each story takes a Job through its life, and keeps a fixture at each stage.
var stories = map[string]func(j *story){
	"plain": func(j *story) {
		j.create(``)
		j.keep("new")
		j.await(pods(1, 0, 0)).keep("running")
		j.finish(0).await(is(batchv1.JobComplete)).keep("complete")
	},
	"managed-elsewhere": func(j *story) {
		j.create(`spec: {managedBy: example.com/queue}`).keep("managed-elsewhere")
	},
	"parked": func(j *story) {
		j.create(`spec: {ttlSecondsAfterFinished: 1900000030}`).keep("parked")
	},
	"retry": func(j *story) {
		j.create(`spec: {completions: 5}`)
		j.finish(0).finish(1).finish(0).await(pods(1, 2, 1)).keep("retrying")
		j.finish(0).finish(0).finish(0).await(is(batchv1.JobComplete)).keep("complete-after-retry")
	},
	"work-queue": func(j *story) {
		j.create(`spec: {parallelism: 2}`).await(pods(2, 0, 0))
		j.finish(0).await(pods(1, 1, 0)).keep("work-queue")
	},
	"backoff-limit": func(j *story) {
		j.create(`spec: {backoffLimit: 1}`).finish(1).finish(1).await(is(batchv1.JobFailed)).keep("backoff-limit")
	},
	"deadline": func(j *story) {
		j.create(``).awaitRunning().patch(`spec: {activeDeadlineSeconds: 1}`)
		j.await(is(batchv1.JobFailureTarget), pods(0, 0, 1)).keep("deadline-interim")
		j.finish(143).await(is(batchv1.JobFailed)).keep("deadline")
	},
	"pod-failure-policy": func(j *story) {
		j.create(`spec: {podFailurePolicy: {rules: [{action: FailJob, onExitCodes: {operator: In, values: [42]}}]}}`)
		j.finish(42).await(is(batchv1.JobFailed)).keep("pod-failure-policy")
	},
	"indexed": func(j *story) {
		j.create(`spec: {completionMode: Indexed, completions: 3, backoffLimitPerIndex: 0}`)
		j.finish(0).finish(1).await(pods(1, 1, 1)).keep("indexed-running")
		j.finish(0).await(is(batchv1.JobFailed)).keep("indexed-failed")
	},
	"success-policy": func(j *story) {
		j.create(`spec: {completionMode: Indexed, completions: 3, parallelism: 3,
			successPolicy: {rules: [{succeededIndexes: "0"}]}}`)
		j.await(pods(3, 0, 0)).awaitRunning().finish(0)
		j.await(is(batchv1.JobSuccessCriteriaMet), idle).keep("success-policy-interim")
		j.finish(143).finish(143).await(is(batchv1.JobComplete)).keep("success-policy")
	},
	"suspend": func(j *story) {
		j.create(`spec: {suspend: true}`).await(is(batchv1.JobSuspended)).keep("suspended")
		j.patch(`spec: {suspend: false}`).await(pods(1, 0, 0)).keep("resumed")
	},
	"deleted-hook": func(j *story) {
		j.create(heldHook).await(pods(1, 0, 0)).awaitRunning()
		j.delete().keep("deleted-with-pods")
		j.finish(0).await(idle).keep("deleted-unfinished")
	},
	"never-resumed": func(j *story) {
		j.create(heldHook + "\nspec: {suspend: true}").await(is(batchv1.JobSuspended)).keep("suspended-hook")
		j.delete().keep("deleted-suspended")
	},
	"helm-hook": func(j *story) {
		j.create(`{metadata: {annotations: {helm.sh/hook: post-delete}}, spec: {suspend: true}}`)
		j.await(is(batchv1.JobSuspended)).keep("suspended-helm-hook")
	},
	"finished-hook": func(j *story) {
		j.create(heldHook).finish(0).await(is(batchv1.JobComplete))
		j.patch(`metadata: {annotations: {hookhealth.io/spent: ` + string(j.job.UID) + `}}`).keep("spent-by-earlier-release")
		j.patch(`metadata: {annotations: {hookhealth.io/spent-policy: ""}}`).keep("spent")
		j.patch(`metadata: {annotations: {argocd.argoproj.io/hook-delete-policy: HookFailed}}`).keep("spent-policy-changed")
		j.patch(`metadata: {annotations: {argocd.argoproj.io/hook-delete-policy: null, hookhealth.io/spent-policy: null}}`)
		j.patch(`metadata: {annotations: {hookhealth.io/spent: another-uid}}`).keep("spent-mark-of-another")
		j.patch(`metadata: {annotations: {hookhealth.io/spent: null}}`).delete().keep("deleted-complete")
	},
}

const heldHook = `metadata: {annotations: {argocd.argoproj.io/hook: PreSync}, finalizers: [argocd.argoproj.io/hook-finalizer]}`

// jobFixtures keeps the fixtures equal to what a Job controller writes.
func jobFixtures(t *testing.T, c *cluster.Cluster) {
	c.Kubectl(t, "", "create", "namespace", "shop")
	for name, tell := range stories {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tell(&story{T: t, cluster: c, job: &batchv1.Job{Namespace: "shop", Name: name}})
		})
	}
}

type story struct {
	*testing.T
	cluster *cluster.Cluster
	job     *batchv1.Job // as last read
}

// The Pods have a node, so that deleting one leaves it terminating.
const podTemplate = `spec: {template: {spec: {nodeName: node, restartPolicy: Never,
	containers: [{name: main, image: example.com/task:1, command: [sleep]}]}}}`

func (j *story) create(fields string) *story {
	require.NoError(j, yaml.Unmarshal([]byte(podTemplate), j.job))
	require.NoError(j, yaml.Unmarshal([]byte(fields), j.job))
	require.NoError(j, j.cluster.Client.Create(j.Context(), j.job))
	return j
}

func (j *story) patch(fields string) *story {
	patch, err := yaml.YAMLToJSON([]byte(fields))
	require.NoError(j, err)
	require.NoError(j, j.cluster.Client.Patch(j.Context(), j.job, client.RawPatch(types.MergePatchType, patch)))
	return j
}

func (j *story) delete() *story {
	require.NoError(j, j.cluster.Client.Delete(j.Context(), j.job, client.PropagationPolicy(metav1.DeletePropagationBackground)))
	return j.await()
}

// awaitRunning waits until the kubelet has started each Pod.
func (j *story) awaitRunning() *story {
	cluster.Await(j, func() bool {
		pods := j.cluster.Kubelet.Pods(j, j.job.Namespace, j.job.Name)
		return len(pods) > 0 && !slices.ContainsFunc(pods, func(p corev1.Pod) bool { return p.Status.Phase != corev1.PodRunning })
	}, "the Pods to start")
	return j
}

func (j *story) finish(code int) *story {
	j.cluster.Kubelet.Finish(j, j.job.Namespace, j.job.Name, code)
	return j
}

// await waits for a status in which every ended Pod is counted.
func (j *story) await(states ...func(batchv1.JobStatus) bool) *story {
	defer func() {
		if j.Failed() {
			j.Logf("the last status: %s", &j.job.Status)
		}
	}()
	cluster.Await(j, func() bool {
		job, err := j.cluster.Clientset.BatchV1().Jobs(j.job.Namespace).Get(j.Context(), j.job.Name, metav1.GetOptions{})
		require.NoError(j, err)
		j.job = job
		uncounted := ptr.Deref(job.Status.UncountedTerminatedPods, batchv1.UncountedTerminatedPods{})
		return len(uncounted.Succeeded)+len(uncounted.Failed) == 0 &&
			!slices.ContainsFunc(states, func(holds func(batchv1.JobStatus) bool) bool { return !holds(job.Status) })
	}, "the Job's next state")
	return j
}

func pods(active, succeeded, failed int32) func(batchv1.JobStatus) bool {
	return func(s batchv1.JobStatus) bool {
		return s.Active == active && s.Succeeded == succeeded && s.Failed == failed
	}
}

func idle(s batchv1.JobStatus) bool { return s.Active == 0 }

func is(condition batchv1.JobConditionType) func(batchv1.JobStatus) bool {
	return func(s batchv1.JobStatus) bool {
		return slices.ContainsFunc(s.Conditions, func(c batchv1.JobCondition) bool {
			return c.Type == condition && c.Status == corev1.ConditionTrue
		})
	}
}

var (
	timestamp = regexp.MustCompile(`\d{4}-\d\d-\d\dT[\d:]+Z`)
	podSuffix = regexp.MustCompile(`(shop/[a-z-]+-)[a-z0-9]{5}\b`)
)

// keep saves the Job with what differs between runs made constant.
func (j *story) keep(name string) {
	job := j.job.DeepCopy()
	job.APIVersion, job.Kind, job.ResourceVersion, job.ManagedFields = "batch/v1", "Job", "", nil
	encoded, err := yaml.Marshal(job)
	require.NoError(j, err)
	text := strings.ReplaceAll(string(encoded), string(job.UID), "3f0c2a9e-6b1d-4c57-8e24-a1b2c3d4e5f6")
	text = podSuffix.ReplaceAllString(timestamp.ReplaceAllString(text, "2026-01-01T00:00:00Z"), "${1}xxxxx")

	path := filepath.Join("..", "testcases", "batch", "Job", "testdata", name+".yaml")
	if *update {
		require.NoError(j, os.WriteFile(path, []byte(text), 0o644))
	}
	saved, err := os.ReadFile(path)
	require.NoError(j, err)
	assert.Equal(j, string(saved), text, "run make fixtures")
}
