package doctor

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/tools/pager"

	"github.com/hookhealth/hookhealth/controller/live"
	"github.com/hookhealth/hookhealth/controller/workload"
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
)

// An inventory is what the metadata of every object in the cluster shows.
type inventory struct {
	// finalized are the objects that have the hook finalizer.
	finalized []workload.Key
	// existing has every hook, Job and Workflow.
	existing map[argocd.Resource]bool
	// listed has every kind that could be read.
	listed map[health.GroupKind]bool
	// isPartial is set if any could not. undiscovered says why for each API group whose kinds are not even known.
	isPartial    bool
	undiscovered map[string]cause
	// kinds has every kind that Argo CD could have applied.
	kinds map[health.GroupKind]servedKind
	// blockers describes the objects that each Application's deletion may be waiting for.
	blockers    map[types.NamespacedName][]string
	terminating []terminating
	// deleteOptions has every tracked object, with its Delete= option if it has one.
	deleteOptions map[argocd.Resource]string

	// marked gives the Application of each object that this Argo CD has applied.
	marked map[argocd.Resource]types.NamespacedName
	// applications identifies this cluster's own Applications, by name.
	applications map[string][]metav1.ObjectMeta
	// namespaces has the labels of each.
	namespaces map[string]labels.Set
	// hasSettings is set if the argocd-cm that was read is in this very cluster.
	hasSettings bool
}

type servedKind struct {
	*workload.Kind
	isNamespaced bool
}

// A terminating is an object that has been deleted, and has not yet gone.
type terminating struct {
	key        workload.Key
	app        types.NamespacedName
	isHook     bool
	since      time.Time
	finalizers []string
}

// lacks reports whether a hook, Job or Workflow is known not to exist.
func (i inventory) lacks(r argocd.Resource) bool {
	// Argo CD gives every result a namespace, even that of a cluster-scoped kind.
	clusterScoped := argocd.Resource{Group: r.Group, Kind: r.Kind, Name: r.Name}
	return i.listed[r.GroupKind()] && !i.existing[r] && !i.existing[clusterScoped]
}

func (e *exam) takeInventory(ctx context.Context) error {
	e.inventory = inventory{
		existing:      map[argocd.Resource]bool{},
		listed:        map[health.GroupKind]bool{},
		kinds:         map[health.GroupKind]servedKind{},
		blockers:      map[types.NamespacedName][]string{},
		marked:        map[argocd.Resource]types.NamespacedName{},
		applications:  map[string][]metav1.ObjectMeta{},
		namespaces:    map[string]labels.Set{},
		undiscovered:  map[string]cause{},
		deleteOptions: map[argocd.Resource]string{},
	}
	unlisted := map[cause][]string{}
	groups, err := discovery.ServerPreferredResources(e.typed.Discovery())
	failed, isPartial := discovery.GroupDiscoveryFailedErrorGroups(err)
	if err != nil && !isPartial {
		return fmt.Errorf("discover the cluster's kinds: %w", err)
	}
	for api, err := range failed {
		why := whyUndiscovered(api, err)
		e.inventory.undiscovered[api.Group] = why
		unlisted[why] = append(unlisted[why], "the kinds of "+api.String())
	}

	for _, kind := range possibleHooks(groups) {
		e.inventory.kinds[kind.GroupKind()] = kind
		err := e.noteEach(ctx, kind.Kind)
		e.inventory.listed[kind.GroupKind()] = err == nil
		if err != nil {
			why := whyUnread(err, "list them")
			unlisted[why] = append(unlisted[why], kind.Resource.GroupResource().String())
		}
	}
	e.inventory.isPartial = len(unlisted) > 0
	e.reportUnlisted(unlisted)
	return nil
}

// possibleHooks returns the kinds on which Argo CD could have left its finalizer.
func possibleHooks(groups []*metav1.APIResourceList) []servedKind {
	var kinds []servedKind
	for _, group := range discovery.FilteredBy(discovery.SupportsAllVerbs{Verbs: []string{"list", "patch"}}, groups) {
		version, _ := schema.ParseGroupVersion(group.GroupVersion)
		for _, served := range group.APIResources {
			if served.Kind == "Event" {
				continue
			}
			resource := version.WithResource(served.Name)
			other := &workload.Kind{Name: served.Kind, Resource: resource}
			kind := cmp.Or(workload.KindOf(resource.GroupResource()), other)
			kinds = append(kinds, servedKind{Kind: kind, isNamespaced: served.Namespaced})
		}
	}
	return kinds
}

func (e *exam) noteEach(ctx context.Context, kind *workload.Kind) error {
	pages := pager.New(func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
		return e.metadata.Resource(kind.Resource).List(ctx, options)
	})
	return pages.EachListItem(ctx, metav1.ListOptions{}, func(obj runtime.Object) error {
		e.note(kind, obj.(*metav1.PartialObjectMetadata))
		return nil
	})
}

func (e *exam) note(kind *workload.Kind, o *metav1.PartialObjectMetadata) {
	inv := &e.inventory
	key := workload.Key{Kind: kind, Namespace: o.Namespace, Name: o.Name}
	if slices.Contains(o.Finalizers, argocd.HookFinalizer) {
		inv.finalized = append(inv.finalized, key)
	}
	hook := argocd.Version{}.Hook(o.Annotations)
	if hook.IsHook || !kind.IsOther() {
		inv.existing[key.Resource()] = true
	}
	if o.UID != "" && o.UID == e.settingsUID {
		inv.hasSettings = true
	}
	if kind.Resource == live.Namespaces {
		inv.namespaces[o.Name] = o.Labels
	}
	if kind.Resource.GroupResource() == live.Applications.GroupResource() {
		identity := metav1.ObjectMeta{Namespace: o.Namespace, UID: o.UID}
		inv.applications[o.Name] = append(inv.applications[o.Name], identity)
	}

	tracked := e.trackedBy(o)
	var app types.NamespacedName
	app.Namespace, app.Name = argocd.SplitApp(tracked, e.ArgoCDNamespace)
	if o.DeletionTimestamp != nil {
		inv.terminating = append(inv.terminating, terminating{
			key: key, app: app, isHook: hook.IsHook, since: o.DeletionTimestamp.Time, finalizers: o.Finalizers,
		})
	}
	if tracked == "" {
		return
	}
	inv.deleteOptions[key.Resource()] = deleteOptionOf(o.Annotations)
	if e.isMarkedByThisArgoCD(o) {
		inv.marked[key.Resource()] = app
	}
	if blocker := describeBlocker(key, o, hook); blocker != "" {
		inv.blockers[app] = append(inv.blockers[app], blocker)
	}
}

// describeBlocker returns "" unless its Application's deletion may be waiting for the object.
func describeBlocker(key workload.Key, o *metav1.PartialObjectMetadata, hook argocd.Hook) string {
	switch {
	case o.DeletionTimestamp != nil && len(o.Finalizers) > 0:
		return fmt.Sprintf("%s, which has the finalizer %s", key, strings.Join(o.Finalizers, " and "))
	case o.DeletionTimestamp != nil:
		return fmt.Sprintf("%s, which is terminating", key)
	case hook.Delete():
		return fmt.Sprintf("the delete hook %s", key)
	}
	return ""
}

// isMarkedByThisArgoCD reports whether a tracked object has its mark from this installation, as far as that shows.
func (e *exam) isMarkedByThisArgoCD(o *metav1.PartialObjectMetadata) bool {
	if o.Annotations[argocd.TrackingAnnotation] != "" {
		return e.settings.ByAnnotation && o.Annotations[argocd.InstallationAnnotation] == e.settings.InstallationID
	}
	// Many charts set the label themselves, whoever applies them.
	return slices.ContainsFunc(o.ManagedFields, func(entry metav1.ManagedFieldsEntry) bool {
		return strings.HasPrefix(entry.Manager, "argocd-")
	})
}

// trackedBy returns the Application that an object's tracking ID or label names.
func (e *exam) trackedBy(o *metav1.PartialObjectMetadata) string {
	id, err := argocd.ParseTrackingID(o.Annotations[argocd.TrackingAnnotation])
	if err == nil && e.settings.ByAnnotation {
		return id.App
	}
	// The objects of a plain Helm release have the label too.
	installedByHelm := o.Annotations["meta.helm.sh/release-name"] != ""
	if !e.settings.ByLabel || installedByHelm {
		return ""
	}
	return o.Labels[e.settings.Label]
}
