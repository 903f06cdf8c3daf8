// Package controller runs the hook lifecycle in a cluster.
//
// [Run] watches Jobs, Workflows and Applications, asks package lifecycle what to
// do, and does it. Four invariants hold:
//
//  1. Before each write, the object and then its Application are read from the
//     API server, not the cache, and the decision is made again.
//  2. Each write is conditional on the version that was read, touches only
//     metadata and the TTL, and is decided afresh on a conflict.
//  3. Not knowing is not "gone". If Applications cannot be read, or the object
//     belongs to another Argo CD, nothing is done, and the log says so.
//  4. Other finalizers are never touched, and no state is kept outside the
//     objects, so a restart loses nothing.
package controller

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/hookhealth/hookhealth/controller/admission"
	"github.com/hookhealth/hookhealth/controller/lifecycle"
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/tend"
)

// Options configures the controller.
type Options struct {
	// Cluster is where the Jobs and Workflows are.
	Cluster *rest.Config
	// Hub is where Argo CD is. Nil means the same cluster.
	Hub *rest.Config
	// ArgoCDNamespace is the namespace of argocd-cm.
	ArgoCDNamespace string
	// Namespace is the controller's own, for its lease and its certificate.
	Namespace string

	Policy lifecycle.Policy
	// NamespaceSelector limits the namespaces that are tended. Nil means all.
	NamespaceSelector labels.Selector
	// ReleaseKinds are other kinds whose leaked finalizers are released. They are
	// found through the Applications' status, and not watched.
	ReleaseKinds []health.GroupKind
	// DryRun logs each action instead of taking it.
	DryRun bool
	// Webhook, if it is not nil, is served too.
	Webhook *Webhook

	LeaderElection bool
	// MetricsAddress and ProbeAddress are where to listen; "0" is nowhere.
	MetricsAddress, ProbeAddress string
	Log                          logr.Logger
}

const workers = 8

// Run runs the controller until ctx ends.
func Run(ctx context.Context, o Options) error {
	mgr, err := manager.New(o.Cluster, manager.Options{
		Logger:                        o.Log,
		Metrics:                       metricsserver.Options{BindAddress: o.MetricsAddress},
		HealthProbeBindAddress:        o.ProbeAddress,
		LeaderElection:                o.LeaderElection,
		LeaderElectionID:              leaseName(o.DryRun),
		LeaderElectionNamespace:       o.Namespace,
		LeaderElectionReleaseOnCancel: true,
	})
	if err != nil {
		return err
	}
	client, err := dynamic.NewForConfig(o.Cluster)
	if err != nil {
		return err
	}
	hub, err := dynamic.NewForConfig(cmp.Or(o.Hub, o.Cluster))
	if err != nil {
		return err
	}
	others, err := otherKinds(mgr.GetRESTMapper(), o.ReleaseKinds)
	if err != nil {
		return err
	}
	r := &reconciler{
		live:   tend.Live{Cluster: client, Hub: hub, Policy: o.Policy},
		events: mgr.GetEventRecorder(admission.Name),
		dryRun: o.DryRun,
		log:    o.Log,
	}
	if r.cache, err = newCache(r.live, others, o); err != nil {
		return err
	}
	unregister, err := registerMetrics(r)
	if err != nil {
		return err
	}
	defer unregister()
	c, err := controller.NewTyped(admission.Name, mgr, controller.TypedOptions[tend.Key]{
		Reconciler: r, MaxConcurrentReconciles: workers, RateLimiter: retries(), SkipNameValidation: new(true),
		LogConstructor: func(key *tend.Key) logr.Logger {
			if key == nil {
				return o.Log
			}
			return o.Log.WithValues("object", key.String())
		},
	})
	if err != nil {
		return err
	}
	err = errors.Join(
		c.Watch(source.TypedFunc[tend.Key](r.cache.start)),
		mgr.AddHealthzCheck("ping", healthz.Ping),
		mgr.AddReadyzCheck("ping", healthz.Ping),
	)
	if err == nil && o.Webhook != nil {
		err = o.Webhook.addTo(mgr, o)
	}
	if err != nil {
		return fmt.Errorf("set up the controller: %w", err)
	}
	return mgr.Start(ctx)
}

// leaseName keeps a dry run from taking the lead from a controller that acts.
func leaseName(dryRun bool) string {
	if dryRun {
		return admission.Name + "-dry-run"
	}
	return admission.Name
}
