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
	"github.com/hookhealth/hookhealth/internal/tend"
)

type reconciler struct {
	cache  *cache
	live   tend.Live
	events events.EventRecorder
	dryRun bool
	log    logr.Logger

	// settled remembers the decision that each object last came to rest on, so as
	// not to repeat a message or a search for Pods. No decision depends on it.
	settled sync.Map // of tend.Key to resting
}

type resting struct {
	uid    types.UID
	action lifecycle.Action
	reason string
	since  time.Time
}

// requestTimeout keeps a server that does not answer from holding a worker, and
// keeps a live read from going stale before its write.
const requestTimeout = 10 * time.Second

// retries backs off less far than the default: a hook may be waiting.
func retries() workqueue.TypedRateLimiter[tend.Key] {
	return workqueue.NewTypedItemExponentialFailureRateLimiter[tend.Key](20*time.Millisecond, 15*time.Second)
}

// Reconcile takes one step. The write brings the object back for the next.
func (r *reconciler) Reconcile(ctx context.Context, key tend.Key) (reconcile.Result, error) {
	argo, w := r.cache.argoCD(), r.cache.workload(key)
	switch {
	case w != nil:
		d := lifecycle.Decide(w.Object, r.cache.applicationOf(argo, w), r.live.Policy, time.Now())
		if !d.Action.Writes() || r.dryRun || r.restsOn(w, d) {
			return r.rest(w, d), nil
		}
	case !key.Kind.IsOther() || !r.cache.selects(key) || argo == nil: // other kinds have no cache
		r.settled.Delete(key)
		return reconcile.Result{}, nil
	}

	// A step that has begun is finished, even in a shutdown.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), requestTimeout)
	defer cancel()
	result, err := r.act(ctx, argo, key)
	switch {
	case apierrors.IsNotFound(err):
		r.settled.Delete(key)
		return reconcile.Result{}, nil
	case apierrors.IsConflict(err):
		return reconcile.Result{RequeueAfter: 10 * time.Millisecond}, nil
	}
	return result, err
}

// act decides again on what the API server says, since the cache may lag.
func (r *reconciler) act(ctx context.Context, argo *tend.ArgoCD, key tend.Key) (reconcile.Result, error) {
	step, err := r.live.Decide(ctx, argo, key)
	if _, ok := errors.AsType[*tend.HubError](err); ok {
		readErrorsTotal.Inc()
		r.rest(step.Workload, step.Decision)
	}
	if err != nil {
		return reconcile.Result{}, err
	}
	if r.dryRun {
		return r.rest(step.Workload, step.Decision), nil
	}
	changed, err := r.live.Apply(ctx, step)
	if apierrors.IsInvalid(err) || apierrors.IsForbidden(err) {
		r.rest(step.Workload, lifecycle.Decision{
			Action: lifecycle.Warn, Reason: "WriteRefused",
			Message: fmt.Sprintf("%s was refused, as when a mutating webhook adds to the patch: %.300s", step.Action, err),
		})
	}
	if err != nil {
		return reconcile.Result{}, fmt.Errorf("%s: %w", step.Action, err)
	}
	if changed {
		r.announce(step.Workload, corev1.EventTypeNormal, step.Decision)
	}
	if step.Action.Writes() && step.Action != lifecycle.DeletePods {
		r.settled.Delete(key)
		return reconcile.Result{}, nil
	}
	return r.rest(step.Workload, step.Decision), nil
}

func (r *reconciler) restsOn(w *tend.Workload, d lifecycle.Decision) bool {
	value, _ := r.settled.Load(w.Key)
	last, _ := value.(resting)
	return last.uid == w.UID && last.action == d.Action && last.reason == d.Reason
}

// rest leaves an object as it is, and says why if that is news.
func (r *reconciler) rest(w *tend.Workload, d lifecycle.Decision) reconcile.Result {
	switch {
	case d.Action == lifecycle.None:
		r.settled.Delete(w.Key)
		return reconcile.Result{}
	case r.restsOn(w, d):
		return reconcile.Result{RequeueAfter: d.After}
	case d.Action == lifecycle.Warn:
		r.announce(w, corev1.EventTypeWarning, d)
	case r.dryRun && d.Action.Writes():
		r.log.Info("dry run: would "+string(d.Action), "object", w.String(), "reason", d.Reason, "message", d.Message)
	case d.Reason == lifecycle.ApplicationUnknown:
		r.log.Info("doing nothing", "object", w.String(), "reason", d.Reason, "message", d.Message)
	}
	r.settled.Store(w.Key, resting{w.UID, d.Action, d.Reason, time.Now()})
	return reconcile.Result{RequeueAfter: d.After}
}

// announce leaves a log line, and an Event on the object.
func (r *reconciler) announce(w *tend.Workload, eventType string, d lifecycle.Decision) {
	r.log.Info(string(d.Action), "object", w.String(), "reason", d.Reason, "message", d.Message)
	if !r.dryRun {
		actionsTotal.WithLabelValues(string(d.Action), d.Reason).Inc()
		r.events.Eventf(&corev1.ObjectReference{
			APIVersion: w.Kind.Resource.GroupVersion().String(), Kind: w.Kind.Name, Namespace: w.Namespace, Name: w.Name, UID: w.UID,
		}, nil, eventType, d.Reason, string(d.Action), "%s: %s", d.Action, d.Message)
	}
}
