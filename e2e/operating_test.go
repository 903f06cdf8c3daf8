package e2e

import (
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/e2e/internal/cluster"
)

func scrape(address string) string {
	response, err := http.Get("http://" + address + "/metrics")
	if err != nil {
		return ""
	}
	defer response.Body.Close() //nolint:errcheck // it was only read
	body, _ := io.ReadAll(response.Body)
	return string(body)
}

func hubAndSpoke(t *testing.T, hub, spoke *cluster.Cluster) {
	flags := []string{"--admission=none", "--grace=0s", "--release-kind=ConfigMap,rbac.authorization.k8s.io/ClusterRole"}
	hub.Kubectl(t, "", "create", "namespace", "argocd")
	hub.Apply(t, manifests(t, append(flags, "--side=hub")...))
	spoke.Apply(t, manifests(t, append(flags, "--side=spoke")...))
	onHub := hub.KubeconfigFor(t, "system:serviceaccount:"+home+":hookhealth-spoke", "system:serviceaccounts")
	way, metrics := cluster.NewProxy(t, onHub), cluster.FreeAddress(t)
	account := accountIn(t, spoke, home)
	controller := runIn(t, spoke, home, "--argocd-kubeconfig="+way.Kubeconfig, "--metrics-bind-address="+metrics)
	says := func(log, metric string) {
		t.Helper()
		cluster.Await(t, func() bool {
			return strings.Contains(controller.Log(t), log) && strings.Contains(scrape(metrics), metric)
		}, "%q and %q", log, metric)
	}

	namespace := spoke.NewNamespace(t)
	hook := leak(t, spoke, namespace, "gone", "first", "")
	says("there is no argocd-cm", `hookhealth_argocd_found{part="argocd-cm"} 0`)
	hub.Apply(t, "{apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-cm, namespace: argocd}}")
	says(`waiting for its CRD" resource=applications`, `hookhealth_argocd_found{part="argocd-cm"} 1`)
	says("doing nothing", `hookhealth_objects_waiting{reason="ApplicationUnknown"} 1`)
	require.True(t, hasHookFinalizer(hook), "there is no Application CRD")
	hub.InstallArgoCDObjects(t)
	cluster.Await(t, released(hook), "the release")
	says("msg=Release", `hookhealth_actions_total{action="Release",reason="ApplicationGone"} 1`)

	way.Intercept(func(w http.ResponseWriter, _ *http.Request) bool { w.WriteHeader(http.StatusBadGateway); return true })
	hook = leak(t, spoke, namespace, "gone", "second", "")
	says("read Applications: ", `hookhealth_objects_waiting{reason="ApplicationUnknown"} 1`)
	require.True(t, hasHookFinalizer(hook), "the hub does not answer")
	way.Intercept(nil)
	cluster.Await(t, released(hook), "the release")

	t.Run("other kinds are found through the Application", func(t *testing.T) {
		var results []string
		hooks := map[string]cluster.Object{}
		for kind, group := range map[string]string{"ConfigMap": "", "Secret": "", "ClusterRole": "rbac.authorization.k8s.io"} {
			hooks[kind] = spoke.Create(t, namespace, otherLeak(group, kind, namespace, "shop"))
			results = append(results, fmt.Sprintf("{group: %q, version: v1, kind: %s, namespace: %s, name: hook, hookType: PreSync}", group, kind, namespace))
		}
		hub.Create(t, "argocd", application("shop", syncState("Succeeded", results...)))
		cluster.Await(t, released(hooks["ConfigMap"]), "the ConfigMap")
		cluster.Await(t, released(hooks["ClusterRole"]), "the ClusterRole")
		require.True(t, hasHookFinalizer(hooks["Secret"]), "it is not opted in")
	})

	t.Run("a spoke does not get the rights of the hub's own controller", func(t *testing.T) {
		hub.Apply(t, manifests(t, "--admission=none"))
		canI := func(kubeconfig, verb, resource string) string {
			out, _ := exec.Command(cluster.Program(t, "kubectl"), "--kubeconfig", kubeconfig, "--cache-dir", t.TempDir(),
				"auth", "can-i", verb, resource, "--all-namespaces").Output()
			return strings.TrimSpace(string(out))
		}
		cluster.Await(t, func() bool { return canI(accountIn(t, hub, home), "delete", "jobs") == "yes" }, "the hub's own account")
		assert.Equal(t, "no", canI(onHub, "delete", "jobs"))
		assert.Equal(t, "yes", canI(onHub, "list", "applications.argoproj.io"))
	})

	t.Run("the account can do no more than it must", func(t *testing.T) {
		spoke.InstallWorkflowCRD(t)
		spoke.Create(t, namespace, workflow("", "{}"))
		as := func(args ...string) (string, error) {
			out, err := exec.Command(cluster.Program(t, "kubectl"), append([]string{"--kubeconfig", account, "--cache-dir", t.TempDir(), "-n", namespace}, args...)...).CombinedOutput()
			return string(out), err
		}
		for _, c := range [][2]string{
			{"job/first", "spec: {parallelism: 2}"},
			{"job/first", "metadata: {labels: {a: b}}"},
			{"job/first", "metadata: {finalizers: null}"},
			{"job/first", "metadata: {annotations: {argocd.argoproj.io/hook: null}}"},
			{"workflow/a", "status: {phase: Succeeded}"},
			{"workflow/a", "spec: {entrypoint: other}"},
			{"configmap/hook", "data: {a: b}"},
		} {
			out, _ := as("patch", c[0], "--type=merge", "--patch", c[1])
			assert.Contains(t, out, "hookhealth may change only", c)
		}
		out, err := as("patch", "job/first", "--type=merge", "--patch", "metadata: {annotations: {hookhealth.io/note: a}}\nspec: {ttlSecondsAfterFinished: 600}")
		require.NoError(t, err, out)
		for _, verb := range []string{"list secrets", "create jobs", "get pods", "list configmaps"} {
			out, _ := as(append([]string{"auth", "can-i"}, strings.Fields(verb)...)...)
			assert.Equal(t, "no\n", out, verb)
		}
	})
}

func otherLeak(group, kind, namespace, app string) string {
	return fmt.Sprintf(`{apiVersion: %s, kind: %s, metadata: {name: hook, %s, annotations: {%s, argocd.argoproj.io/tracking-id: "%s:%s/%[2]s:%[7]s/hook"}}}`,
		strings.TrimPrefix(group+"/v1", "/"), kind, finalized, preSync, app, group, namespace)
}

func syncState(phase string, results ...string) string {
	return fmt.Sprintf(`status: {operationState: {phase: %s, operation: {}, startedAt: "2026-01-01T00:00:00Z", syncResult: {revision: a, resources: [%s]}}}`,
		phase, strings.Join(results, ", "))
}

func uninstall(t *testing.T, c *cluster.Cluster) {
	c.InstallArgoCDObjects(t)
	c.InstallWorkflowCRD(t)
	c.Apply(t, manifests(t, byPolicy()...))
	awaitAdmission(t, c, true)
	namespace := c.NewNamespace(t)
	create := func(j job) cluster.Object {
		j.annotations = trackedBy("shop", namespace, j.name) + ", " + j.annotations
		return c.Create(t, namespace, j.String())
	}
	expired, recent := create(job{name: "expired", ttl: "0"}), create(job{name: "recent", ttl: "3600"})
	held := create(job{name: "held", metadata: finalized, annotations: postDelete + `, hookhealth.io/held: "true"`})
	spent := create(job{name: "spent", metadata: finalized, annotations: preSync + ", hookhealth.io/spent: a, hookhealth.io/stale-guard: 'true'"})
	flow := c.Create(t, namespace, workflow("", fmt.Sprintf("{secondsAfterSuccess: %d, secondsAfterFailure: 7}", parked+5)))
	cluster.Await(t, finished(expired), "the Job")

	plan := hookhealth(t, "uninstall", "--kubeconfig", c.Kubeconfig, "--dry-run")
	require.Contains(t, plan, "again:\n  Job/"+namespace+"/expired\nChanges:")
	controller := runIn(t, c, home, "--kubeconfig="+c.Kubeconfig, "--namespace-selector=none") // which leaves these objects alone
	awaitLog(t, controller, "Starting workers")
	out, err := exec.Command(binary, "uninstall", "--kubeconfig", c.Kubeconfig).CombinedOutput()
	require.Error(t, err)
	require.Regexp(t, "nothing was changed.*hookhealth-park-jobs.*the running controller", string(out))
	controller.Stop(t)

	c.Kubectl(t, manifests(t, byPolicy()...), "delete", "--wait=false", "-f", "-")
	awaitAdmission(t, c, false)
	require.Equal(t, plan, hookhealth(t, "uninstall", "--kubeconfig", c.Kubeconfig))
	cluster.Await(t, expired.Gone, "Kubernetes to honour the TTL")
	assert.Equal(t, int64(3600), recent.Field("spec", "ttlSecondsAfterFinished"))
	assert.Equal(t, map[string]any{"secondsAfterSuccess": int64(5), "secondsAfterFailure": int64(7)}, flow.Field("spec", "ttlStrategy"))
	assert.False(t, hasHookFinalizer(held))
	assert.True(t, hasHookFinalizer(spent), "Argo CD's own finalizer stays")
	assert.NotRegexp(t, "hookhealth.io/(held|spent)", fmt.Sprint(held.Get().GetAnnotations(), spent.Get().GetAnnotations()))
	assert.Contains(t, hookhealth(t, "uninstall", "--kubeconfig", c.Kubeconfig), "Nothing of hookhealth's")
}
