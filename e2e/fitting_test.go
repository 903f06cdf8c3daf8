package e2e

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hookhealth/hookhealth/e2e/internal/cluster"
)

// This file tests installs that are fitted to their cluster.

// attempt runs hookhealth, which must end with the given code.
func attempt(t testing.TB, wantCode int, args ...string) (stdout, stderr string) {
	t.Helper()
	var notes strings.Builder
	cmd := exec.Command(binary, args...)
	cmd.Stderr = &notes
	out, _ := cmd.Output()
	require.Equal(t, wantCode, cmd.ProcessState.ExitCode(), notes.String())
	return string(out), notes.String()
}

func fitted(t testing.TB, c *cluster.Cluster, flags ...string) (objects, notes string) {
	t.Helper()
	return attempt(t, 0, append([]string{"manifests", "--from-cluster", "--kubeconfig", c.Kubeconfig, "--grace=0s"}, flags...)...)
}

func installedBy(id string) string { return "argocd.argoproj.io/installation-id: " + id }

// parksFor reports whether admission parks a Job of the Argo CD with this ID.
func parksFor(t testing.TB, c *cluster.Cluster, namespace, id string) bool {
	t.Helper()
	annotations := trackedBy("probe", namespace, "probe") + ", " + installedBy(id)
	probe := cluster.Parse(t, job{name: "probe", ttl: "1", annotations: annotations}.String())
	probe.SetNamespace(namespace)
	require.NoError(t, c.Client.Create(t.Context(), probe, client.DryRunAll))
	return probe.Object["spec"].(map[string]any)["ttlSecondsAfterFinished"] != int64(1)
}

const exampleCRD = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: %[1]s.example.com},
  spec: {group: example.com, scope: Namespaced, names: {kind: %[2]s, plural: %[1]s},
    versions: [{name: %[3]s, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}`

func fromCluster(t *testing.T, c *cluster.Cluster) {
	_, notes := attempt(t, 2, "manifests", "--from-cluster", "--kubeconfig", c.Kubeconfig)
	require.Contains(t, notes, "there is no argocd-cm in the namespace argocd; pass --argocd-namespace")

	c.InstallArgoCDObjects(t)
	_, notes = fitted(t, c)
	require.Contains(t, notes, "since no workload in argocd runs argocd-application-controller")

	// These are Argo CD's own manifests. Nothing here starts their Pods.
	base := filepath.Join(cluster.ArgoCDSource(t), "manifests", "base")
	c.Kubectl(t, "", "-n", "argocd", "create",
		"-f", filepath.Join(base, "application-controller", "argocd-application-controller-statefulset.yaml"),
		"-f", filepath.Join(base, "config", "argocd-cmd-params-cm.yaml"))
	c.Kubectl(t, "", "-n", "argocd", "set", "image", "statefulset/argocd-application-controller", "*=example.com/argocd:v3.5.1")
	c.Object(t, "v1", "ConfigMap", "argocd", "argocd-cmd-params-cm").Patch(`data: {controller.diff.server.side: "true"}`)
	c.Object(t, "v1", "ConfigMap", "argocd", "argocd-cm").Patch("data: {installationID: blue}")
	c.Apply(t, fmt.Sprintf(exampleCRD, "octopi", "Octopus", "v1"))
	c.Kubectl(t, "", "wait", "--for=condition=Established", "crd/octopi.example.com")

	objects, notes := fitted(t, c, "--admission=policy", "--hold-delete-hooks", "--release-kind=example.com/Octopus,example.com/Backup")
	t.Log(notes)
	assert.NotContains(t, notes, "feature gate")
	assert.Contains(t, notes, "the cluster has no example.com/Backup yet")
	assert.Contains(t, objects, "resources: [octopi]")
	assert.Contains(t, objects, "hookhealth-create-once")
	c.Apply(t, objects)
	assert.Subset(t, argsIn(t, c, home), []string{
		"--argocd-version=3.5.1", "--installation-id=blue", "--argocd-user=" + cluster.ArgoCDUser,
		"--argocd-server-side-diff=true",
	})
	controller := runIn(t, c, home)
	namespace := c.NewNamespace(t)
	cluster.Await(t, func() bool { return parksFor(t, c, namespace, "blue") }, "admission")
	cluster.Await(t, released(leak(t, c, namespace, "gone", "first", installedBy("blue"))), "the release")

	t.Run("the Pod passes the restricted profile with no fixed user", func(t *testing.T) {
		template := c.Kubectl(t, "", "-n", "hookhealth", "get", "deployment", "hookhealth", "-o", "jsonpath={.spec.template.spec}")
		assert.NotRegexp(t, "runAsUser|runAsGroup|fsGroup", template)
		pod := `{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "probe"}, "spec": ` + template + "}"
		c.Kubectl(t, pod, "-n", "hookhealth", "create", "--dry-run=server", "-f", "-")
	})

	t.Run("an absent CRD is waited for", func(t *testing.T) {
		awaitLog(t, controller, `waiting for its CRD" kind=example.com/Backup`)
		// The group is known already, and this version of it is new.
		c.Apply(t, fmt.Sprintf(exampleCRD, "backups", "Backup", "v2"))
		c.Kubectl(t, "", "wait", "--for=condition=Established", "crd/backups.example.com")
		c.Apply(t, strings.NewReplacer("example.com/v1", "example.com/v2", "name: hook,", "name: hook, namespace: "+namespace+",",
			preSync, preSync+", "+installedBy("blue")).Replace("---\n"+otherLeak("example.com", "Backup", namespace, "shop")))
		result := fmt.Sprintf("{group: example.com, version: v2, kind: Backup, namespace: %s, name: hook, hookType: PreSync}", namespace)
		c.Create(t, "argocd", application("shop", syncState("Succeeded", result)))
		cluster.Await(t, released(c.Object(t, "example.com/v2", "Backup", namespace, "hook")), "the release")
	})

	t.Run("forbidden is not absent", func(t *testing.T) {
		user := c.KubeconfigFor(t, "developer")
		_, notes := attempt(t, 2, "manifests", "--from-cluster", "--kubeconfig", user)
		assert.Contains(t, notes, "you may not get the ConfigMap argocd/argocd-cm")
		_, notes = attempt(t, 0, "manifests", "--from-cluster", "--kubeconfig", user, "--installation-id=blue")
		assert.Contains(t, notes, "you may not list statefulsets or deployments in argocd")

		// The controller's account can change Jobs, and cannot see admission.
		_, notes = attempt(t, 2, "uninstall", "--kubeconfig", accountIn(t, c, home))
		assert.Regexp(t, "nothing was changed.*lack the right to list mutatingwebhookconfigurations.*bindings.*leases", notes)
	})
}

// One install has the webhook and the other has policies. Both Argo CDs write as
// the same user, as they can on a spoke.
func twoInstalls(t *testing.T, c *cluster.Cluster) {
	c.InstallArgoCDObjects(t)
	c.Object(t, "v1", "ConfigMap", "argocd", "argocd-cm").Patch("data: {installationID: blue}")
	c.Kubectl(t, "", "create", "namespace", "argocd-green")
	c.Kubectl(t, "", "-n", "argocd-green", "create", "configmap", "argocd-cm", "--from-literal=installationID=green")
	self := "--argocd-user=" + c.Kubectl(t, "", "auth", "whoami", "-o", "jsonpath={.status.userInfo.username}")
	namespace := c.NewNamespace(t)
	parks := func(id string, want bool) func() bool {
		return func() bool { return parksFor(t, c, namespace, id) == want }
	}

	blue, _ := fitted(t, c, self, "--admission=policy")
	c.Apply(t, blue)
	blueController := runIn(t, c, home)
	cluster.Await(t, parks("blue", true), "blue's policy")
	require.Condition(t, parks("green", false), "blue leaves green's Jobs alone")

	service := newService(t)
	green, _ := fitted(t, c, self, "--namespace=green", "--argocd-namespace=argocd-green")
	// Unlike apply, create fails on a name that is taken.
	c.Kubectl(t, service.into(t, green), "create", "-f", "-")
	service.run(t, c, "green")
	cluster.Await(t, parks("green", true), "green's webhook")
	require.Condition(t, parks("red", false), "neither parks the Jobs of a third")

	jobs := map[string]cluster.Object{}
	for _, id := range []string{"blue", "green"} {
		cluster.Await(t, released(leak(t, c, namespace, "gone", "hook-"+id, installedBy(id))), "%s's controller", id)
		annotations := trackedBy("shop", namespace, id) + ", " + installedBy(id)
		jobs[id] = c.Create(t, namespace, job{name: id, ttl: "3600", annotations: annotations}.String())
	}

	_, notes := attempt(t, 2, "uninstall", "--kubeconfig", c.Kubeconfig, "--namespace=green", "--installation-id=green")
	require.Contains(t, notes, "put it back: MutatingWebhookConfiguration hookhealth.green, the running controller")

	blueController.Stop(t)
	c.Kubectl(t, blue, "delete", "--wait=false", "-f", "-")
	cluster.Await(t, parks("blue", false), "green to leave blue's Jobs alone")
	attempt(t, 0, "uninstall", "--kubeconfig", c.Kubeconfig, "--namespace=hookhealth", "--installation-id=blue")
	assert.Equal(t, int64(3600), jobs["blue"].Field("spec", "ttlSecondsAfterFinished"))
	assert.Equal(t, int64(parked+3600), jobs["green"].Field("spec", "ttlSecondsAfterFinished"))
	require.Condition(t, parks("green", true))
	cluster.Await(t, released(leak(t, c, namespace, "gone", "last", installedBy("green"))), "green's controller")
}

// The hub serves the API of mutating policies, and would run none.
func runsOnHub(t *testing.T, hub, spoke *cluster.Cluster) {
	hub.InstallArgoCDObjects(t)
	_, notes := fitted(t, hub, "--admission=policy")
	require.Regexp(t, "kept your --admission=policy, although .* has its feature gate off", notes)

	const own = "hookhealth-prod"
	spoke.Kubectl(t, "", "-n", "kube-system", "create", "serviceaccount", "argocd-manager")
	for side, c := range map[string]*cluster.Cluster{"hub": hub, "spoke": spoke} {
		objects, _ := fitted(t, spoke, "--argocd-kubeconfig", hub.Kubeconfig, "--side", side, "--runs-on=hub", "--namespace", own)
		c.Apply(t, objects)
	}
	require.True(t, spoke.Object(t, "apps/v1", "Deployment", own, "hookhealth").Gone())
	require.Subset(t, argsIn(t, hub, own), []string{
		"--kubeconfig=/remote/kubeconfig", "--argocd-kubeconfig=in-cluster",
		"--argocd-user=system:serviceaccount:kube-system:argocd-manager",
	})
	// These stand for the two credentials that a kubelet would mount.
	runIn(t, hub, own, "--kubeconfig="+accountIn(t, spoke, own), "--argocd-kubeconfig="+accountIn(t, hub, own))

	awaitAdmission(t, spoke, true)
	namespace := spoke.NewNamespace(t)
	app := hub.Create(t, "argocd", application("shop", syncState("Running")))
	hook := leak(t, spoke, namespace, "shop", "hook", "")
	expired := spoke.Create(t, namespace, job{name: "seed", ttl: "0", annotations: trackedBy("gone", namespace, "seed")}.String())
	cluster.Await(t, expired.Gone, "the parked TTL to be honoured")
	require.True(t, hasHookFinalizer(hook), "a sync is in flight on the hub")
	app.Patch(syncState("Succeeded"))
	cluster.Await(t, released(hook), "the release")
	assert.True(t, spoke.Object(t, "coordination.k8s.io/v1", "Lease", own, "hookhealth").Exists(), "uninstall looks for it there")
}
