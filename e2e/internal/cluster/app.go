package cluster

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"
)

// An App is an Application, with a Git repository and a namespace of its own.
type App struct {
	Object
	// Destination is the namespace that it deploys to, and Repo its repository.
	Destination, Repo string

	argo *ArgoCD
}

var namespaces atomic.Int64

// NewNamespace creates a namespace with the label team=test.
func (c *Cluster) NewNamespace(t testing.TB) string {
	t.Helper()
	return c.newNamespaceOf(t, "test")
}

func (c *Cluster) newNamespaceOf(t testing.TB, team string) string {
	t.Helper()
	name := fmt.Sprint("test-", namespaces.Add(1))
	c.Create(t, "", "{apiVersion: v1, kind: Namespace, metadata: {name: "+name+", labels: {team: "+team+"}}}")
	c.awaitAccount(t, name)
	return name
}

// awaitAccount waits until a namespace has the ServiceAccount that its Pods need.
func (c *Cluster) awaitAccount(t testing.TB, namespace string) {
	t.Helper()
	Await(t, c.Object(t, "v1", "ServiceAccount", namespace, "default").Exists, "the default account of %s", namespace)
}

// NewApp commits manifests and creates an Application for them. The YAML in
// fields is laid over it.
func (a *ArgoCD) NewApp(t testing.TB, fields string, manifests ...string) *App {
	t.Helper()
	return a.NewAppOf(t, "test", fields, manifests...)
}

// NewAppOf is NewApp in a namespace with another team's label.
func (a *ArgoCD) NewAppOf(t testing.TB, team, fields string, manifests ...string) *App {
	t.Helper()
	app := &App{argo: a, Destination: a.newNamespaceOf(t, team), Repo: filepath.Join(t.TempDir(), "repo")}
	app.t = t
	require.NoError(t, os.Mkdir(app.Repo, 0o700))
	app.git("init", "--quiet", "--initial-branch=main")
	app.Push(manifests...)

	u := Parse(t, fmt.Sprintf(`
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: %[1]s, namespace: argocd}
spec:
  project: default
  source: {repoURL: "file://%[2]s", path: ., targetRevision: main}
  destination: {server: "https://kubernetes.default.svc", namespace: %[1]s}`, app.Destination, app.Repo))
	var extra map[string]map[string]any
	require.NoError(t, yaml.Unmarshal([]byte(fields), &extra))
	for section, values := range extra {
		maps.Copy(u.Object[section].(map[string]any), values)
	}
	require.NoError(t, a.Client.Create(t.Context(), u))
	app.Object = a.Object(t, u.GetAPIVersion(), u.GetKind(), u.GetNamespace(), u.GetName())
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(a.Kubectl(t, "", "get", "--ignore-not-found", "-o", "yaml", "-n", app.Namespace, "application", app.Name),
				a.Kubectl(t, "", "get", "-o", "yaml", "-n", app.Destination, "jobs"), a.Kubectl(t, "", "get", "-n", app.Destination, "events"))
		}
		// So that a loop of self-healing does not slow the tests after this one.
		a.Kubectl(t, "", "delete", "--wait=false", "--ignore-not-found", "-n", app.Namespace, "application", app.Name)
	})
	return app
}

func (app *App) git(args ...string) string {
	cmd := exec.Command("git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
	cmd.Dir, cmd.Env = app.Repo, []string{"PATH=" + os.Getenv("PATH")}
	return strings.TrimSpace(Output(app.t, cmd))
}

// Push replaces the manifests, and does not tell Argo CD.
func (app *App) Push(manifests ...string) {
	require.NoError(app.t, os.WriteFile(filepath.Join(app.Repo, "all.yaml"), []byte(strings.Join(manifests, "\n---\n")), 0o600))
	app.git("add", ".")
	app.git("commit", "--quiet", "--allow-empty", "--message=change")
}

// Commit replaces the manifests, and waits until Argo CD has compared them.
func (app *App) Commit(manifests ...string) {
	app.t.Helper()
	app.Push(manifests...)
	app.Refresh()
}

// Refresh has Argo CD read Git and compare again, and waits for that.
func (app *App) Refresh() {
	app.t.Helper()
	app.Patch(`metadata: {annotations: {argocd.argoproj.io/refresh: hard}}`)
	Await(app.t, app.Has(nil, "metadata", "annotations", "argocd.argoproj.io/refresh"), "a refresh of %s", app.Name)
}

// Head returns the last commit.
func (app *App) Head() string { return app.git("rev-parse", "HEAD") }

// A Sync is how a user asks for one. The zero value syncs and prunes the last
// commit, with the options in the Application's spec.
type Sync struct {
	Revision string
	// Options are added to those in the spec.
	Options        []string
	NoPrune, Force bool
}

// StartSync asks for a plain sync.
func (app *App) StartSync() {
	app.t.Helper()
	app.StartSyncOf(Sync{})
}

// StartSyncOf asks for a sync as Argo CD's API does.
func (app *App) StartSyncOf(s Sync) {
	app.t.Helper()
	options, _, _ := unstructured.NestedStringSlice(app.Get().Object, "spec", "syncPolicy", "syncOptions")
	encoded, err := yaml.Marshal(map[string]any{
		"operation": map[string]any{"sync": map[string]any{
			"prune":        !s.NoPrune,
			"revision":     cmp.Or(s.Revision, app.Head()),
			"syncOptions":  append(options, s.Options...),
			"syncStrategy": map[string]any{"hook": map[string]any{"force": s.Force}},
		}},
		"status": map[string]any{"operationState": nil},
	})
	require.NoError(app.t, err)
	app.Patch(string(encoded))
}

// Try runs a sync, and returns why it failed.
func (app *App) Try(s Sync) error {
	app.t.Helper()
	app.StartSyncOf(s)
	if app.AwaitPhase() == "Succeeded" {
		return nil
	}
	return fmt.Errorf("%v", app.Field("status", "operationState", "message"))
}

// Phase returns the phase of the last sync, or "" while one is in flight.
func (app *App) Phase() string {
	u := app.Get().Object
	status, _ := u["status"].(map[string]any)
	state, _ := status["operationState"].(map[string]any)
	if phase, _ := state["phase"].(string); u["operation"] == nil && phase != "Running" {
		return phase
	}
	return ""
}

// AwaitPhase waits for the sync to end, and returns how it did.
func (app *App) AwaitPhase() (phase string) {
	app.t.Helper()
	Await(app.t, func() bool {
		phase = app.Phase()
		return phase != ""
	}, "the sync of %s to end", app.Name)
	return phase
}

// Nudge changes the Application, if it exists, so that Argo CD looks at it again.
func (app *App) Nudge() {
	app.t.Helper()
	require.NoError(app.t, client.IgnoreNotFound(app.TryPatch(nudge())))
}

// Sync runs a sync that must succeed.
func (app *App) Sync() {
	app.t.Helper()
	require.NoError(app.t, app.Try(Sync{}))
}

// HookResult returns one field of what the last sync says of a hook.
func (app *App) HookResult(name, field string) (value string) {
	results, _ := app.Field("status", "operationState", "syncResult", "resources").([]any)
	for _, result := range results {
		if fields := result.(map[string]any); fields["name"] == name {
			value, _ = fields[field].(string)
		}
	}
	return value
}

// Synced reports whether Argo CD finds no drift.
func (app *App) Synced() bool { return app.Field("status", "sync", "status") == "Synced" }

// Job names a Job in the app's namespace.
func (app *App) Job(name string) Object {
	return app.argo.Object(app.t, "batch/v1", "Job", app.Destination, name)
}

// Jobs returns the names of the Jobs in the app's namespace.
func (app *App) Jobs() []string {
	list, err := app.argo.Clientset.BatchV1().Jobs(app.Destination).List(app.t.Context(), metav1.ListOptions{})
	require.NoError(app.t, err)
	var names []string
	for _, job := range list.Items {
		names = append(names, job.Name)
	}
	return names
}

// Runs returns how often Jobs of this name have run.
func (app *App) Runs(job string) int { return app.argo.Kubelet.Runs(app.Destination, job) }

// Pods returns how many Pods a Job has now.
func (app *App) Pods(job string) int { return len(app.argo.Kubelet.Pods(app.t, app.Destination, job)) }

// AwaitRunning waits until a Job has a running Pod.
func (app *App) AwaitRunning(job string) { app.argo.Kubelet.AwaitRunning(app.t, app.Destination, job) }

// Finish ends a Job's running Pod.
func (app *App) Finish(job string, code int) {
	app.argo.Kubelet.Finish(app.t, app.Destination, job, code)
}
