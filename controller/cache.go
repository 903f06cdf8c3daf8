package controller

import (
	"context"
	"errors"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/util/workqueue"

	"github.com/hookhealth/hookhealth/argocd"
	"github.com/hookhealth/hookhealth/controller/lifecycle"
	"github.com/hookhealth/hookhealth/internal/tend"
)

// A cache says which objects may need a step, and wakes them when that changes.
type cache struct {
	workloads map[*tend.Kind]informer[*tend.Workload]
	apps      informer[*tend.App]
	settings  informer[*tend.ArgoCD]
	// namespaces is watched only if there is a selector.
	namespaces *informer[namespace]

	argoCDNamespace string
}

type namespace struct {
	name     string
	selected bool
}

func newCache(live tend.Live, o Options) (*cache, error) {
	c := &cache{workloads: map[*tend.Kind]informer[*tend.Workload]{}, argoCDNamespace: o.ArgoCDNamespace}
	var err error
	for _, kind := range tend.Kinds {
		c.workloads[kind], err = newInformer(watched[*tend.Workload]{
			client: live.Cluster.Resource(kind.Resource), name: kind.Resource.Resource, index: possibleApps,
			summarize: func(u *unstructured.Unstructured) *tend.Workload { return tend.ReadWorkload(kind, u) },
		}, o.Log)
		if err != nil {
			return nil, err
		}
	}
	c.apps, err = newInformer(watched[*tend.App]{
		client: live.Hub.Resource(tend.Applications), name: tend.Applications.Resource,
		summarize: tend.ReadApp, index: func(a *tend.App) []string { return []string{a.Name} },
	}, o.Log)
	if err != nil {
		return nil, err
	}
	c.settings, err = newInformer(watched[*tend.ArgoCD]{
		client: live.Hub.Resource(tend.ConfigMaps).Namespace(o.ArgoCDNamespace), name: tend.ConfigMapName,
		fieldSelector: "metadata.name=" + tend.ConfigMapName, summarize: tend.ReadArgoCD,
	}, o.Log)
	if err != nil || o.NamespaceSelector == nil {
		return c, err
	}
	namespaces, err := newInformer(watched[namespace]{
		client: live.Cluster.Resource(tend.Namespaces), name: tend.Namespaces.Resource,
		summarize: func(u *unstructured.Unstructured) namespace {
			return namespace{u.GetName(), o.NamespaceSelector.Matches(labels.Set(u.GetLabels()))}
		},
	}, o.Log)
	c.namespaces = &namespaces
	return c, err
}

// possibleApps returns each name that an object's Application could have.
func possibleApps(w *tend.Workload) []string {
	var names []string
	for _, app := range append(slices.Collect(maps.Values(w.Labels)), w.Tracked) {
		if _, name := argocd.SplitApp(app, ""); name != "" {
			names = append(names, name)
		}
	}
	return names
}

// start runs the informers. None waits for another, since a CRD may never come.
func (c *cache) start(ctx context.Context, queue workqueue.TypedRateLimitingInterface[tend.Key]) error {
	wakeIf := func(concerned func(*tend.Workload) bool) {
		for _, workloads := range c.workloads {
			for _, w := range workloads.all() {
				if concerned(w) {
					queue.Add(w.Key)
				}
			}
		}
	}
	wakeAll := func() { wakeIf(func(*tend.Workload) bool { return true }) }
	wakeApp := func(app *tend.App) {
		for _, workloads := range c.workloads {
			owned, _ := workloads.indexed(app.Name) // if they are not listed yet, wakeAll follows
			for _, w := range owned {
				queue.Add(w.Key)
			}
		}
	}

	errs := []error{
		c.apps.run(ctx, wakeApp, wakeAll),
		c.settings.run(ctx, func(*tend.ArgoCD) { wakeAll() }, wakeAll),
	}
	for _, workloads := range c.workloads {
		errs = append(errs, workloads.run(ctx, func(w *tend.Workload) { queue.Add(w.Key) }, wakeAll))
	}
	if c.namespaces != nil {
		errs = append(errs, c.namespaces.run(ctx, func(ns namespace) {
			wakeIf(func(w *tend.Workload) bool { return w.Namespace == ns.name })
		}, wakeAll))
	}
	return errors.Join(errs...)
}

// workload returns nil for an object that is gone, or is not to be tended.
func (c *cache) workload(key tend.Key) *tend.Workload {
	if c.namespaces != nil && !c.namespaces.get("", key.Namespace).selected {
		return nil
	}
	return c.workloads[key.Kind].get(key.Namespace, key.Name)
}

// applicationOf returns no Argo CD only with an unknown Application.
func (c *cache) applicationOf(w *tend.Workload) (*tend.ArgoCD, lifecycle.Application) {
	argo := c.settings.get(c.argoCDNamespace, tend.ConfigMapName)
	if argo == nil {
		return nil, tend.Doubt("%s has not been found in the namespace %s", tend.ConfigMapName, c.argoCDNamespace)
	}
	app, _ := argo.ApplicationOf(w, c.apps.indexed) // the error is in the doubt
	return argo, app
}
