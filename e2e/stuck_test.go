package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/hookhealth/hookhealth/e2e/internal/cluster"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/linttest"
)

// A stuckSync is manifests that lint objects to. Argo CD must hang or fail on them, and finish after the advice.
type stuckSync struct {
	rule, manifests string
	// One of these is in the message of the sync.
	hangs, fails string
	// advised is set for advice that is no annotation.
	advised string
	// programs plays what the Pods and the controllers do after the advice, which the test's kubelet cannot.
	programs func(*testing.T, *cluster.ArgoCD, *cluster.App)
}

const (
	laterWave  = `{apiVersion: v1, kind: ConfigMap, metadata: {name: last, annotations: {argocd.argoproj.io/sync-wave: "9"}}}`
	inWaveOne  = `argocd.argoproj.io/sync-wave: "1"`
	mainServer = "containers: [{name: main, image: app}]"
)

func documents(all ...string) string { return strings.Join(all, "\n---\n") }

func deploymentWith(name, annotations, spec, pod string) string {
	return fmt.Sprintf(`{apiVersion: apps/v1, kind: Deployment, metadata: {name: %s, annotations: {%s}}, spec: {%s
  selector: {matchLabels: {app: %[1]s}}, template: {metadata: {labels: {app: %[1]s}}, spec: {%[4]s}}}}`, name, annotations, spec, pod)
}

func jobWith(metadata, spec, container string) string {
	return fmt.Sprintf(`{apiVersion: batch/v1, kind: Job, metadata: {%s}, spec: {%s
  template: {spec: {restartPolicy: Never, containers: [{name: main, image: task, %s}]}}}}`, metadata, spec, container)
}

func pageOf(size int) string {
	return `{apiVersion: v1, kind: ConfigMap, metadata: {name: page}, data: {html: "` + strings.Repeat("<", size) + `"}}`
}

func stuckSyncs() map[string]stuckSync {
	const succeeds = `command: ["true"]`
	return map[string]stuckSync{
		"an autoscaler before its target": {
			rule: "autoscaler-before-target", fails: "unable to get the target's current scale",
			manifests: documents(deploymentWith("web", inWaveOne, "", mainServer),
				`{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: web},
  spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, maxReplicas: 3}}`),
		},
		"a paused Deployment": {
			rule: "waits-for-suspended", hangs: "waiting for healthy state of apps/Deployment/web",
			manifests: documents(deploymentWith("web", "", "paused: true,", mainServer), laterWave),
		},
		"a paused Deployment that stays so": {
			rule: "waits-for-suspended", hangs: "waiting for healthy state of apps/Deployment/web",
			manifests: documents(deploymentWith("web", "", "paused: true,", mainServer), laterWave),
			advised:   documents(deploymentWith("web", `argocd.argoproj.io/sync-wave: "9"`, "paused: true,", mainServer), laterWave),
		},
		"a suspended hook": {
			rule: "waits-for-suspended", hangs: "waiting for completion of hook batch/Job/index",
			manifests: documents(jobWith("name: index, annotations: {argocd.argoproj.io/hook: Sync}", "suspend: true,", succeeds), laterWave),
		},
		"an init container that waits for a PostSync migration": {
			rule: "waits-for-later-hook", hangs: "waiting for healthy state of apps/Deployment/web",
			manifests: documents(jobWith("name: migrate, annotations: {helm.sh/hook: post-install}", "", succeeds),
				deploymentWith("web", "", "", "initContainers: [{name: wait-for-migrations, image: app}], containers: [{name: main, image: app, command: [run]}]")),
			programs: startsAfterMigration,
		},
		"a migration before its database": {
			rule: "late-service", hangs: "waiting for completion of hook batch/Job/migrate",
			manifests: documents(deploymentWith("db", "", "", mainServer),
				"{apiVersion: v1, kind: Service, metadata: {name: db}, spec: {selector: {app: db}, ports: [{port: 5432}]}}",
				jobWith("name: migrate, annotations: {helm.sh/hook: pre-install}", "", "command: [run], env: [{name: PGHOST, value: db}]")),
			programs: func(t *testing.T, argo *cluster.ArgoCD, app *cluster.App) {
				app.AwaitRunning("migrate")
				assert.EqualValues(t, 1, argo.Object(t, "apps/v1", "Deployment", app.Destination, "db").Field("status", "availableReplicas"))
				app.Finish("migrate", 0)
			},
		},
		"a claim whose volume must come along": {
			rule: "late-dependency", hangs: "waiting for completion of hook batch/Job/seed",
			manifests: documents(`{apiVersion: v1, kind: PersistentVolume, metadata: {name: by-hand}, spec: {storageClassName: by-hand,
  accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, csi: {driver: test.example.com, volumeHandle: a}}}`,
				`{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: {storageClassName: by-hand,
  accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}`,
				strings.Replace(jobWith("name: seed, annotations: {helm.sh/hook: pre-install}", "", "command: [run]"),
					"restartPolicy", "volumes: [{name: a, persistentVolumeClaim: {claimName: data}}], restartPolicy", 1)),
			programs: func(t *testing.T, argo *cluster.ArgoCD, app *cluster.App) {
				claim := argo.Object(t, "v1", "PersistentVolumeClaim", app.Destination, "data")
				cluster.Await(t, claim.Has("by-hand", "spec", "volumeName"), "the claim to bind")
				app.Finish("seed", 0)
			},
		},
		"a kind that a controller makes": {
			rule: "late-kind", fails: "tasks are not valid",
			manifests: documents("{apiVersion: kro.run/v1, kind: ResourceGraphDefinition, metadata: {name: site}, spec: {schema: {kind: Site, group: example.com}}}",
				"{apiVersion: example.com/v1, kind: Site, metadata: {name: blog}}"),
			programs: definesSites,
		},
		"a generated name": {
			rule: "missing-name", fails: "name",
			manifests: jobWith("generateName: seed-", "", succeeds), advised: jobWith("name: seed", "", succeeds),
		},
		"a generated name that becomes a hook's": {
			rule: "missing-name", fails: "name", manifests: jobWith("generateName: seed-", "", succeeds),
			advised: documents(jobWith("generateName: seed-, annotations: {argocd.argoproj.io/hook: Sync}", "", succeeds), laterWave),
		},
		"a generated name that Replace gets by with": {
			rule: "missing-name", fails: "name", manifests: jobWith("generateName: seed-", "", succeeds),
			advised: jobWith("generateName: seed-, annotations: {argocd.argoproj.io/sync-options: 'Replace=true,Force=true'}", "", succeeds),
		},
		"a misspelt kind": {
			rule: "unknown-kind", fails: "tasks are not valid",
			manifests: "{apiVersion: v1, kind: Configmap, metadata: {name: a}}", advised: "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}",
		},
		// JSON takes six bytes for each of these characters, so the two sizes are 600 bytes apart.
		"an object that is too large as JSON": {rule: "too-large-to-apply", fails: "Too long", manifests: pageOf(43_700)},
		"an object that just fits":            {rule: "too-large-to-apply", fails: "Too long", manifests: pageOf(43_700), advised: pageOf(43_600)},
	}
}

func startsAfterMigration(t *testing.T, argo *cluster.ArgoCD, app *cluster.App) {
	cluster.Await(t, finished(app.Job("migrate")), "the migration")
	pods := argo.Clientset.CoreV1().Pods(app.Destination)
	cluster.Await(t, func() bool {
		list, err := pods.List(t.Context(), metav1.ListOptions{LabelSelector: "app=web", FieldSelector: "status.phase=Running"})
		require.NoError(t, err)
		for _, pod := range list.Items {
			ready := []byte(`{"status": {"conditions": [{"type": "Ready", "status": "True"}]}}`)
			_, err = pods.Patch(t.Context(), pod.Name, types.MergePatchType, ready, metav1.PatchOptions{}, "status")
			require.NoError(t, err)
		}
		return len(list.Items) > 0
	}, "the Pod of web")
}

func openCRD(group, kind string) string {
	return fmt.Sprintf(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: %[3]ss.%[1]s}, spec: {
  group: %[1]s, scope: Namespaced, names: {kind: %[2]s, plural: %[3]ss}, versions: [{name: v1, served: true, storage: true,
  schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}`, group, kind, strings.ToLower(kind))
}

func definesSites(t *testing.T, argo *cluster.ArgoCD, app *cluster.App) {
	definition := argo.Object(t, "kro.run/v1", "ResourceGraphDefinition", app.Destination, "site")
	cluster.Await(t, definition.Exists, "the definition")
	argo.InstallCRD(t, openCRD("example.com", "Site"))
	// Without a status subresource, this patch makes generation 2.
	definition.Patch(`{status: {conditions: [{type: Ready, status: "True", observedGeneration: 2}]}}`)
}

// theFinding returns the one error or warning about some manifests.
func theFinding(t *testing.T, argo *cluster.ArgoCD, manifests, rule string) []finding.Finding {
	findings := faultsIn(t, argo, manifests)
	require.Len(t, findings, 1)
	require.Equal(t, rule, findings[0].Rule)
	return findings
}

func faultsIn(t *testing.T, argo *cluster.ArgoCD, manifests string) []finding.Finding {
	return slices.DeleteFunc(lintFor(t, argo, manifests), func(f finding.Finding) bool { return f.Severity == finding.Note })
}

func (s stuckSync) try(t *testing.T, argo *cluster.ArgoCD) {
	findings := theFinding(t, argo, s.manifests, s.rule)
	stuck := argo.NewApp(t, "", s.manifests)
	stuck.StartSync()
	message := func() string { return fmt.Sprint(stuck.Field("status", "operationState")) }
	if s.fails != "" {
		require.Contains(t, []string{"Failed", "Error"}, stuck.AwaitPhase())
		assert.Contains(t, message(), s.fails)
	} else {
		cluster.Await(t, func() bool {
			stuck.Nudge()
			return strings.Contains(message(), s.hangs)
		}, "the sync to be %s", s.hangs)
		assert.True(t, never(t, argo, func() bool { return stuck.Phase() != "" }), message())
	}
	stuck.Delete()

	if s.advised == "" {
		s.advised = linttest.Annotate(t, s.manifests, findings)
	}
	require.Empty(t, faultsIn(t, argo, s.advised))
	cured := argo.NewApp(t, "", s.advised)
	cured.StartSync()
	if s.programs != nil {
		s.programs(t, argo, cured)
	}
	assert.Equal(t, "Succeeded", cured.AwaitPhase())
}

// apiServiceBeforeItsBackend leaves discovery broken for a while, and so must run alone.
func apiServiceBeforeItsBackend(t *testing.T, argo *cluster.ArgoCD) {
	backend := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = fmt.Fprint(w, `{"kind": "APIResourceList", "apiVersion": "v1", "groupVersion": "stock.example.com/v1", "resources": []}`)
	}))
	defer backend.Close()
	manifests := documents(fmt.Sprintf(`{apiVersion: apiregistration.k8s.io/v1, kind: APIService, metadata: {name: v1.stock.example.com},
  spec: {group: stock.example.com, version: v1, groupPriorityMinimum: 100, versionPriority: 100, insecureSkipTLSVerify: true,
  service: {namespace: default, name: stock, port: %s}}}`, cluster.Port(backend.Listener.Addr().String())),
		`{apiVersion: v1, kind: Service, metadata: {name: stock, namespace: default, annotations: {`+inWaveOne+`}},
  spec: {type: ExternalName, externalName: localhost}}`, laterWave)
	stuckSync{rule: "apiservice-before-backend", hangs: "APIService/v1.stock.example.com", manifests: manifests}.try(t, argo)
}

// deletionOf syncs some manifests, deletes their Application, and reports whether that goes.
func deletionOf(t *testing.T, argo *cluster.ArgoCD, manifests, why string) bool {
	app := argo.NewApp(t, cascades, manifests)
	app.Sync()
	// A cascade spares an object that is not in Argo CD's cache yet.
	cluster.Await(t, func() bool { app.Refresh(); return app.Synced() }, "Argo CD to see the objects")
	if strings.Contains(manifests, "PostDelete") {
		cluster.Await(t, func() bool {
			return strings.Contains(fmt.Sprint(app.Field("metadata", "finalizers")), "post-delete")
		}, "Argo CD to see the hook")
	}
	app.Delete()
	isGone := false
	cluster.Await(t, func() bool {
		app.Nudge()
		isGone = app.Gone()
		return isGone || strings.Contains(argo.Kubectl(t, "", "get", "applications", "-n", "argocd", "-o", "jsonpath={..conditions}"), why)
	}, "the deletion to end or to fail")
	return isGone || !never(t, argo, app.Gone)
}

func hookInADeletedNamespace(t *testing.T, argo *cluster.ArgoCD) {
	manifests := func(namespace string) string {
		return documents("{apiVersion: v1, kind: Namespace, metadata: {name: "+namespace+"}}",
			jobWith("name: clean, namespace: "+namespace+", annotations: {argocd.argoproj.io/hook: PostDelete}", "", `command: ["true"]`))
	}
	assert.False(t, deletionOf(t, argo, manifests("goes"), `namespaces \"goes\" not found`))
	advised := linttest.Annotate(t, manifests("stays"), theFinding(t, argo, manifests("stays"), "delete-hook-dependency"))
	assert.True(t, deletionOf(t, argo, advised, `namespaces \"stays\" not found`))
	assert.Equal(t, 1, argo.Kubelet.Runs("stays", "clean"))
}

// projectDeletedFirst has the project in a later wave, since in one wave the two deletions race.
func projectDeletedFirst(t *testing.T, argo *cluster.ArgoCD) {
	child := argo.NewApp(t, "", laterWave)
	manifests := func(name string) string {
		return documents(fmt.Sprintf(`{apiVersion: argoproj.io/v1alpha1, kind: AppProject, metadata: {name: %s, namespace: argocd,
  annotations: {%s}}, spec: {sourceRepos: ["*"], destinations: [{server: "*", namespace: "*"}]}}`, name, inWaveOne),
			fmt.Sprintf(`{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: %s, namespace: argocd,
  finalizers: [resources-finalizer.argocd.argoproj.io]}, spec: {project: %[1]s, source: {repoURL: "file://%s", path: .},
  destination: {name: in-cluster, namespace: default}}}`, name, child.Repo))
	}
	assert.False(t, deletionOf(t, argo, manifests("lost"), `error getting app project \"lost\"`))
	advised := linttest.Annotate(t, manifests("kept"), theFinding(t, argo, manifests("kept"), "project-deleted-first"))
	assert.True(t, deletionOf(t, argo, advised, "a cause that never comes"))
}

// TestLongStuckSyncs has a stock Argo CD, whose own checks the rules go by.
func TestLongStuckSyncs(t *testing.T) {
	c := cluster.Start(t)
	c.InstallArgoCDObjects(t)
	c.InstallCRD(t, openCRD("kro.run", "ResourceGraphDefinition"))
	c.RunWorkloads(t)
	argo := c.StartArgoCD(t)
	scenarios := map[string]scenario{"a hook in a deleted Namespace": hookInADeletedNamespace, "a project deleted first": projectDeletedFirst}
	for name, s := range stuckSyncs() {
		scenarios[name] = s.try
	}
	together(t, "side by side", argo, scenarios)
	alone(t, "an APIService before its backend", argo, apiServiceBeforeItsBackend)
}
