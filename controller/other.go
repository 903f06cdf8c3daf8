package controller

import (
	"context"
	"fmt"
	"maps"
	"sync/atomic"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/discovery/cached/memory"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/restmapper"

	"github.com/hookhealth/hookhealth/controller/workload"
	"github.com/hookhealth/hookhealth/health"
)

// otherKinds are the kinds that are opted in, besides Jobs and Workflows.
type otherKinds struct {
	mapper meta.RESTMapper
	wanted []health.GroupKind
	// found has those that the cluster has. The map is replaced, and never changed.
	found *atomic.Pointer[map[health.GroupKind]otherKind]
}

type otherKind struct {
	*workload.Kind
	namespaced bool
}

// discoveryPoll is how often a missing kind is looked for. Each look reads the
// whole of discovery.
const discoveryPoll = 10 * time.Second

// newMapper returns a mapper that can forget. The manager's own remembers the
// versions of a group, and would miss a kind that comes in a new one.
func newMapper(config *rest.Config) (meta.RESTMapper, error) {
	client, err := discovery.NewDiscoveryClientForConfig(config)
	if err != nil {
		return nil, err
	}
	return restmapper.NewDeferredDiscoveryRESTMapper(memory.NewMemCacheClient(client)), nil
}

// findOtherKinds leaves a kind that the cluster lacks to [otherKinds.await].
func findOtherKinds(mapper meta.RESTMapper, kinds []health.GroupKind) (otherKinds, error) {
	o := otherKinds{mapper: mapper, wanted: kinds, found: &atomic.Pointer[map[health.GroupKind]otherKind]{}}
	o.found.Store(&map[health.GroupKind]otherKind{})
	_, err := o.look()
	return o, err
}

func (o otherKinds) missing() (kinds []health.GroupKind) {
	found := *o.found.Load()
	for _, gk := range o.wanted {
		if _, isFound := found[gk]; !isFound {
			kinds = append(kinds, gk)
		}
	}
	return kinds
}

// look asks for the missing kinds, and returns those that have come.
func (o otherKinds) look() (arrived []health.GroupKind, err error) {
	meta.MaybeResetRESTMapper(o.mapper)
	found := maps.Clone(*o.found.Load())
	for _, gk := range o.missing() {
		group, kind := gk.Split()
		mapping, err := o.mapper.RESTMapping(schema.GroupKind{Group: group, Kind: kind})
		if meta.IsNoMatchError(err) {
			continue
		}
		if err != nil {
			return nil, fmt.Errorf("find the kind %s: %w", gk, err)
		}
		found[gk] = otherKind{
			Kind:       &workload.Kind{Name: kind, Resource: mapping.Resource},
			namespaced: mapping.Scope.Name() == meta.RESTScopeNameNamespace,
		}
		arrived = append(arrived, gk)
	}
	o.found.Store(&found)
	return arrived, nil
}

// await looks for the missing kinds until all are there, and calls wake whenever
// one has come.
func (o otherKinds) await(ctx context.Context, every time.Duration, log logr.Logger, wake func()) {
	for _, gk := range o.missing() {
		log.Info("the cluster has no such kind; waiting for its CRD", "kind", gk)
	}
	for o.missing() != nil {
		select {
		case <-ctx.Done():
			return
		case <-time.After(every):
		}
		arrived, err := o.look()
		if err != nil {
			log.Error(err, "cannot read discovery")
		}
		if arrived != nil {
			log.Info("the cluster now has these kinds", "kinds", arrived)
			wake()
		}
	}
}

// hooksOf returns the hooks of these kinds in an Application's last sync.
func (o otherKinds) hooksOf(app *workload.App) []workload.Key {
	found := *o.found.Load()
	var keys []workload.Key
	for _, hook := range app.OtherHooks {
		kind, optedIn := found[hook.GroupKind()]
		if !optedIn {
			continue
		}
		key := workload.Key{Kind: kind.Kind, Name: hook.Name}
		// Argo CD gives every result a namespace, even that of a cluster-scoped kind.
		if kind.namespaced {
			key.Namespace = hook.Namespace
		}
		keys = append(keys, key)
	}
	return keys
}
