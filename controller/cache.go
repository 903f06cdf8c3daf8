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

	"github.com/hookhealth/hookhealth/controller/lifecycle"
	"github.com/hookhealth/hookhealth/controller/live"
	"github.com/hookhealth/hookhealth/controller/workload"
	"github.com/hookhealth/hookhealth/internal/argocd"
)

// A cache says which objects may need a step, and wakes them when that changes.
type cache struct {
	workloads map[*workload.Kind]informer[*workload.Workload]
	apps      informer[*workload.App]
	configMap informer[*workload.Settings]
	// namespaces is nil unless there is a selector.
	namespaces *informer[namespace]

	others          otherKinds
	argoCDNamespace string
	started         atomic.Bool
	log             logr.Logger
}

type namespace struct {
	name     string
	selected bool
}

func newCache(client live.Client, others otherKinds, o Options) *cache {
	c := &cache{
		workloads:       map[*workload.Kind]informer[*workload.Workload]{},
		others:          others,
		argoCDNamespace: o.ArgoCDNamespace,
		log:             o.Log,
	}
	for _, kind := range workload.Kinds {
		c.workloads[kind] = newInformer(watched[*workload.Workload]{
			client:    client.Cluster.Resource(kind.Resource),
			name:      kind.Resource.Resource,
			summarize: func(u *unstructured.Unstructured) *workload.Workload { return workload.Read(kind, u) },
			index:     possibleApps,
			log:       o.Log,
		})
	}
	c.apps = newInformer(watched[*workload.App]{
		client:    client.Hub.Resource(live.Applications),
		name:      live.Applications.Resource,
		summarize: workload.ReadApp,
		index:     func(app *workload.App) []string { return []string{app.Name} },
		errors:    readErrorsTotal,
		log:       o.Log,
	})
	c.configMap = newInformer(watched[*workload.Settings]{
		client:        client.Hub.Resource(live.ConfigMaps).Namespace(o.ArgoCDNamespace),
		name:          argocd.ConfigMapName,
		fieldSelector: "metadata.name=" + argocd.ConfigMapName,
		summarize:     workload.ReadSettings,
		log:           o.Log,
	})
	if o.NamespaceSelector != nil {
		c.namespaces = new(newInformer(watched[namespace]{
			client: client.Cluster.Resource(live.Namespaces),
			name:   live.Namespaces.Resource,
			summarize: func(u *unstructured.Unstructured) namespace {
				return namespace{name: u.GetName(), selected: o.NamespaceSelector.Matches(labels.Set(u.GetLabels()))}
			},
			log: o.Log,
		}))
	}
	return c
}

// possibleApps returns each name that an object's Application could have. Any
// label could be the tracking label, because argocd-cm can change its key.
func possibleApps(w *workload.Workload) []string {
	var names []string
	for _, app := range append(slices.Collect(maps.Values(w.Labels)), w.Tracked) {
		_, name := argocd.SplitApp(app, "")
		if name != "" {
			names = append(names, name)
		}
	}
	return names
}

// start runs the informers. None waits for another, since a CRD may never come.
func (c *cache) start(ctx context.Context, queue workqueue.TypedRateLimitingInterface[workload.Key]) error {
	wake := waker{c, queue}
	settingsChanged := func() {
		wake.all()
		if c.settings() == nil {
			c.log.Info("doing nothing, since there is no "+argocd.ConfigMapName, "namespace", c.argoCDNamespace)
		}
	}

	c.started.Store(true)
	errs := []error{
		c.apps.run(ctx, wake.objectsOf, wake.all),
		c.configMap.run(ctx, func(*workload.Settings) { settingsChanged() }, settingsChanged),
	}
	for _, workloads := range c.workloads {
		errs = append(errs, workloads.run(ctx, wake.one, wake.all))
	}
	if c.namespaces != nil {
		errs = append(errs, c.namespaces.run(ctx, wake.objectsIn, wake.all))
	}
	return errors.Join(errs...)
}

// selects reports whether an object is in a namespace that the selector matches.
func (c *cache) selects(key workload.Key) bool {
	return c.namespaces == nil || c.namespaces.get("", key.Namespace).selected
}

// workload returns nil for an object that is gone, not selected or not watched.
func (c *cache) workload(key workload.Key) *workload.Workload {
	if key.Kind.IsOther() || !c.selects(key) {
		return nil
	}
	return c.workloads[key.Kind].get(key.Namespace, key.Name)
}

// settings returns nil until argocd-cm is found.
func (c *cache) settings() *workload.Settings {
	return c.configMap.get(c.argoCDNamespace, argocd.ConfigMapName)
}

func (c *cache) applicationOf(settings *workload.Settings, w *workload.Workload) lifecycle.Application {
	if settings == nil {
		return workload.Doubt("%s has not been found in the namespace %s", argocd.ConfigMapName, c.argoCDNamespace)
	}
	app, _ := settings.ApplicationOf(w, c.apps.indexed) // The Application's Doubt repeats the error.
	return app
}

// A waker queues the objects that a change in the cache may concern.
type waker struct {
	cache *cache
	queue workqueue.TypedInterface[workload.Key]
}

func (k waker) one(w *workload.Workload) { k.queue.Add(w.Key) }

func (k waker) all() {
	k.workloadsIf(func(*workload.Workload) bool { return true })
	for _, app := range k.cache.apps.all() {
		k.otherHooksOf(app)
	}
}

func (k waker) objectsIn(ns namespace) {
	k.workloadsIf(func(w *workload.Workload) bool { return w.Namespace == ns.name })
}

func (k waker) objectsOf(app *workload.App) {
	k.otherHooksOf(app)
	for _, workloads := range k.cache.workloads {
		// If the workloads are not listed yet, all of them wake once they are.
		owned, _ := workloads.indexed(app.Name)
		for _, w := range owned {
			k.one(w)
		}
	}
}

func (k waker) otherHooksOf(app *workload.App) {
	for _, key := range k.cache.others.hooksOf(app) {
		k.queue.Add(key)
	}
}

func (k waker) workloadsIf(concerned func(*workload.Workload) bool) {
	for _, workloads := range k.cache.workloads {
		for _, w := range workloads.all() {
			if concerned(w) {
				k.one(w)
			}
		}
	}
}
