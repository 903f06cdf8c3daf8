package controller

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/go-logr/logr"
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

	others          others
	argoCDNamespace string
	started         atomic.Bool
	log             logr.Logger
}

type namespace struct {
	name     string
	selected bool
}

func newCache(live tend.Live, others others, o Options) (*cache, error) {
	c := &cache{workloads: map[*tend.Kind]informer[*tend.Workload]{}, others: others, argoCDNamespace: o.ArgoCDNamespace, log: o.Log}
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
		errors: readErrorsTotal, summarize: tend.ReadApp, index: func(a *tend.App) []string { return []string{a.Name} },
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
	wakeOthers := func(app *tend.App) {
		for _, key := range c.others.hooksOf(app) {
			queue.Add(key)
		}
	}
	wakeAll := func() {
		wakeIf(func(*tend.Workload) bool { return true })
		for _, app := range c.apps.all() {
			wakeOthers(app)
		}
	}
	wakeApp := func(app *tend.App) {
		wakeOthers(app)
		for _, workloads := range c.workloads {
			owned, _ := workloads.indexed(app.Name) // if they are not listed yet, wakeAll follows
			for _, w := range owned {
				queue.Add(w.Key)
			}
		}
	}
	settingsChanged := func() {
		if wakeAll(); c.argoCD() == nil {
			c.log.Info("doing nothing, since there is no "+tend.ConfigMapName, "namespace", c.argoCDNamespace)
		}
	}

	c.started.Store(true)
	errs := []error{
		c.apps.run(ctx, wakeApp, wakeAll),
		c.settings.run(ctx, func(*tend.ArgoCD) { settingsChanged() }, settingsChanged),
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

func (c *cache) selects(key tend.Key) bool {
	return c.namespaces == nil || c.namespaces.get("", key.Namespace).selected
}

// workload returns nil for an object that is gone, not selected or not watched.
func (c *cache) workload(key tend.Key) *tend.Workload {
	if key.Kind.IsOther() || !c.selects(key) {
		return nil
	}
	return c.workloads[key.Kind].get(key.Namespace, key.Name)
}

// argoCD returns nil until argocd-cm is found.
func (c *cache) argoCD() *tend.ArgoCD { return c.settings.get(c.argoCDNamespace, tend.ConfigMapName) }

func (c *cache) applicationOf(argo *tend.ArgoCD, w *tend.Workload) lifecycle.Application {
	if argo == nil {
		return tend.Doubt("%s has not been found in the namespace %s", tend.ConfigMapName, c.argoCDNamespace)
	}
	app, _ := argo.ApplicationOf(w, c.apps.indexed) // the error is in the doubt
	return app
}
