package e2e

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/argoproj/argo-cd/v3/pkg/apis/application/v1alpha1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hookhealth/hookhealth/e2e/internal/cluster"
)

// An inventory has the objects of a trial by Kind/name.
type inventory map[string]*unstructured.Unstructured

// await polls slowly, since many trials do so at once.
func (tr *trial) await(what string, done func() bool) {
	tr.Helper()
	cluster.Await(tr, func() bool { time.Sleep(400 * time.Millisecond); return done() }, "%s", what)
}

func (tr *trial) read(o cluster.Object) (app v1alpha1.Application) {
	require.NoError(tr, runtime.DefaultUnstructuredConverter.FromUnstructured(o.Get().Object, &app))
	return app
}

func (tr *trial) childApp() cluster.Object {
	return tr.argo.Object(tr, "argoproj.io/v1alpha1", "Application", "argocd", tr.app.Name+"-child")
}

func listOf(kind string) *unstructured.UnstructuredList {
	return &unstructured.UnstructuredList{Object: map[string]any{"apiVersion": pieceVersions[kind], "kind": kind + "List"}}
}

func kindsOf(pieces []piece) (kinds []string) {
	for _, p := range pieces {
		if pieceVersions[p.kind] != "" && !slices.Contains(kinds, p.kind) {
			kinds = append(kinds, p.kind)
		}
	}
	return kinds
}

func (tr *trial) inventory() inventory {
	all := inventory{}
	for _, kind := range kindsOf(slices.Concat(tr.before, tr.child)) {
		list := listOf(kind)
		require.NoError(tr, tr.argo.Client.List(tr.Context(), list, client.InNamespace(tr.app.Destination)))
		for _, o := range list.Items {
			all[kind+"/"+o.GetName()] = &o
		}
	}
	if child := tr.childApp().Get(); child.Object != nil {
		all["Application/"+child.GetName()] = child
	}
	return all
}

// syncBase returns once the cluster holds the base, at rest, and Argo CD's cache has it too.
func (tr *trial) syncBase() (live inventory) {
	tr.app.StartSync()
	tr.await("the base to be synced", func() bool { return tr.app.Phase() != "" })
	require.Equal(tr, "Succeeded", tr.app.Phase())
	apps := []cluster.Object{tr.app.Object}
	if tr.child != nil {
		apps = append(apps, tr.childApp())
		tr.await("the child to be synced", tr.childApp().Has("Succeeded", "status", "operationState", "phase"))
	}
	tr.await("the base to come to rest", func() bool {
		live = tr.inventory()
		var listed []string
		for _, o := range apps {
			app := tr.refresh(o)
			if app.Status.Sync.Status != v1alpha1.SyncStatusCodeSynced {
				return false
			}
			for _, resource := range app.Status.Resources {
				isSkipped := resource.Status == "" && !resource.Hook
				listed = append(listed, when(!isSkipped, resource.Kind+"/"+resource.Name))
			}
		}
		listed = slices.DeleteFunc(listed, func(id string) bool { return id == "" })
		return len(listed) == len(live) && !slices.ContainsFunc(listed, func(id string) bool { return !isAtRest(live[id]) })
	})
	return live
}

func isAtRest(o *unstructured.Unstructured) bool {
	if o == nil || o.GetDeletionTimestamp() != nil {
		return false
	}
	status, _ := o.Object["status"].(map[string]any)
	switch o.GetKind() {
	case claimKind:
		return status["phase"] == "Bound"
	case "Deployment":
		return status["availableReplicas"] != nil
	case "Job":
		return status["completionTime"] != nil
	}
	return true
}

// refresh returns an Application as a whole comparison with Git has left it. By then, an automated one has its operation.
func (tr *trial) refresh(o cluster.Object) (app v1alpha1.Application) {
	require.NoError(tr, client.IgnoreNotFound(o.TryPatch(`metadata: {annotations: {argocd.argoproj.io/refresh: normal}}`)))
	tr.await("a refresh", func() bool {
		app = tr.read(o)
		return app.Annotations[v1alpha1.AnnotationKeyRefresh] == ""
	})
	return app
}

// merge commits the change, and returns what came of it.
func (tr *trial) merge(live inventory) (seen course) {
	hooks := tr.watchHooks(live)
	tr.app.Push(tr.fill(manifestsOf(tr.after)))
	head := tr.app.Head()
	// Argo CD can take a refresh that was under way for the one that is asked for.
	tr.await("Argo CD to compare the commit", func() bool {
		app := tr.refresh(tr.app.Object)
		seen.Start = startOf(app, head)
		return app.Status.Sync.Revision == head
	})

	if seen.Start == byHand {
		tr.app.StartSyncOf(cluster.Sync{NoPrune: true})
	}
	if seen.Start == byItself || seen.Start == byHand {
		tr.await("the sync to end, or to wait for what cannot come", func() bool {
			seen.End = tr.endOf(tr.read(tr.app.Object), head)
			return seen.End != ""
		})
	}
	if tr.child != nil {
		seen.Child = tr.endOfChild()
	}

	now := tr.inventory()
	seen.Hooks = hooks()
	for id, old := range live {
		isDeleted := now[id] == nil || now[id].GetUID() != old.GetUID() || now[id].GetDeletionTimestamp() != nil
		// The plan does not list the removal of a spent hook, unless data goes with it.
		isSpentHook := isHookIn(tr.before, id) && isHookIn(tr.after, id) && !slices.Contains(seen.Hooks, id) && old.GetKind() != claimKind
		if isDeleted && !isSpentHook {
			seen.Deleted = append(seen.Deleted, idInGit(old))
		}
	}
	return seen.sorted()
}

func idInGit(o *unstructured.Unstructured) string {
	return o.GetKind() + "/" + cmp.Or(o.GetGenerateName(), o.GetName())
}

func (p piece) isHook() bool { return p.hook != "" && p.hook != "Skip" }

func isHookIn(pieces []piece, id string) bool {
	return slices.ContainsFunc(pieces, func(p piece) bool { return p.id() == id && p.isHook() })
}

func startOf(app v1alpha1.Application, head string) string {
	says := func(text string) bool {
		return slices.ContainsFunc(app.Status.Conditions, func(c v1alpha1.ApplicationCondition) bool { return strings.Contains(c.Message, text) })
	}
	switch {
	case app.Operation != nil || app.Status.OperationState.Operation.Sync.Revision == head:
		return byItself
	case says("Failed to compare desired state to live state"):
		return cannotSync
	case says("auto-sync will wipe out all resources"):
		return wouldEmpty
	case app.Status.Sync.Status == v1alpha1.SyncStatusCodeSynced:
		return inSync
	case app.Status.Sync.Status != v1alpha1.SyncStatusCodeOutOfSync:
		return string(app.Status.Sync.Status)
	case app.Spec.SyncPolicy.Automated == nil:
		return byHand
	}
	return onlyPrunes
}

// endOf returns "" while the sync of a commit can still go on.
func (tr *trial) endOf(app v1alpha1.Application, head string) string {
	state := app.Status.OperationState
	switch {
	case state == nil || state.Operation.Sync.Revision != head:
		return ""
	// Self-healing follows only a sync that succeeded.
	case state.Phase.Successful() || state.Operation.Sync.SelfHealAttemptsCount > 0:
		return succeeds
	case state.Phase.Completed():
		tr.Log(state.Message)
		return fails
	case strings.Contains(strings.ToLower(state.Message), "waiting for pruning confirmation"):
		return awaits
	case tr.awaitsSecret(state) || tr.awaitsClaim(state):
		tr.Log(state.Message)
		return hangs
	}
	return ""
}

// awaitsSecret reports whether Argo CD, having applied a step, waits for a Job whose Secret is not there.
// The message alone can be a step old, and the Secret be missing only while it is made anew.
func (tr *trial) awaitsSecret(state *v1alpha1.OperationState) bool {
	cannotMount := func(pod corev1.Pod) bool { return pod.Status.Reason == "FailedMount" }
	return slices.ContainsFunc(tr.after, func(p piece) bool {
		return p.kind == "Job" && p.mounts != "" && strings.HasSuffix(state.Message, "waiting for completion of hook batch/"+p.id()) &&
			slices.ContainsFunc(tr.argo.Kubelet.Pods(tr, tr.app.Destination, p.name), cannotMount) &&
			tr.argo.Object(tr, "v1", "Secret", tr.app.Destination, p.mounts).Gone()
	})
}

// awaitsClaim reports whether Argo CD waits for a claim to go, which a Deployment that it is done with still mounts.
func (tr *trial) awaitsClaim(state *v1alpha1.OperationState) bool {
	return slices.ContainsFunc(tr.before, func(user piece) bool {
		claim := tr.argo.Object(tr, "v1", claimKind, tr.app.Destination, user.mounts)
		if user.kind != "Deployment" || user.mounts == "" || !isTerminating(claim) {
			return false
		}
		// A forced update waits inside kubectl, before the operation can say so.
		isForced := slices.ContainsFunc(tr.after, func(p piece) bool { return p.name == user.mounts && !p.isHook() })
		isNamed := strings.HasPrefix(state.Message, "waiting for deletion of") && strings.HasSuffix(state.Message, claimKind+"/"+user.mounts)
		if !isForced && !isNamed {
			return false
		}
		var deployment appsv1.Deployment
		err := tr.argo.Client.Get(tr.Context(), client.ObjectKey{Namespace: tr.app.Destination, Name: user.name}, &deployment)
		require.NoError(tr, client.IgnoreNotFound(err))
		return deployment.DeletionTimestamp == nil && slices.ContainsFunc(deployment.Spec.Template.Spec.Volumes, func(v corev1.Volume) bool {
			return v.PersistentVolumeClaim.ClaimName == user.mounts
		})
	})
}

// endOfChild returns "" if nothing has deleted it.
func (tr *trial) endOfChild() (end string) {
	if child := tr.childApp().Get(); child.Object != nil && child.GetDeletionTimestamp() == nil {
		return ""
	}
	tr.await("the child to go, or to ask for confirmation", func() bool {
		// Argo CD takes up a deletion after each refresh, so it has done that once by the end of a second.
		tr.refresh(tr.childApp())
		child := tr.refresh(tr.childApp())
		asks := slices.ContainsFunc(child.Status.Resources, func(r v1alpha1.ResourceStatus) bool { return r.RequiresDeletionConfirmation })
		end = choose(child.Name == "", succeeds, when(asks && child.CascadedDeletion(), awaits))
		return end != ""
	})
	return end
}

// watchHooks returns a function that lists the hooks created since. It takes a watch, since a hook may have gone again.
func (tr *trial) watchHooks(live inventory) func() []string {
	watcher, err := client.NewWithWatch(tr.argo.Config, client.Options{Mapper: tr.argo.Client.RESTMapper()})
	require.NoError(tr, err)
	hooks := slices.DeleteFunc(slices.Clone(tr.after), func(p piece) bool { return !p.isHook() })
	watches := map[string]watch.Interface{}
	for _, kind := range kindsOf(hooks) {
		watches[kind], err = watcher.Watch(tr.Context(), listOf(kind), client.InNamespace(tr.app.Destination))
		require.NoError(tr, err)
	}
	return func() (created []string) {
		for kind, w := range watches {
			for _, o := range tr.addedTo(w, kind) {
				if old := live[kind+"/"+o.GetName()]; old == nil || old.GetUID() != o.GetUID() {
					created = append(created, idInGit(o))
				}
			}
		}
		return slices.DeleteFunc(created, func(id string) bool { return !isHookIn(hooks, id) })
	}
}

// addedTo reads a watch up to now, which an object of its own marks.
func (tr *trial) addedTo(w watch.Interface, kind string) (added []*unstructured.Unstructured) {
	defer w.Stop()
	tr.argo.Create(tr, tr.app.Destination, piece{kind: kind, name: "mark", spelt: true}.String())
	for event := range w.ResultChan() {
		o := event.Object.(*unstructured.Unstructured)
		if o.GetName() == "mark" {
			return added
		}
		if event.Type == watch.Added {
			added = append(added, o)
		}
	}
	tr.Fatalf("the watch of each %s has ended", kind)
	return nil
}

// clear frees what later trials need: the worker of a sync that hangs, and the addresses of Services.
func (tr *trial) clear() {
	if tr.Failed() {
		return // The Application is yet to be shown.
	}
	ctx := context.WithoutCancel(tr.Context())
	noFinalizers := client.RawPatch(types.MergePatchType, []byte(`{"metadata": {"finalizers": null}}`))
	for _, name := range []string{tr.app.Name, tr.app.Name + "-child"} {
		app := cluster.Parse(tr, "{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {namespace: argocd, name: "+name+"}}")
		assert.NoError(tr, client.IgnoreNotFound(tr.argo.Client.Patch(ctx, app, noFinalizers)))
		assert.NoError(tr, client.IgnoreNotFound(tr.argo.Client.Delete(ctx, app)))
	}
	for _, kind := range kindsOf(slices.Concat(tr.before, tr.after, tr.child)) {
		all := &unstructured.Unstructured{Object: map[string]any{"apiVersion": pieceVersions[kind], "kind": kind}}
		assert.NoError(tr, tr.argo.Client.DeleteAllOf(ctx, all, client.InNamespace(tr.app.Destination), client.PropagationPolicy("Foreground")))
	}
}
