package e2e

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hookhealth/hookhealth/e2e/internal/cluster"
)

// This file installs hookhealth as a user would, and stands in for the kubelet
// that would run its Deployment.

const parked = 1_900_000_000

func installBundle(t testing.TB, c *cluster.Cluster, flags ...string) {
	t.Helper()
	dir := t.TempDir()
	hookhealth(t, append([]string{"generate", "--out", dir}, flags...)...)
	c.Kubectl(t, "", "-n", "argocd", "patch", "configmap", "argocd-cm", "--patch-file", filepath.Join(dir, "argocd-cm.patch.yaml"))
}

func manifests(t testing.TB, flags ...string) string {
	t.Helper()
	return hookhealth(t, append([]string{"manifests", "--kube-version=1.34"}, flags...)...)
}

// install applies the manifests and starts the controller.
func install(t testing.TB, c *cluster.Cluster, flags ...string) *cluster.Process {
	t.Helper()
	c.Apply(t, manifests(t, flags...))
	return runDeployment(t, c, serviceAccount(t, c))
}

// serviceAccount returns a kubeconfig with only the rights that the manifests give.
func serviceAccount(t testing.TB, c *cluster.Cluster) string {
	t.Helper()
	return c.KubeconfigFor(t, "system:serviceaccount:hookhealth:hookhealth", "system:serviceaccounts")
}

// runDeployment is runReplica for a controller that must never be refused.
func runDeployment(t testing.TB, c *cluster.Cluster, kubeconfig string, more ...string) *cluster.Process {
	t.Helper()
	p := runReplica(t, c, kubeconfig, more...)
	t.Cleanup(func() { require.NotContains(t, p.Log(t), "is forbidden: User", "the controller lacks a right") })
	return p
}

// runReplica runs the controller with the Deployment's own arguments.
func runReplica(t testing.TB, c *cluster.Cluster, kubeconfig string, more ...string) *cluster.Process {
	t.Helper()
	return cluster.Run(t, nil, binary, append(deploymentArgs(t, c, kubeconfig), more...)...)
}

func deploymentArgs(t testing.TB, c *cluster.Cluster, kubeconfig string) []string {
	t.Helper()
	return append(argsIn(t, c, "hookhealth"),
		"--kubeconfig="+kubeconfig, "--metrics-bind-address=0", "--health-probe-bind-address=0")
}

// argsIn returns the arguments of the Deployment in a namespace.
func argsIn(t testing.TB, c *cluster.Cluster, namespace string) []string {
	t.Helper()
	var deployment appsv1.Deployment
	require.NoError(t, c.Client.Get(t.Context(), client.ObjectKey{Namespace: namespace, Name: "hookhealth"}, &deployment))
	return deployment.Spec.Template.Spec.Containers[0].Args
}

// mountCertificate copies the webhook's Secret to dir once it has been filled.
func mountCertificate(t testing.TB, c *cluster.Cluster, dir string) {
	t.Helper()
	mountCertificateIn(t, c, "hookhealth", dir)
}

func mountCertificateIn(t testing.TB, c *cluster.Cluster, namespace, dir string) {
	t.Helper()
	cluster.Await(t, func() bool {
		secret, err := c.Clientset.CoreV1().Secrets(namespace).Get(t.Context(), "hookhealth-webhook", metav1.GetOptions{})
		require.NoError(t, err)
		for _, name := range []string{"tls.key", "tls.crt"} {
			if len(secret.Data[name]) == 0 {
				return false
			}
			require.NoError(t, os.WriteFile(filepath.Join(dir, name), secret.Data[name], 0o600))
		}
		return true
	}, "the certificate")
}

// onLoopback points the webhook's Service at a local address. There is no
// kube-proxy here, and the API server follows an ExternalName by itself.
func onLoopback(t testing.TB, manifests, address string) string {
	t.Helper()
	for from, to := range map[string]string{
		"spec:\n  selector: {app.kubernetes.io/name: hookhealth}\n": "spec:\n  type: ExternalName\n  externalName: localhost\n",
		"      port: 443\n": "      port: " + cluster.Port(address) + "\n",
	} {
		require.Contains(t, manifests, from)
		manifests = strings.Replace(manifests, from, to, 1)
	}
	return manifests
}

// awaitAdmission waits until Jobs are parked, or are not, since a change to
// admission takes a few seconds to act.
func awaitAdmission(t testing.TB, c *cluster.Cluster, parks bool) {
	t.Helper()
	namespace := c.NewNamespace(t)
	cluster.Await(t, func() bool {
		probe := cluster.Parse(t, job{name: "probe", ttl: "1", annotations: trackedBy("probe", namespace, "probe")}.String())
		probe.SetNamespace(namespace)
		require.NoError(t, c.Client.Create(t.Context(), probe, client.DryRunAll))
		return parks == (probe.Object["spec"].(map[string]any)["ttlSecondsAfterFinished"] == int64(parked+1))
	}, "admission to change")
}

// A job is a manifest. Its command is as for [cluster.Kubelet].
type job struct {
	name, command, image, ttl string
	// These are YAML, to go inside braces.
	annotations, metadata, spec string
}

func (j job) String() string {
	return fmt.Sprintf(`apiVersion: batch/v1
kind: Job
metadata: {name: %s, annotations: {%s}, %s}
spec: {backoffLimit: 0, ttlSecondsAfterFinished: %s, template: {spec: {restartPolicy: Never,
  containers: [{name: main, image: %q, command: [%q]}]}}, %s}`,
		j.name, j.annotations, j.metadata, cmp.Or(j.ttl, "null"), cmp.Or(j.image, "task:1"), cmp.Or(j.command, "true"), j.spec)
}

func trackedBy(app, namespace, job string) string {
	return fmt.Sprintf(`argocd.argoproj.io/tracking-id: "%s:batch/Job:%s/%s"`, app, namespace, job)
}

const (
	preSync    = "argocd.argoproj.io/hook: PreSync"
	postDelete = "argocd.argoproj.io/hook: PostDelete"
	finalized  = "finalizers: [argocd.argoproj.io/hook-finalizer]"
	cascades   = "metadata: {finalizers: [resources-finalizer.argocd.argoproj.io]}"
	selfHeals  = "spec: {syncPolicy: {automated: {prune: true, selfHeal: true}}}"
)

func configMap(value string) string {
	return fmt.Sprintf("apiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings}\ndata: {value: %q}", value)
}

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
