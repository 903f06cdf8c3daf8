package e2e

import (
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admission/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hookhealth/hookhealth/argocd"
	"github.com/hookhealth/hookhealth/e2e/internal/cluster"
)

// One Argo CD serves several teams. Admission and the controllers leave the stock
// team's namespaces alone, and each other team has a controller of its own.
const (
	stock   = "stock"
	safe    = "safe"
	always  = "always"
	stopped = "stopped" // as safe, until a test stops its controller
)

const (
	forced    = "argocd.argoproj.io/sync-options: Force=true"
	recreated = "argocd.argoproj.io/sync-options: 'Force=true,Replace=true'"
)

func TestKeptJobs(t *testing.T) {
	c := cluster.Start(t)
	c.InstallArgoCDObjects(t)
	installBundle(t, c)
	argo := c.StartArgoCD(t)
	c.Apply(t, manifests(t, "--namespace-selector=team!="+stock, "--argocd-version="+argo.Version.Full()))
	awaitAdmission(t, c, true)
	controllerOf := func(team, mode string) *cluster.Process {
		return runDeployment(t, c, serviceAccount(t, c), "--namespace-selector=team="+team, "--keep-jobs="+mode, "--leader-elect=false")
	}
	controllerOf(safe, "safe")
	controllerOf(always, "always")
	toStop := controllerOf(stopped, "safe")

	tests := map[string]scenario{
		"a forced Job needs no controller": func(t *testing.T, argo *cluster.ArgoCD) { forcedJobNeedsNoController(t, argo, toStop) },
		"a Job that asks is kept":          jobAsksToBeKept,
		"a failing webhook is no cause":    failingWebhookIsNoCause,
		"a namesake is no cause":           namesakeIsNoCause,
		"an unlisted Job goes":             unlistedJobGoes,
		"a Job outlasts its wave":          jobOutlastsItsWave,
	}
	for apply, options := range map[string]string{"client-side": "[]", "server-side": "[ServerSideApply=true]"} {
		add := func(name string, test scenario) {
			tests[name+", "+apply] = func(t *testing.T, argo *cluster.ArgoCD) {
				if apply == "server-side" {
					needServerSideApply(t, argo)
				}
				test(t, argo)
			}
		}
		add("self-healing", func(t *testing.T, argo *cluster.ArgoCD) { selfHealingAppIsKept(t, argo, options) })
		for name, habit := range habits {
			add(name, func(t *testing.T, argo *cluster.ArgoCD) { habit.besideStock(t, argo, options) })
		}
	}
	for i := range *sequences {
		seed := *faultSeed*1000 + uint64(i)
		tests[fmt.Sprint("random actions, seed ", seed)] = func(t *testing.T, argo *cluster.ArgoCD) { randomActions(t, argo, seed) }
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, argo)
		})
	}
}

// A habit is something that users do every day, once a Job's TTL has passed.
type habit struct {
	// prepare changes what it must, and returns the sync that the user then asks for.
	prepare func(t *testing.T, argo *cluster.ArgoCD, app *cluster.App, firstCommit string) cluster.Sync
	// unforeseen is set if nothing can tell the controller of the change in time.
	unforeseen bool
}

func seedOf(image string) string { return job{name: "seed", ttl: "1", image: image}.String() }

var habits = map[string]habit{
	"roll back": {
		unforeseen: true,
		prepare: func(_ *testing.T, _ *cluster.ArgoCD, _ *cluster.App, firstCommit string) cluster.Sync {
			return cluster.Sync{Revision: firstCommit}
		},
	},
	"push and sync at once": {
		unforeseen: true,
		prepare: func(_ *testing.T, _ *cluster.ArgoCD, app *cluster.App, _ string) cluster.Sync {
			app.Push(seedOf("task:3"))
			return cluster.Sync{}
		},
	},
	"install a sidecar injector": {
		prepare: func(t *testing.T, argo *cluster.ArgoCD, app *cluster.App, _ string) cluster.Sync {
			installWebhook(t, argo.Cluster, app.Destination, injectSidecar)
			return cluster.Sync{}
		},
	},
	"ignore a template field": {
		prepare: func(_ *testing.T, _ *cluster.ArgoCD, app *cluster.App, _ string) cluster.Sync {
			app.Patch("spec: {ignoreDifferences: [{group: batch, kind: Job, jsonPointers: [/spec/template/spec/containers/0/image]}]}")
			app.Commit(seedOf("task:3"))
			return cluster.Sync{}
		},
	},
	"replace once": {
		prepare: func(*testing.T, *cluster.ArgoCD, *cluster.App, string) cluster.Sync {
			return cluster.Sync{Options: []string{"Replace=true"}}
		},
	},
}

func (h habit) besideStock(t *testing.T, argo *cluster.ArgoCD, options string) {
	apps, firstCommits := map[string]*cluster.App{}, map[string]string{}
	for _, team := range []string{stock, safe, always} {
		app := argo.NewAppOf(t, team, "spec: {syncPolicy: {syncOptions: "+options+"}}", seedOf("task:1"))
		apps[team], firstCommits[team] = app, app.Head()
		app.Commit(seedOf("task:2"))
		app.Sync()
	}
	for team, app := range apps {
		if team == always {
			awaitKept(t, app, "seed")
		} else {
			awaitRanAndGone(t, app, "seed")
		}
		sync := h.prepare(t, argo, app, firstCommits[team])
		err := app.Try(sync)
		if team == always && h.unforeseen {
			require.ErrorContains(t, err, "field is immutable")
		}
		if team == always && err != nil {
			t.Log("under always, the first try failed")
			cluster.Await(t, app.Job("seed").Gone, "the kept Job to make way")
			err = app.Try(sync)
		}
		require.NoError(t, err, team)
	}
}

func awaitRanAndGone(t *testing.T, app *cluster.App, name string) {
	t.Helper()
	cluster.Await(t, func() bool { return app.Runs(name) > 0 && app.Job(name).Gone() }, "%s to run, and go at its TTL", name)
}

func awaitEvent(t *testing.T, argo *cluster.ArgoCD, app *cluster.App, text string) {
	t.Helper()
	cluster.Await(t, func() bool {
		return strings.Contains(argo.Kubectl(t, "", "-n", app.Destination, "get", "events"), text)
	}, "an Event that says %q", text)
}

func imageOf(app *cluster.App, name string) string {
	containers, _ := app.Job(name).Field("spec", "template", "spec", "containers").([]any)
	if len(containers) == 0 {
		return ""
	}
	return containers[0].(map[string]any)["image"].(string)
}

func forcedJobNeedsNoController(t *testing.T, argo *cluster.ArgoCD, controller *cluster.Process) {
	forcedSeed := func(image string) string {
		return job{name: "seed", ttl: "1", image: image, annotations: forced}.String()
	}
	app := argo.NewAppOf(t, stopped, "", configMap("1"), forcedSeed("task:1"))
	firstCommit := app.Head()
	app.Commit(configMap("1"), forcedSeed("task:2"))
	app.Sync()
	if !argo.Version.Has(argocd.ForceOption) {
		awaitRanAndGone(t, app, "seed")
		awaitEvent(t, argo, app, "does not know Force=true")
		return
	}
	awaitKept(t, app, "seed")
	awaitEvent(t, argo, app, "its sync options let Argo CD replace it")

	app.Commit(configMap("2"), forcedSeed("task:2"))
	app.Sync()
	app.Refresh()
	cluster.Stays(t, func() bool { return app.Synced() && kept(app, "seed") && app.Runs("seed") == 1 }, "the Job ran once")

	controller.Kill()
	require.NoError(t, app.Try(cluster.Sync{Revision: firstCommit}))
	assert.Equal(t, "task:1", imageOf(app, "seed"))
}

func selfHealingAppIsKept(t *testing.T, argo *cluster.ArgoCD, options string) {
	app := argo.NewAppOf(t, safe, "spec: {syncPolicy: {automated: {selfHeal: true}, syncOptions: "+options+"}}", seedOf("task:1"))
	firstCommit := app.Head()
	awaitKept(t, app, "seed")
	awaitEvent(t, argo, app, "its Application self-heals")
	cluster.Stays(t, func() bool { return app.Synced() && app.Runs("seed") == 1 }, "the Job ran once")

	app.Commit(seedOf("task:2"))
	released := func() bool {
		return imageOf(app, "seed") == "task:2" && kept(app, "seed") && app.Synced() && app.Phase() == "Succeeded"
	}
	cluster.Await(t, released, "the release")
	assert.Equal(t, 2, app.Runs("seed"))

	// Where the CRD has automated.enabled, that is how the UI switches auto-sync off.
	app.Patch("spec: {syncPolicy: {automated: {enabled: false}}}")
	if app.Field("spec", "syncPolicy", "automated", "enabled") == nil {
		app.Patch("spec: {syncPolicy: {automated: null}}")
	}
	cluster.Await(t, app.Job("seed").Gone, "the Job to go")
	awaitEvent(t, argo, app, "its Application does not self-heal")
	require.NoError(t, app.Try(cluster.Sync{Revision: firstCommit}))
}

func jobAsksToBeKept(t *testing.T, argo *cluster.ArgoCD) {
	app := argo.NewAppOf(t, safe, "", job{name: "seed", ttl: "1", annotations: "hookhealth.io/keep: 'true'"}.String())
	app.Sync()
	awaitKept(t, app, "seed")
	app.Job("seed").Patch("metadata: {annotations: {hookhealth.io/keep: null}}")
	cluster.Await(t, app.Job("seed").Gone, "the Job to go")
}

const serverSideDiffs = "metadata: {annotations: {argocd.argoproj.io/compare-options: ServerSideDiff=true}}"

func failingWebhookIsNoCause(t *testing.T, argo *cluster.ArgoCD) {
	app := argo.NewAppOf(t, always, serverSideDiffs, seed.String())
	app.Sync()
	awaitKept(t, app, "seed")
	webhook := installWebhook(t, argo.Cluster, app.Destination, func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusGatewayTimeout)
	})
	time.Sleep(cluster.Moment / 3) // so that the comparison comes after the Job's end
	app.Refresh()
	require.Regexp(t, "ComparisonError", app.Field("status", "conditions"))
	require.Regexp(t, "Job/seed", app.Field("status", "conditions"))
	cluster.Stays(t, func() bool { return kept(app, "seed") }, "the Job is kept")
	webhook.Delete()
}

func namesakeIsNoCause(t *testing.T, argo *cluster.ArgoCD) {
	other := argo.NewAppOf(t, always, "") // for its namespace
	namesake := job{name: "seed", ttl: "1", metadata: "namespace: " + other.Destination}.String()
	app := argo.NewAppOf(t, always, serverSideDiffs, seedOf("task:1"), namesake)
	app.Sync()
	awaitKept(t, app, "seed")
	awaitKept(t, other, "seed")

	app.Commit(seedOf("task:2"), namesake)
	cluster.Await(t, app.Job("seed").Gone, "the changed Job to make way")
	app.Sync()
	cluster.Stays(t, func() bool { return kept(other, "seed") && other.Runs("seed") == 1 }, "its namesake ran once")
}

func unlistedJobGoes(t *testing.T, argo *cluster.ArgoCD) {
	app := argo.NewAppOf(t, always, "", seed.String())
	app.Sync()
	awaitKept(t, app, "seed")

	// Argo CD lists nothing from a namespace that the project does not permit.
	elsewhere := argo.NewNamespace(t)
	argo.Create(t, "argocd", fmt.Sprintf(`{apiVersion: argoproj.io/v1alpha1, kind: AppProject, metadata: {name: %[1]s},
  spec: {sourceRepos: ["*"], destinations: [{server: "*", namespace: %[1]s}]}}`, elsewhere))
	app.Patch(fmt.Sprintf("spec: {project: %[1]s, destination: {namespace: %[1]s}}", elsewhere))
	cluster.Await(t, func() bool {
		app.Refresh()
		return app.Job("seed").Gone()
	}, "the Job to go")
	awaitEvent(t, argo, app, "its Application no longer lists it")
}

// On stock, a Job with a TTL of 0 can go before the sync has seen it succeed.
func jobOutlastsItsWave(t *testing.T, argo *cluster.ArgoCD) {
	early := job{name: "seed", command: "sleep", ttl: "0", annotations: "argocd.argoproj.io/sync-wave: '-1'"}
	app := argo.NewAppOf(t, safe, "", configMap("1"), early.String())
	app.StartSync()
	app.Finish("seed", 0)
	require.Equal(t, "Succeeded", app.AwaitPhase())
	awaitRanAndGone(t, app, "seed")
}

// injectSidecar changes the template of every Job, as some injectors do.
func injectSidecar(w http.ResponseWriter, r *http.Request) {
	var review admissionv1.AdmissionReview
	if err := json.NewDecoder(r.Body).Decode(&review); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	review.Response = &admissionv1.AdmissionResponse{
		UID: review.Request.UID, Allowed: true, PatchType: new(admissionv1.PatchTypeJSONPatch),
		Patch: []byte(`[{"op": "add", "path": "/spec/template/spec/hostname", "value": "injected"}]`),
	}
	_ = json.NewEncoder(w).Encode(review) // The API server reports a broken answer.
}

// installWebhook has a handler mutate the Jobs of one namespace, and returns once it does.
func installWebhook(t *testing.T, c *cluster.Cluster, namespace string, handler http.HandlerFunc) cluster.Object {
	server := httptest.NewTLSServer(handler)
	t.Cleanup(server.Close)
	ca := base64.StdEncoding.EncodeToString(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))
	webhook := c.Create(t, "", fmt.Sprintf(`
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: injector-%[1]s}
webhooks:
  - name: sidecar.example.com
    sideEffects: None
    admissionReviewVersions: [v1]
    clientConfig: {url: %[2]q, caBundle: %[3]s}
    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %[1]s}}
    rules: [{operations: [CREATE, UPDATE], apiGroups: [batch], apiVersions: [v1], resources: [jobs]}]`, namespace, server.URL, ca))
	cluster.Await(t, func() bool {
		probe := cluster.Parse(t, job{name: "probe"}.String())
		probe.SetNamespace(namespace)
		err := c.Client.Create(t.Context(), probe, client.DryRunAll)
		return err != nil || strings.Contains(fmt.Sprint(probe.Object["spec"]), "injected")
	}, "the webhook to act")
	return webhook
}
