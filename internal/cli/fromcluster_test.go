package cli_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/internal/cli"
	"github.com/hookhealth/hookhealth/internal/testutil/fakecluster"
)

// fromCluster runs manifests on a Kubernetes 1.36 whose Argo CD has this image tag.
func fromCluster(t *testing.T, tag string, flags ...string) (code int, stdout, stderr string) {
	const controller = `items: [{spec: {template: {spec: {serviceAccountName: cd,
  containers: [{command: [argocd-application-controller], image: "argocd:%s"}]}}}}]`
	kubeconfig := fakecluster.Serve(t, map[string]string{
		"/version":                              "gitVersion: v1.36.0",
		"/apis/admissionregistration.k8s.io/v1": "resources: [{kind: MutatingAdmissionPolicy}, {kind: MutatingAdmissionPolicyBinding}]",

		"/api/v1/namespaces/argocd/configmaps/argocd-cm": "data: {installationID: blue}",
		"/apis/apps/v1/namespaces/argocd/statefulsets":   fmt.Sprintf(controller, tag),
		"/apis/apps/v1/namespaces/argocd/deployments":    "items: []",
	})
	var out, notes strings.Builder
	code = cli.Run(append([]string{"manifests", "--from-cluster", "--kubeconfig", kubeconfig}, flags...), nil, &out, &notes)
	return code, out.String(), notes.String()
}

func TestWhatIsFoundReachesTheController(t *testing.T) {
	code, stdout, stderr := fromCluster(t, "v3.5.1", "--hold-delete-hooks")
	assert.Zero(t, code, stderr)
	for _, arg := range []string{
		"--argocd-version=3.5.1", "--installation-id=blue", "--argocd-user=system:serviceaccount:argocd:cd",
	} {
		assert.Contains(t, stdout, "- "+arg+"\n")
		assert.Contains(t, stderr, "chose "+arg+", since")
	}
	assert.NotContains(t, stdout, "kubeconfig")
}

func TestAGivenFlagWins(t *testing.T) {
	_, stdout, _ := fromCluster(t, "v3.5.1", "--keep-jobs=always", "--argocd-user=me", "--admission=policy")
	assert.Contains(t, stdout, "- --keep-jobs=always\n")
	assert.Contains(t, stdout, "- --webhook=false\n")
	assert.NotContains(t, stdout, "argocd:cd")
}

func TestTheFoundVersionDecides(t *testing.T) {
	for tag, createsOnce := range map[string]bool{"v3.5.1": true, "v3.6.7": false, "latest": true} {
		_, stdout, _ := fromCluster(t, tag, "--admission=policy")
		assert.Equal(t, createsOnce, strings.Contains(stdout, "hookhealth-create-once"), tag)
	}
	for _, tag := range []string{"v2.14.3", "latest"} {
		code, stdout, stderr := fromCluster(t, tag, "--hold-delete-hooks")
		assert.Equal(t, 2, code, tag)
		assert.Empty(t, stdout)
		assert.Contains(t, stderr, "--hold-delete-hooks needs")
	}
}

func TestUnderLabelTrackingAnUnknownUserMustBeGiven(t *testing.T) {
	kubeconfig := fakecluster.Serve(t, map[string]string{
		"/version": "gitVersion: v1.34.0",

		"/api/v1/namespaces/argocd/configmaps/argocd-cm": "data: {application.resourceTrackingMethod: label}",
		"/apis/apps/v1/namespaces/argocd/statefulsets":   "403",
		"/apis/apps/v1/namespaces/argocd/deployments":    "403",
	})
	for flag, want := range map[string]int{"--admission=webhook": 2, "--argocd-user=me": 0, "--admission=none": 0, "--dry-run": 0} {
		var out, notes strings.Builder
		assert.Equal(t, want, cli.Run([]string{"manifests", "--from-cluster", "--kubeconfig", kubeconfig, flag}, nil, &out, &notes), flag)
		assert.Equal(t, want == 2, out.Len() == 0, flag)
		assert.Equal(t, want == 2, strings.Contains(notes.String(), "pass --argocd-user for each account"), notes.String())
	}
}

func TestUninstallFailsOnAServerThatHasNoJobs(t *testing.T) {
	var stdout, stderr strings.Builder
	assert.Equal(t, 2, cli.Run([]string{"uninstall", "--kubeconfig", fakecluster.Serve(t, nil)}, nil, &stdout, &stderr))
	assert.Empty(t, stdout.String())
	assert.Contains(t, stderr.String(), "list jobs: ")
}

func TestAClusterThatRefusesGetsTheNextStep(t *testing.T) {
	refusing := func(status int) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) })
	}
	for advice, server := range map[string]*httptest.Server{
		"log in to the cluster again":     httptest.NewServer(refusing(http.StatusUnauthorized)),
		"ask the cluster's administrator": httptest.NewServer(refusing(http.StatusForbidden)),
		// Nothing trusts this one's certificate.
		"make sure that kubectl reaches": httptest.NewTLSServer(refusing(http.StatusOK)),
	} {
		t.Cleanup(server.Close)
		kubeconfig := filepath.Join(t.TempDir(), "kubeconfig")
		text := "{current-context: c, contexts: [{name: c, context: {cluster: c, user: u}}], users: [{name: u, user: {token: t}}], " +
			"clusters: [{name: c, cluster: {server: '" + server.URL + "'}}]}"
		require.NoError(t, os.WriteFile(kubeconfig, []byte("# A test's.\n"+text), 0o600))
		for _, line := range []string{"doctor", "uninstall --dry-run", "manifests --from-cluster"} {
			var stderr strings.Builder
			assert.Equal(t, 2, cli.Run(append(strings.Fields(line), "--kubeconfig", kubeconfig), nil, io.Discard, &stderr))
			assert.Contains(t, stderr.String(), advice, line)
		}
	}
}
