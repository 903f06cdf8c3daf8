package doctor

import (
	"context"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/tools/pager"

	"github.com/hookhealth/hookhealth/argocd"
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/lint"
	"github.com/hookhealth/hookhealth/internal/tend"
)

// An inventory is what the metadata of every object in the cluster shows.
type inventory struct {
	finalized []tend.Key
	// hooks has every hook that exists, and listed every kind that could be read.
	hooks  map[tend.HookName]bool
	listed map[health.GroupKind]bool
	// blockers has, for each Application with objects here, those that its
	// deletion may be waiting for.
	blockers map[string][]string
}

func (e *exam) takeInventory(ctx context.Context) error {
	e.inventory = inventory{hooks: map[tend.HookName]bool{}, listed: map[health.GroupKind]bool{}, blockers: map[string][]string{}}
	client, err := metadata.NewForConfig(e.Cluster)
	if err != nil {
		return err
	}
	groups, err := discovery.ServerPreferredResources(e.clientset.Discovery())
	if err != nil && !discovery.IsGroupDiscoveryFailedError(err) {
		return fmt.Errorf("discover the cluster's kinds: %w", err)
	}
	var unread []string
	if err != nil {
		unread = append(unread, "the API groups that do not answer")
	}
	for _, group := range discovery.FilteredBy(discovery.SupportsAllVerbs{Verbs: []string{"list", "patch"}}, groups) {
		version, _ := schema.ParseGroupVersion(group.GroupVersion)
		for _, resource := range group.APIResources {
			if resource.Kind == "Event" {
				continue
			}
			kind := kindOf(resource.Kind, version.WithResource(resource.Name))
			pages := pager.New(func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
				return client.Resource(kind.Resource).List(ctx, options)
			})
			err := pages.EachListItem(ctx, metav1.ListOptions{}, func(obj runtime.Object) error {
				e.note(kind, obj.(*metav1.PartialObjectMetadata))
				return nil
			})
			if e.inventory.listed[kind.GroupKind()] = err == nil; err != nil {
				unread = append(unread, kind.Resource.GroupResource().String())
			}
		}
	}
	if slices.Sort(unread); unread != nil {
		e.report("not-examined", lint.Note, "Cluster//", "these could not be listed, and may hide a leak: "+strings.Join(unread, ", "), "run as a user who can list them")
	}
	return nil
}

func kindOf(name string, resource schema.GroupVersionResource) *tend.Kind {
	for _, kind := range tend.Kinds {
		if kind.Resource.GroupResource() == resource.GroupResource() {
			return kind
		}
	}
	return &tend.Kind{Name: name, Resource: resource}
}

func (e *exam) note(kind *tend.Kind, o *metav1.PartialObjectMetadata) {
	key := tend.Key{Kind: kind, Namespace: o.Namespace, Name: o.Name}
	if slices.Contains(o.Finalizers, argocd.HookFinalizer) {
		e.inventory.finalized = append(e.inventory.finalized, key)
	}
	hook := argocd.HookOf(o.Annotations)
	if hook.IsHook || !kind.IsOther() {
		e.inventory.hooks[hookName(kind.GroupKind(), o.Namespace, o.Name)] = true
	}

	app := o.Labels[e.argo.Label]
	if id, err := argocd.ParseTrackingID(o.Annotations[argocd.TrackingAnnotation]); err == nil && e.argo.ByAnnotation {
		app = id.App
	} else if !e.argo.ByLabel || app == "" || o.Annotations["meta.helm.sh/release-name"] != "" { // Helm's own releases have the label too
		return
	}
	namespace, name := argocd.SplitApp(app, e.ArgoCDNamespace)
	blockers := e.inventory.blockers[namespace+"/"+name]
	switch {
	case o.DeletionTimestamp != nil && len(o.Finalizers) > 0:
		blockers = append(blockers, fmt.Sprintf("%s, which has the finalizer %s", key, strings.Join(o.Finalizers, " and ")))
	case o.DeletionTimestamp != nil:
		blockers = append(blockers, fmt.Sprintf("%s, which is terminating", key))
	case hook.Delete():
		blockers = append(blockers, fmt.Sprintf("the delete hook %s", key))
	}
	e.inventory.blockers[namespace+"/"+name] = blockers
}

func hookName(gk health.GroupKind, namespace, name string) tend.HookName {
	hook := tend.HookName{GroupKind: gk}
	hook.Namespace, hook.Name = namespace, name
	return hook
}
