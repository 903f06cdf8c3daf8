package controller

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/events"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/hookhealth/hookhealth/controller/lifecycle"
	"github.com/hookhealth/hookhealth/controller/live"
	"github.com/hookhealth/hookhealth/controller/workload"
)

type reconciler struct {
	cache  *cache
	client live.Client
	events events.EventRecorder
	dryRun bool
	log    logr.Logger

	// settled maps a [workload.Key] to the [resting] decision that was last made
	// for it. That saves repeating a message or a search for Pods. No decision
	// depends on it.
	settled sync.Map
}

// A resting is a decision after which nothing is left to do for now.
type resting struct {
	uid    types.UID
	action lifecycle.Action
	reason string
	since  time.Time
}

// requestTimeout keeps a server that does not answer from holding a worker, and
// keeps a live read from going stale before its write.
const requestTimeout = 10 * time.Second

// retries backs off less far than the default, because a hook may be waiting.
func retries() workqueue.TypedRateLimiter[workload.Key] {
	return workqueue.NewTypedItemExponentialFailureRateLimiter[workload.Key](20*time.Millisecond, 15*time.Second)
}

// Reconcile takes one step. The write brings the object back for the next.
func (r *reconciler) Reconcile(ctx context.Context, key workload.Key) (reconcile.Result, error) {
	settings := r.cache.settings()
	if key.Kind.IsOther() && r.cache.selects(key) && settings != nil {
		// Other kinds are not cached, so only the API server can say.
		return r.reconcileLive(ctx, settings, key)
	}
	w := r.cache.workload(key)
	if w == nil {
		return r.forget(key), nil
	}
	d := lifecycle.Decide(w.Object, r.cache.applicationOf(settings, w), r.client.Policy, time.Now())
	if !d.Action.Writes() || r.dryRun || r.restsOn(w, d) {
		return r.rest(w, d), nil
	}
	return r.reconcileLive(ctx, settings, key)
}

func (r *reconciler) reconcileLive(
	ctx context.Context, settings *workload.Settings, key workload.Key,
) (reconcile.Result, error) {
	// A step that has begun is finished, even in a shutdown.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), requestTimeout)
	defer cancel()

	result, err := r.act(ctx, settings, key)
	switch {
	case apierrors.IsNotFound(err):
		return r.forget(key), nil
	case apierrors.IsConflict(err):
		return reconcile.Result{RequeueAfter: 10 * time.Millisecond}, nil
	}
	return result, err
}

// act decides again on what the API server says, since the cache may lag.
func (r *reconciler) act(ctx context.Context, settings *workload.Settings, key workload.Key) (reconcile.Result, error) {
	step, err := r.client.Decide(ctx, settings, key)
	if _, ok := errors.AsType[*live.HubError](err); ok {
		readErrorsTotal.Inc()
		r.rest(step.Workload, step.Decision)
	}
	if err != nil {
		return reconcile.Result{}, err
	}
	if r.dryRun {
		return r.rest(step.Workload, step.Decision), nil
	}

	changed, err := r.client.Apply(ctx, step)
	if apierrors.IsInvalid(err) || apierrors.IsForbidden(err) {
		r.rest(step.Workload, refused(step.Action, err))
	}
	if err != nil {
		return reconcile.Result{}, fmt.Errorf("%s: %w", step.Action, err)
	}
	if changed {
		r.announce(step.Workload, corev1.EventTypeNormal, step.Decision)
	}
	changesObject := step.Action.Writes() && step.Action != lifecycle.DeletePods
	if changesObject {
		return r.forget(key), nil
	}
	return r.rest(step.Workload, step.Decision), nil
}

func refused(action lifecycle.Action, err error) lifecycle.Decision {
	return lifecycle.Decision{
		Action:  lifecycle.Warn,
		Reason:  "WriteRefused",
		Message: fmt.Sprintf("%s was refused, as when a mutating webhook adds to the patch: %.300s", action, err),
	}
}

func (r *reconciler) forget(key workload.Key) reconcile.Result {
	r.settled.Delete(key)
	return reconcile.Result{}
}

// restsOn reports whether this decision was the last one for the object too.
func (r *reconciler) restsOn(w *workload.Workload, d lifecycle.Decision) bool {
	value, _ := r.settled.Load(w.Key)
	last, _ := value.(resting)
	return last.uid == w.UID && last.action == d.Action && last.reason == d.Reason
}

// rest leaves an object as it is, and says why if that is news.
func (r *reconciler) rest(w *workload.Workload, d lifecycle.Decision) reconcile.Result {
	switch {
	case d.Action == lifecycle.None:
		return r.forget(w.Key)
	case r.restsOn(w, d):
		return reconcile.Result{RequeueAfter: d.After}
	case d.Action == lifecycle.Warn:
		r.announce(w, corev1.EventTypeWarning, d)
	case r.dryRun && d.Action.Writes():
		r.logDecision("dry run: would "+string(d.Action), w, d)
	case d.Reason == lifecycle.ApplicationUnknown:
		r.logDecision("doing nothing", w, d)
	}
	r.settled.Store(w.Key, resting{uid: w.UID, action: d.Action, reason: d.Reason, since: time.Now()})
	return reconcile.Result{RequeueAfter: d.After}
}

// announce leaves a log line, and an Event on the object.
func (r *reconciler) announce(w *workload.Workload, eventType string, d lifecycle.Decision) {
	r.logDecision(string(d.Action), w, d)
	if r.dryRun {
		return
	}
	actionsTotal.WithLabelValues(string(d.Action), d.Reason).Inc()
	object := &corev1.ObjectReference{
		APIVersion: w.Kind.Resource.GroupVersion().String(),
		Kind:       w.Kind.Name,
		Namespace:  w.Namespace,
		Name:       w.Name,
		UID:        w.UID,
	}
	r.events.Eventf(object, nil, eventType, d.Reason, string(d.Action), "%s: %s", d.Action, d.Message)
}

func (r *reconciler) logDecision(headline string, w *workload.Workload, d lifecycle.Decision) {
	r.log.Info(headline, "object", w.String(), "reason", d.Reason, "message", d.Message)
}
