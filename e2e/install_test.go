package e2e

import (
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

const (
	parked = 1_900_000_000
	// home is the namespace of an install that names none.
	home = "hookhealth"
)

func installBundle(t testing.TB, c *cluster.Cluster, flags ...string) {
	t.Helper()
	dir := t.TempDir()
	hookhealth(t, append([]string{"generate", "--out", dir}, flags...)...)
	c.Kubectl(t, "", "-n", "argocd", "patch", "configmap", "argocd-cm", "--patch-file", filepath.Join(dir, "argocd-cm.patch.yaml"))
}

func manifests(t testing.TB, flags ...string) string {
	t.Helper()
	return hookhealth(t, append([]string{"manifests"}, flags...)...)
}

// byPolicy adds the flags that choose a policy, for a cluster with [cluster.RunPolicies].
func byPolicy(flags ...string) []string {
	return append(flags, "--admission=policy", "--kube-version=1.34")
}

// install applies manifests that have no webhook, and starts the controller.
func install(t testing.TB, c *cluster.Cluster, flags ...string) *cluster.Process {
	t.Helper()
	c.Apply(t, manifests(t, flags...))
	return runIn(t, c, home)
}

// installWithWebhook returns once the webhook acts.
func installWithWebhook(t testing.TB, c *cluster.Cluster, flags ...string) *cluster.Process {
	t.Helper()
	service := newService(t)
	c.Apply(t, service.into(t, manifests(t, flags...)))
	controller := service.run(t, c, home)
	awaitAdmission(t, c, true)
	return controller
}

// removeAdmission leaves the rest of an install, for the next one to be applied over.
func removeAdmission(t testing.TB, c *cluster.Cluster) {
	t.Helper()
	c.Kubectl(t, "", "delete", "--all", "mutatingwebhookconfigurations,mutatingadmissionpolicybindings,validatingadmissionpolicybindings")
	awaitAdmission(t, c, false)
}

func isInstalled(t testing.TB, c *cluster.Cluster) bool {
	return c.Object(t, "apps/v1", "Deployment", home, "hookhealth").Exists()
}

// accountIn returns a kubeconfig with only the rights that the manifests give.
func accountIn(t testing.TB, c *cluster.Cluster, namespace string) string {
	t.Helper()
	return c.KubeconfigFor(t, "system:serviceaccount:"+namespace+":hookhealth", "system:serviceaccounts")
}

// runIn is runReplica for a controller that must never be refused.
func runIn(t testing.TB, c *cluster.Cluster, namespace string, more ...string) *cluster.Process {
	t.Helper()
	p := runReplica(t, c, namespace, more...)
	t.Cleanup(func() { require.NotContains(t, p.Log(t), "is forbidden: User", "the controller lacks a right") })
	return p
}

// runReplica runs the controller of the install in a namespace, as its Deployment says.
func runReplica(t testing.TB, c *cluster.Cluster, namespace string, more ...string) *cluster.Process {
	t.Helper()
	return cluster.Run(t, nil, binary, append(podArgs(t, c, namespace), more...)...)
}

func podArgs(t testing.TB, c *cluster.Cluster, namespace string) []string {
	t.Helper()
	return append(argsIn(t, c, namespace),
		"--kubeconfig="+accountIn(t, c, namespace), "--metrics-bind-address=0", "--health-probe-bind-address=0")
}

// argsIn returns the arguments of the Deployment in a namespace.
func argsIn(t testing.TB, c *cluster.Cluster, namespace string) []string {
	t.Helper()
	var deployment appsv1.Deployment
	require.NoError(t, c.Client.Get(t.Context(), client.ObjectKey{Namespace: namespace, Name: "hookhealth"}, &deployment))
	return deployment.Spec.Template.Spec.Containers[0].Args
}

// A service stands in for the webhook's Service, and for the mount of its certificate.
type service struct{ address, certs string }

func newService(t testing.TB) service { return service{cluster.FreeAddress(t), t.TempDir()} }

// into points manifests at the service. There is no kube-proxy here, and the API server
// follows an ExternalName by itself. On a busy machine, the webhook must not time out.
func (s service) into(t testing.TB, manifests string) string {
	t.Helper()
	for from, to := range map[string]string{
		"spec:\n  selector: {app.kubernetes.io/name: hookhealth}\n": "spec:\n  type: ExternalName\n  externalName: localhost\n",
		"      port: 443\n":     "      port: " + cluster.Port(s.address) + "\n",
		"  timeoutSeconds: 2\n": "  timeoutSeconds: 30\n",
	} {
		require.Contains(t, manifests, from)
		manifests = strings.Replace(manifests, from, to, 1)
	}
	return manifests
}

// run is runIn for a controller that serves the webhook.
func (s service) run(t testing.TB, c *cluster.Cluster, namespace string) *cluster.Process {
	t.Helper()
	controller := runIn(t, c, namespace, s.flags()...)
	s.mount(t, c, namespace)
	return controller
}

func (s service) flags() []string {
	return []string{"--webhook-bind-address=" + s.address, "--cert-dir=" + s.certs}
}

// mount copies the webhook's Secret to the controller once it has been filled.
func (s service) mount(t testing.TB, c *cluster.Cluster, namespace string) {
	t.Helper()
	cluster.Await(t, func() bool {
		secret, err := c.Clientset.CoreV1().Secrets(namespace).Get(t.Context(), "hookhealth-webhook", metav1.GetOptions{})
		require.NoError(t, err)
		for _, name := range []string{"tls.key", "tls.crt"} {
			if len(secret.Data[name]) == 0 {
				return false
			}
			require.NoError(t, os.WriteFile(filepath.Join(s.certs, name), secret.Data[name], 0o600))
		}
		return true
	}, "the certificate")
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
