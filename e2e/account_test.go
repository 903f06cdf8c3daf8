package e2e

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/e2e/internal/cluster"
)

const impersonatingProject = `{apiVersion: argoproj.io/v1alpha1, kind: AppProject, metadata: {name: teams}, spec: {
  sourceRepos: ["*"], destinations: [{server: "*", namespace: "*"}],
  destinationServiceAccounts: [{server: "https://*", namespace: "test-*", defaultServiceAccount: deployer}]}}`

// impersonatedAccountIsFound runs no controller, so only admission can have parked a TTL.
func impersonatedAccountIsFound(t *testing.T, argo *cluster.ArgoCD) {
	argo.WhileStopped(t, func() {
		argo.Create(t, "argocd", impersonatingProject)
		argo.Object(t, "v1", "ConfigMap", "argocd", "argocd-cm").Patch(
			`data: {application.resourceTrackingMethod: label, application.sync.impersonation.enabled: "true"}`)
	})
	admit := func(objects string) {
		removeAdmission(t, argo.Cluster)
		argo.Apply(t, objects)
		awaitAdmission(t, argo.Cluster, true)
	}
	newApp := func() *cluster.App {
		app := argo.NewApp(t, "spec: {project: teams}")
		argo.Kubectl(t, "", "-n", app.Destination, "create", "serviceaccount", "deployer")
		argo.Kubectl(t, "", "-n", app.Destination, "create", "rolebinding", "deployer",
			"--clusterrole=cluster-admin", "--serviceaccount="+app.Destination+":deployer")
		return app
	}
	parks := func(app *cluster.App, name string) bool {
		app.Commit(job{name: name, ttl: "3600"}.String())
		app.Sync()
		app.Refresh()
		return isParked(app.Job(name))
	}
	doctorSays := func() string {
		out, _ := exec.Command(binary, "doctor", "--kubeconfig", argo.Kubeconfig).Output()
		return regexp.MustCompile(`.*\[argocd-user\]\n.*`).FindString(string(out))
	}

	shop := newApp()
	admit(manifests(t, byPolicy()...))
	require.False(t, parks(shop, "missed"), "the default user is not the one that writes")
	advice := doctorSays()
	t.Log(advice)
	require.Contains(t, advice, fmt.Sprintf("its user system:serviceaccount:%s:deployer", shop.Destination))
	admit(manifests(t, byPolicy(regexp.MustCompile(`--argocd-user=\S+`).FindAllString(advice, -1)...)...))
	assert.True(t, parks(shop, "advised"))
	assert.Empty(t, doctorSays())

	_, notes := attempt(t, 2, "manifests", "--from-cluster", "--kubeconfig", argo.Kubeconfig)
	require.Regexp(t, "pass --argocd-user for each account .* no workload in argocd", notes)
	// Nothing here starts its Pods.
	argo.Kubectl(t, "", "-n", "argocd", "create", "-f", filepath.Join(cluster.ArgoCDSource(t),
		"manifests", "base", "application-controller", "argocd-application-controller-statefulset.yaml"))
	billing := newApp()
	objects, notes := fitted(t, argo.Cluster, "--admission=policy")
	t.Log(notes)
	admit(objects)
	assert.True(t, parks(shop, "found"))
	assert.True(t, parks(billing, "found"))
	assert.Empty(t, doctorSays())
}
