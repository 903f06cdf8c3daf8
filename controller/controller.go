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
//     belongs to another Argo CD, nothing is done, and the log says so. A
//     tracking label cannot show that an Application is gone, so there only an
//     expired TTL and hookhealth's own hold are honoured.
//  4. Other finalizers are never touched, and no state is kept outside the
//     objects, so a restart loses nothing.
package controller

import (
	"context"
	"errors"
	"fmt"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/hookhealth/hookhealth/controller/admission"
	"github.com/hookhealth/hookhealth/controller/lifecycle"
	"github.com/hookhealth/hookhealth/controller/live"
	"github.com/hookhealth/hookhealth/controller/workload"
	"github.com/hookhealth/hookhealth/health"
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
	// NamespaceSelector limits the namespaces that are looked after. Nil means all.
	NamespaceSelector labels.Selector
	// ReleaseKinds are other kinds whose leaked finalizers are released. They are
	// found through the Applications' status, and not watched. One that the cluster
	// lacks is waited for.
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
	client, err := live.NewClient(o.Cluster, o.Hub, o.Policy)
	if err != nil {
		return err
	}
	mapper, err := newMapper(o.Cluster)
	if err != nil {
		return err
	}
	others, err := findOtherKinds(mapper, o.ReleaseKinds)
	if err != nil {
		return err
	}
	r := &reconciler{
		cache:  newCache(client, others, o),
		client: client,
		events: mgr.GetEventRecorder(admission.Name),
		dryRun: o.DryRun,
		log:    o.Log,
	}

	if err := metrics.Registry.Register(collector{r}); err != nil {
		return err
	}
	defer metrics.Registry.Unregister(collector{r})

	if err := setUp(mgr, r, o); err != nil {
		return fmt.Errorf("set up the controller: %w", err)
	}
	return mgr.Start(ctx)
}

// setUp gives the manager everything that it is to run.
func setUp(mgr manager.Manager, r *reconciler, o Options) error {
	c, err := controller.NewTyped(admission.Name, mgr, controller.TypedOptions[workload.Key]{
		Reconciler:              r,
		MaxConcurrentReconciles: workers,
		RateLimiter:             retries(),
		SkipNameValidation:      new(true),
		LogConstructor: func(key *workload.Key) logr.Logger {
			if key == nil {
				return o.Log
			}
			return o.Log.WithValues("object", key.String())
		},
	})
	if err != nil {
		return err
	}
	awaitKinds := func(ctx context.Context, queue workqueue.TypedRateLimitingInterface[workload.Key]) error {
		go r.cache.others.await(ctx, discoveryPoll, o.Log, waker{r.cache, queue}.all)
		return nil
	}
	err = errors.Join(
		c.Watch(source.TypedFunc[workload.Key](r.cache.start)),
		c.Watch(source.TypedFunc[workload.Key](awaitKinds)),
		mgr.AddHealthzCheck("ping", healthz.Ping),
		mgr.AddReadyzCheck("ping", healthz.Ping),
	)
	if err != nil || o.Webhook == nil {
		return err
	}
	return o.Webhook.addTo(mgr, r.client.Cluster, o)
}

// leaseName keeps a dry run from taking the lead from a controller that acts.
func leaseName(dryRun bool) string {
	if dryRun {
		return admission.Name + "-dry-run"
	}
	return admission.Name
}
