package cluster

import (
	"cmp"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/internal/argocd"
)

// ArgoCDUser is who Argo CD's application controller writes as.
const ArgoCDUser = "system:serviceaccount:argocd:argocd-application-controller"

// ArgoCD is Redis, a repo server and an application controller.
type ArgoCD struct {
	*Cluster
	Version    argocd.Version
	Proxy      *Proxy
	Controller *Process
	// SecondWay is another address of the API server, which Argo CD can take for another cluster.
	SecondWay *Proxy

	start func() *Process
	// startServer starts Argo CD's API server at an address.
	startServer func(t testing.TB, address string)
	// first is an empty Application.
	first *App
}

const argoCDObjects = `
apiVersion: v1
kind: Namespace
metadata: {name: argocd}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: argocd-cm, namespace: argocd, labels: {app.kubernetes.io/part-of: argocd}}
---
apiVersion: v1
kind: Secret
metadata: {name: argocd-secret, namespace: argocd, labels: {app.kubernetes.io/part-of: argocd}}
stringData: {server.secretkey: test}
---
apiVersion: argoproj.io/v1alpha1
kind: AppProject
metadata: {name: default, namespace: argocd}
spec:
  sourceRepos: ["*"]
  sourceNamespaces: ["*"]
  destinations: [{server: "*", namespace: "*"}]
  clusterResourceWhitelist: [{group: "*", kind: "*"}]
`

const workflowCRD = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: workflows.argoproj.io}
spec:
  group: argoproj.io
  scope: Namespaced
  names: {kind: Workflow, plural: workflows}
  versions:
    - name: v1alpha1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec: {type: object, x-kubernetes-preserve-unknown-fields: true}
            status: {type: object, x-kubernetes-preserve-unknown-fields: true}
`

// InstallWorkflowCRD installs a CRD with no controller. Tests write the status.
func (c *Cluster) InstallWorkflowCRD(t testing.TB) {
	t.Helper()
	c.InstallCRD(t, workflowCRD)
}

// InstallCRD applies a CRD, and waits until it is served.
func (c *Cluster) InstallCRD(t testing.TB, manifest string) {
	t.Helper()
	c.Apply(t, manifest)
	c.awaitCRDs(t)
}

// InstallArgoCDObjects installs Argo CD's CRDs and settings, and starts nothing.
func (c *Cluster) InstallArgoCDObjects(t testing.TB) {
	t.Helper()
	crds := filepath.Join(ArgoCDSource(t), "manifests", "crds")
	c.Kubectl(t, "", "create", "-f", filepath.Join(crds, "application-crd.yaml"), "-f", filepath.Join(crds, "appproject-crd.yaml"))
	c.awaitCRDs(t)
	c.Apply(t, argoCDObjects)
}

func (c *Cluster) awaitCRDs(t testing.TB) {
	Await(t, func() bool {
		const conditions = `{{range .items}}[{{range .status.conditions}}{{.type}}={{.status}} {{end}}]{{end}}`
		states := c.Kubectl(t, "", "get", "crd", "-o", "go-template="+conditions)
		return strings.Count(states, "Established=True") == strings.Count(states, "[")
	}, "the CRDs")
}

// Apply applies YAML.
func (c *Cluster) Apply(t testing.TB, yaml string) {
	t.Helper()
	c.Kubectl(t, yaml, "apply", "-f", "-")
}

// StartArgoCD starts the Argo CD in ARGOCD_BIN, after [Cluster.InstallArgoCDObjects].
// Each setting, such as "NAME=value", is added to its environment.
func (c *Cluster) StartArgoCD(t testing.TB, settings ...string) *ArgoCD {
	t.Helper()
	version, err := argocd.ParseVersion(cmp.Or(os.Getenv("ARGOCD_VERSION"), LinkedArgoCD))
	require.NoError(t, err)
	a := &ArgoCD{Cluster: c, Version: version, Proxy: NewProxy(t, c.KubeconfigFor(t, ArgoCDUser, "system:masters"))}
	// A proxy cannot close while Argo CD still watches through it, so it starts first and stops last.
	a.SecondWay = NewProxy(t, c.Kubeconfig)

	redis, repoServer := FreeAddress(t), FreeAddress(t)
	Run(t, nil, Program(t, "redis-server"), "--bind", "127.0.0.1", "--port", Port(redis), "--save", "")
	env := slices.Clip(append(argoCDEnv(t, a.Proxy.Kubeconfig), settings...))
	Run(t, append(env, "ARGOCD_BINARY_NAME=argocd-repo-server"), Env(t, "ARGOCD_BIN"),
		"--address=127.0.0.1", "--port="+Port(repoServer), "--metrics-address=127.0.0.1", "--metrics-port="+Port(FreeAddress(t)),
		"--redis="+redis, "--tlsciphers=TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384", "--loglevel=warn")
	Await(t, func() bool { return listens(redis) && listens(repoServer) }, "the repo server")

	a.start = func() *Process {
		return Run(t, append(env, "ARGOCD_BINARY_NAME=argocd-application-controller"), Env(t, "ARGOCD_BIN"),
			"--namespace=argocd", "--application-namespaces=*", "--redis="+redis, "--repo-server="+repoServer,
			"--metrics-port="+Port(FreeAddress(t)), "--self-heal-timeout-seconds=1", "--loglevel=warn")
	}
	a.startServer = func(t testing.TB, address string) {
		Run(t, append(env, "ARGOCD_BINARY_NAME=argocd-server"), Env(t, "ARGOCD_BIN"),
			"--address=127.0.0.1", "--port="+Port(address), "--metrics-address=127.0.0.1", "--metrics-port="+Port(FreeAddress(t)),
			"--namespace=argocd", "--redis="+redis, "--repo-server="+repoServer, "--insecure", "--disable-auth", "--loglevel=warn")
	}
	a.Controller = a.start()
	c.keepAwake(t)

	a.first = a.NewApp(t, "")
	a.awaitReady(t)
	return a
}

// awaitReady is needed because, just after it starts, Argo CD can miss its own project.
func (a *ArgoCD) awaitReady(t testing.TB) {
	Await(t, func() bool { a.first.Refresh(); return a.first.Synced() }, "Argo CD to be ready")
}

// AwaitJobCache returns once Argo CD's cache has every change that was made to a Job so
// far. One watch brings them all in order, so it is enough that it has a later Job.
func (a *ArgoCD) AwaitJobCache(t testing.TB) {
	t.Helper()
	const later = `apiVersion: batch/v1
kind: Job
metadata: {name: later}
spec: {completions: 0, template: {spec: {restartPolicy: Never, containers: [{name: main, image: task}]}}}`
	app := a.NewApp(t, "", later)
	app.Sync()
	Await(t, func() bool { app.Refresh(); return app.Synced() }, "Argo CD's cache")
}

// CLI runs the argocd command, against an API server that lasts until the test ends.
func (a *ArgoCD) CLI(t testing.TB, args ...string) string {
	t.Helper()
	address := FreeAddress(t)
	a.startServer(t, address)
	Await(t, func() bool { return listens(address) }, "Argo CD's API server")
	cmd := exec.Command(Env(t, "ARGOCD_BIN"), append(args, "--server="+address, "--plaintext")...)
	cmd.Env = []string{"ARGOCD_BINARY_NAME=argocd", "HOME=" + t.TempDir()}
	return Output(t, cmd)
}

// WhileStopped runs f with the application controller down.
func (a *ArgoCD) WhileStopped(t testing.TB, f func()) {
	a.Controller.Kill()
	defer func() {
		a.Controller = a.start()
		a.awaitReady(t)
	}()
	f()
}

// ArgoCDScripts returns a folder with those that Argo CD's repo server runs. They are not executable in the module cache.
func ArgoCDScripts(t testing.TB) string {
	scripts := t.TempDir()
	for _, name := range []string{"gpg-wrapper.sh", "git-verify-wrapper.sh"} {
		if content, err := os.ReadFile(filepath.Join(ArgoCDSource(t), "hack", name)); err == nil {
			require.NoError(t, os.WriteFile(filepath.Join(scripts, name), content, 0o700))
		}
	}
	return scripts
}

func argoCDEnv(t testing.TB, kubeconfig string) []string {
	env := []string{
		"KUBECONFIG=" + kubeconfig, "ARGOCD_FAKE_IN_CLUSTER=true", "ARGOCD_GPG_ENABLED=false",
		"ARGOCD_K8S_CLIENT_QPS=500", "ARGOCD_K8S_CLIENT_BURST=1000",
		fmt.Sprintf("PATH=%s%c%s", ArgoCDScripts(t), os.PathListSeparator, os.Getenv("PATH")),
	}
	for _, name := range []string{"ARGOCD_TLS_DATA_PATH", "ARGOCD_SSH_DATA_PATH", "ARGOCD_GNUPGHOME", "ARGOCD_PLUGINSOCKFILEPATH", "TMPDIR"} {
		env = append(env, name+"="+t.TempDir())
	}
	// Repo servers that start together would race for one socket.
	sockets, err := os.MkdirTemp("", "") //nolint:usetesting // a socket's path has no room for a test's name
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, os.RemoveAll(sockets)) })
	return slices.Clip(append(env, "ARGOCD_ASK_PASS_SOCK="+filepath.Join(sockets, "ask")))
}

// Port returns the port of an address.
func Port(address string) string {
	_, port, _ := net.SplitHostPort(address)
	return port
}

func listens(address string) bool {
	connection, err := net.Dial("tcp", address)
	return err == nil && connection.Close() == nil
}

// LinkedArgoCD is the version of Argo CD in go.mod.
const LinkedArgoCD = "3.6.7"

// ArgoCDSource returns the source tree of the Argo CD under test: ARGOCD_SRC,
// or else the module in go.mod.
func ArgoCDSource(t testing.TB) string {
	t.Helper()
	if dir := os.Getenv("ARGOCD_SRC"); dir != "" {
		return dir
	}
	return LinkedArgoCDSource(t)
}

// LinkedArgoCDSource returns the folder of the module in go.mod.
func LinkedArgoCDSource(t testing.TB) string {
	t.Helper()
	return strings.TrimSpace(Output(t, exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/argoproj/argo-cd/v3")))
}
