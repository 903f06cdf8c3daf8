package cluster

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/cache"
)

// A Kubelet pretends to run Pods. One whose command is "true" succeeds, "false"
// fails, and any other runs until a test calls [Kubelet.Finish]. One with no command is a
// server, and becomes Ready. A Pod stays Pending while a Secret or ConfigMap that it mounts is missing.
type Kubelet struct {
	client kubernetes.Interface

	mu   sync.Mutex
	runs map[types.NamespacedName]int
}

func startKubelet(t testing.TB, client kubernetes.Interface) *Kubelet {
	k := &Kubelet{client: client, runs: map[types.NamespacedName]int{}}
	factory := informers.NewSharedInformerFactory(client, 0)
	_, err := factory.Core().V1().Pods().Informer().AddEventHandler(cache.ResourceEventHandlerFuncs{
		AddFunc: func(obj any) { k.start(t.Context(), obj.(*corev1.Pod)) },
	})
	require.NoError(t, err)
	factory.Start(t.Context().Done())
	t.Cleanup(factory.Shutdown)
	return k
}

func (k *Kubelet) start(ctx context.Context, pod *corev1.Pod) {
	k.mu.Lock()
	k.runs[types.NamespacedName{Namespace: pod.Namespace, Name: pod.Labels[batchv1.JobNameLabel]}]++
	k.mu.Unlock()

	missing := k.missingMount(ctx, pod)
	if missing == "" {
		k.run(ctx, pod)
		return
	}
	_ = k.setStatus(ctx, pod, fmt.Sprintf(`{"phase": "Pending", "reason": "FailedMount", "message": %q}`, missing))
	go k.runOnceMounted(ctx, pod)
}

func (k *Kubelet) runOnceMounted(ctx context.Context, pod *corev1.Pod) {
	isMounted := func(ctx context.Context) (bool, error) {
		_, err := k.client.CoreV1().Pods(pod.Namespace).Get(ctx, pod.Name, metav1.GetOptions{})
		if apierrors.IsNotFound(err) {
			return false, err
		}
		return k.missingMount(ctx, pod) == "", nil
	}
	if wait.PollUntilContextCancel(ctx, 250*time.Millisecond, false, isMounted) == nil {
		_ = k.setStatus(ctx, pod, `{"reason": null, "message": null}`)
		k.run(ctx, pod)
	}
}

// missingMount returns why a Pod's volumes cannot be mounted, or "". It passes over projected
// volumes, since nothing here publishes the kube-root-ca.crt that every account's token comes with.
func (k *Kubelet) missingMount(ctx context.Context, pod *corev1.Pod) string {
	isMounted := map[string]bool{}
	for _, container := range slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers) {
		for _, mount := range container.VolumeMounts {
			isMounted[mount.Name] = true
		}
	}
	isRequired := func(optional *bool) bool { return optional == nil || !*optional }
	for _, volume := range pod.Spec.Volumes {
		var err error
		switch {
		case !isMounted[volume.Name]:
		case volume.Secret != nil && isRequired(volume.Secret.Optional):
			_, err = k.client.CoreV1().Secrets(pod.Namespace).Get(ctx, volume.Secret.SecretName, metav1.GetOptions{})
		case volume.ConfigMap != nil && isRequired(volume.ConfigMap.Optional):
			_, err = k.client.CoreV1().ConfigMaps(pod.Namespace).Get(ctx, volume.ConfigMap.Name, metav1.GetOptions{})
		}
		if err != nil {
			return err.Error()
		}
	}
	return ""
}

func (k *Kubelet) run(ctx context.Context, pod *corev1.Pod) {
	// The Pod may be gone already, and a test that needs it will say so.
	switch command := pod.Spec.Containers[0].Command; {
	case len(command) == 0:
		_ = k.setStatus(ctx, pod, `{"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}`)
	case command[0] == "true":
		_ = k.exit(ctx, pod, 0)
	case command[0] == "false":
		_ = k.exit(ctx, pod, 1)
	default:
		_ = k.setStatus(ctx, pod, `{"phase": "Running"}`)
	}
}

func (k *Kubelet) exit(ctx context.Context, pod *corev1.Pod, code int) error {
	phase := corev1.PodSucceeded
	if code != 0 {
		phase = corev1.PodFailed
	}
	// An old finishedAt spares tests the Job controller's back-off.
	return k.setStatus(ctx, pod, fmt.Sprintf(
		`{"phase": %q, "containerStatuses": [{"name": %q, "state": {"terminated": {"exitCode": %d, "finishedAt": "2020-01-01T00:00:00Z"}}}]}`,
		phase, pod.Spec.Containers[0].Name, code))
}

func (k *Kubelet) setStatus(ctx context.Context, pod *corev1.Pod, status string) error {
	_, err := k.client.CoreV1().Pods(pod.Namespace).Patch(ctx, pod.Name, types.MergePatchType,
		[]byte(`{"status": `+status+`}`), metav1.PatchOptions{}, "status")
	return err
}

// Runs returns how many Pods there have been for Jobs of this name.
func (k *Kubelet) Runs(namespace, job string) int {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.runs[types.NamespacedName{Namespace: namespace, Name: job}]
}

// Pods returns a Job's Pods.
func (k *Kubelet) Pods(t testing.TB, namespace, job string) []corev1.Pod {
	t.Helper()
	pods, err := k.client.CoreV1().Pods(namespace).List(t.Context(), metav1.ListOptions{LabelSelector: batchv1.JobNameLabel + "=" + job})
	require.NoError(t, err)
	return pods.Items
}

// AwaitRunning returns the first of a Job's running Pods, by name.
func (k *Kubelet) AwaitRunning(t testing.TB, namespace, job string) *corev1.Pod {
	t.Helper()
	var running *corev1.Pod
	Await(t, func() bool {
		for _, pod := range k.Pods(t, namespace, job) {
			if running == nil && pod.Status.Phase == corev1.PodRunning {
				running = &pod
			}
		}
		return running != nil
	}, "a running Pod of %s", job)
	return running
}

// Finish ends one of a Job's running Pods with an exit code.
func (k *Kubelet) Finish(t testing.TB, namespace, job string, code int) {
	t.Helper()
	require.NoError(t, k.exit(t.Context(), k.AwaitRunning(t, namespace, job), code))
}
