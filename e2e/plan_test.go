package e2e

import (
	"encoding/json"
	"fmt"
	"math"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic"

	"github.com/hookhealth/hookhealth/e2e/internal/cluster"
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube/kinds"
)

// TestLongPlan has Argo CD sync random Applications, and delete some of them. The test holds
// each step open until all that the plan lists for it has begun, so a plan that joins two
// steps hangs. The API server's resourceVersions then show that nothing began early.
//
// It is not parallel with other tests, as it keeps two cores busy by itself.
func TestLongPlan(t *testing.T) {
	const synced, deleted, atOnce = 30, 10, 6
	apps := make([]*randomApp, synced)
	for i := range apps {
		apps[i] = newRandomApp(uint64(i), i < deleted)
	}
	c := cluster.Start(t)
	checkScopes(t, c)
	installCRDs(t, c, apps)
	c.InstallArgoCDObjects(t)
	argo := c.StartArgoCD(t, "ARGOCD_SYNC_WAVE_DELAY=0")
	// Otherwise these versions at times go on with a deletion while its hook runs.
	if argo.Version.Has(argocd.DeleteHookDoubles) {
		installWithWebhook(t, c)
	}
	seen := watchPlanned(t, c, apps)

	var running sync.WaitGroup
	slots := make(chan struct{}, atOnce)
	for _, app := range apps {
		slots <- struct{}{}
		running.Go(func() {
			defer func() { <-slots }()
			t.Run(app.name, func(t *testing.T) { followPlans(t, argo, seen, app) })
		})
	}
	running.Wait()
}

func checkScopes(t *testing.T, c *cluster.Cluster) {
	lists, err := c.Clientset.ServerPreferredResources()
	require.NoError(t, err)
	for _, list := range lists {
		for _, resource := range list.APIResources {
			kind := health.GroupKindOf(map[string]any{"apiVersion": list.GroupVersion, "kind": resource.Kind})
			if slices.Contains(resource.Verbs, "patch") {
				assert.Equal(t, !resource.Namespaced, kinds.IsClusterScoped(kind), kind)
			}
		}
	}
}

// installCRDs installs the apps' CRDs without their label, since Argo CD waits only three
// seconds for a new one. The watch sees a CRD appear when Argo CD applies it.
func installCRDs(t *testing.T, c *cluster.Cluster, apps []*randomApp) {
	for _, a := range apps {
		if a.hasCRD {
			c.Create(t, "", fmt.Sprintf("apiVersion: %s\nkind: %s\nmetadata: {name: widgets.%s}\n%s", crdVersion, crdKind, a.group(), a.crdSpec()))
		}
	}
}

type plannedStep struct {
	Phase   argocd.Phase
	Objects []struct{ Object, Wait string }
}

func planOf(t *testing.T, argo *cluster.ArgoCD, a *randomApp, flags ...string) []plannedStep {
	cmd := exec.Command(binary, append(flags, "-o", "json", "-n", a.name, "--argocd-version", argo.Version.Full(), "-")...)
	cmd.Stdin = strings.NewReader(strings.Join(a.manifests, "\n---\n"))
	out, _ := cmd.Output()
	require.Contains(t, []int{0, 1}, cmd.ProcessState.ExitCode())
	var plan struct{ Steps []plannedStep }
	require.NoError(t, json.Unmarshal(out, &plan))
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("%v: %+v", flags, plan.Steps)
		}
	})
	return slices.DeleteFunc(plan.Steps, func(s plannedStep) bool { return s.Phase == argocd.SyncFail })
}

func followPlans(t *testing.T, argo *cluster.ArgoCD, seen *sightings, a *randomApp) {
	// Validation would fetch the API's schemas at each step, and has no bearing on the order.
	fields := `{spec: {syncPolicy: {syncOptions: [Validate=false]},
  destination: {server: "https://kubernetes.default.svc", namespace: ` + a.name + `}}}`
	app := argo.NewApp(t, fields, a.manifests...)
	w := walker{t: t, argo: argo, seen: seen, app: app, label: a.name, used: map[sighting]bool{}}
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(seen.of(a.name))
		}
	})

	app.StartSync()
	steps := w.walk(planOf(t, argo, a, "plan"))
	w.hurry(func() bool { return app.Phase() != "" }, "the sync to end")
	require.Equal(t, "Succeeded", app.Phase())
	checkSteps(t, steps)
	for _, step := range steps {
		checkKindOrder(t, step)
	}
	assert.Empty(t, w.unplanned(created))
	if !a.isDeleted {
		return
	}

	deletion := planOf(t, argo, a, "plan", "--delete")
	w.since = askToDelete(t, app, deletion)
	checkSteps(t, w.walk(deletion))
	w.hurry(app.Gone, "the Application to go")
	assert.Empty(t, w.unplanned(created))
	assert.Empty(t, w.unplanned(marked))
}

// askToDelete starts a cascading deletion, and returns a resourceVersion from just before it.
func askToDelete(t *testing.T, app *cluster.App, steps []plannedStep) int {
	finalizers := []string{"resources-finalizer.argocd.argoproj.io"}
	for phase, name := range map[argocd.Phase]string{argocd.PreDelete: "pre-delete", argocd.PostDelete: "post-delete"} {
		if slices.ContainsFunc(steps, func(s plannedStep) bool { return s.Phase == phase }) {
			finalizer := name + "-finalizer.argocd.argoproj.io"
			finalizers = append(finalizers, finalizer, finalizer+"/cleanup")
		}
	}
	cluster.Await(t, func() bool { return len(app.Get().GetFinalizers()) == len(finalizers)-1 }, "the finalizers of the delete hooks")
	app.Patch("metadata: {finalizers: [" + strings.Join(finalizers, ", ") + "]}")
	since := revisionOf(app.Get())
	app.Delete()
	return since
}

// A span is when Argo CD began on an object, and when the test let it end, as
// resourceVersions. The end is 0 for an object that was not held.
type span struct {
	object     string
	begin, end int
}

// A walker follows the plans of one app.
type walker struct {
	t    *testing.T
	argo *cluster.ArgoCD
	seen *sightings
	app  *cluster.App
	// label is the value of plannedLabel on its objects.
	label string
	// since leaves out what was seen earlier.
	since int
	used  map[sighting]bool
}

func (w walker) walk(plan []plannedStep) [][]span {
	var steps [][]span
	for _, planned := range plan {
		beginning := created
		if planned.Phase == "Delete" {
			beginning = marked
		}
		begun := make([]sighting, len(planned.Objects))
		for i, o := range planned.Objects {
			begun[i] = w.await(o.Object, beginning)
		}
		var step []span
		for i, o := range planned.Objects {
			step = append(step, span{object: o.Object, begin: begun[i].revision, end: w.release(begun[i], o.Wait)})
		}
		steps = append(steps, step)
	}
	return steps
}

// release ends an object that the plan waits for. Any other Job runs on, and must not hold Argo CD up.
func (w walker) release(s sighting, wait string) int {
	switch {
	case wait == "deletion":
		w.argo.Object(w.t, s.apiVersion, s.kind, s.namespace, s.name).Patch("metadata: {finalizers: null}")
		return w.await(s.object, gone).revision
	case wait == "health" && s.kind == "Job":
		w.argo.Kubelet.Finish(w.t, s.namespace, s.name, 0)
		return w.await(s.object, completed).revision
	}
	return 0
}

func (w walker) await(object string, what event) (found sighting) {
	w.hurry(func() bool {
		for _, s := range w.unplanned(what) {
			if s.object == object {
				found = s
				return true
			}
		}
		return false
	}, fmt.Sprint(object, " to be ", what))
	w.used[found] = true
	return found
}

// hurry waits, and meanwhile nudges the app: Argo CD often looks before its cache has the last change.
func (w walker) hurry(done func() bool, what string) {
	cluster.Await(w.t, func() bool {
		if cluster.Within(time.Second/2, done) {
			return true
		}
		w.app.Nudge()
		return false
	}, "%s", what)
}

// unplanned returns the sightings that no step has accounted for yet.
func (w walker) unplanned(what event) []sighting {
	return slices.DeleteFunc(w.seen.of(w.label), func(s sighting) bool { return s.event != what || s.revision <= w.since || w.used[s] })
}

// checkSteps checks the steps, and that no object would pass in the step before or after its own.
func checkSteps(t *testing.T, steps [][]span) {
	require.Greater(t, len(steps), 1)
	require.NoError(t, disorder(steps))
	for from, step := range steps {
		for i, moved := range step {
			for _, to := range []int{from - 1, from + 1} {
				if to < 0 || to == len(steps) {
					continue
				}
				wrong := slices.Clone(steps)
				wrong[from] = slices.Delete(slices.Clone(step), i, i+1)
				wrong[to] = append(slices.Clone(steps[to]), moved)
				require.Error(t, disorder(wrong), "%s would also pass in step %d", moved.object, to+1)
			}
		}
	}
}

// disorder checks that all of a step began after the earlier steps had ended, and before any of its own did.
func disorder(steps [][]span) error {
	earlier := 0
	for i, step := range steps {
		firstEnd, last := math.MaxInt, earlier
		for _, s := range step {
			last = max(last, s.begin, s.end)
			if s.end != 0 {
				firstEnd = min(firstEnd, s.end)
			}
		}
		for _, s := range step {
			if s.begin < earlier || s.begin > firstEnd {
				return fmt.Errorf("%s is not in step %d of %v", s.object, i+1, steps)
			}
		}
		earlier = last
	}
	return nil
}

// checkKindOrder checks the order within a step, where only a run of one kind is applied together.
func checkKindOrder(t *testing.T, step []span) {
	beforeRun, latest, kindOfRun := 0, 0, ""
	for _, s := range step {
		if kind, _, _ := strings.Cut(s.object, "/"); kind != kindOfRun {
			beforeRun, kindOfRun = latest, kind
		}
		assert.Greater(t, s.begin, beforeRun, "%s in %v", s.object, step)
		latest = max(latest, s.begin)
	}
}

type event string

const (
	created   event = "created"
	completed event = "completed"
	marked    event = "marked for deletion"
	gone      event = "gone"
)

// A sighting is the first time that a watch showed an event of an object.
type sighting struct {
	event                             event
	revision                          int
	object                            string
	apiVersion, kind, namespace, name string
}

type sightings struct {
	mu    sync.Mutex
	byApp map[string][]sighting
	known map[string]bool
}

func watchPlanned(t *testing.T, c *cluster.Cluster, apps []*randomApp) *sightings {
	resources := strings.Fields(`namespaces.v1. configmaps.v1. secrets.v1. serviceaccounts.v1. jobs.v1.batch
		clusterroles.v1.rbac.authorization.k8s.io customresourcedefinitions.v1.apiextensions.k8s.io`)
	for _, a := range apps {
		if a.hasCRD {
			resources = append(resources, "widgets.v1."+a.group())
		}
	}
	seen := &sightings{byApp: map[string][]sighting{}, known: map[string]bool{}}
	client := dynamic.NewForConfigOrDie(c.Config)
	for _, name := range resources {
		resource, _ := schema.ParseResourceArg(name)
		watcher, err := client.Resource(*resource).Watch(t.Context(), metav1.ListOptions{LabelSelector: plannedLabel, ResourceVersion: "0"})
		require.NoError(t, err)
		go func() {
			for change := range watcher.ResultChan() {
				if u, isObject := change.Object.(*unstructured.Unstructured); isObject {
					seen.add(change.Type, u)
				}
			}
		}()
	}
	return seen
}

func (s *sightings) add(change watch.EventType, u *unstructured.Unstructured) {
	completionTime, _, _ := unstructured.NestedString(u.Object, "status", "completionTime")
	s.mu.Lock()
	defer s.mu.Unlock()
	for what, holds := range map[event]bool{
		created:   true,
		completed: completionTime != "",
		marked:    u.GetDeletionTimestamp() != nil || change == watch.Deleted,
		gone:      change == watch.Deleted,
	} {
		key, app := string(u.GetUID())+string(what), u.GetLabels()[plannedLabel]
		if holds && !s.known[key] {
			s.known[key] = true
			s.byApp[app] = append(s.byApp[app], sighting{
				event: what, revision: revisionOf(u), object: u.GetAnnotations()[plannedID],
				apiVersion: u.GetAPIVersion(), kind: u.GetKind(), namespace: u.GetNamespace(), name: u.GetName(),
			})
		}
	}
}

func (s *sightings) of(app string) []sighting {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.byApp[app])
}

// revisionOf can be compared across kinds, since one etcd holds them all.
func revisionOf(u *unstructured.Unstructured) int {
	revision, _ := strconv.Atoi(u.GetResourceVersion())
	return revision
}
