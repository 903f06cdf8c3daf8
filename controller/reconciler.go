package controller

import (
	"context"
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
}

// requestTimeout keeps a server that does not answer from holding a worker.
const requestTimeout = 20 * time.Second

// retries backs off less far than the default: a hook may be waiting.
func retries() workqueue.TypedRateLimiter[tend.Key] {
	return workqueue.NewTypedItemExponentialFailureRateLimiter[tend.Key](20*time.Millisecond, 15*time.Second)
}

// Reconcile takes one step. The write brings the object back for the next.
func (r *reconciler) Reconcile(ctx context.Context, key tend.Key) (reconcile.Result, error) {
	w := r.cache.workload(key)
	if w == nil {
		r.settled.Delete(key)
		return reconcile.Result{}, nil
	}
	argo, app := r.cache.applicationOf(w)
	d := lifecycle.Decide(w.Object, app, r.live.Policy, time.Now())
	if !d.Action.Writes() || r.dryRun || r.restsOn(w, d) {
		return r.rest(w, d), nil
	}

	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	result, err := r.act(ctx, argo, key)
	switch {
	case apierrors.IsNotFound(err):
		return reconcile.Result{}, nil
	case apierrors.IsConflict(err):
		return reconcile.Result{RequeueAfter: 10 * time.Millisecond}, nil
	}
	return result, err
}

// act decides again on what the API server says, since the cache may lag.
func (r *reconciler) act(ctx context.Context, argo *tend.ArgoCD, key tend.Key) (reconcile.Result, error) {
	step, err := r.live.Decide(ctx, argo, key)
	if err != nil {
		return reconcile.Result{}, err
	}
	changed, err := r.live.Apply(ctx, step)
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
	last, _ := r.settled.Load(w.Key)
	return last == resting{w.UID, d.Action, d.Reason}
}

// rest leaves an object as it is, and says why if that is news.
func (r *reconciler) rest(w *tend.Workload, d lifecycle.Decision) reconcile.Result {
	switch {
	case d.Action == lifecycle.None:
		r.settled.Delete(w.Key)
		return reconcile.Result{}
	case r.restsOn(w, d):
	case d.Action == lifecycle.Warn:
		r.announce(w, corev1.EventTypeWarning, d)
	case r.dryRun && d.Action.Writes():
		r.log.Info("dry run: would "+string(d.Action), "object", w.String(), "reason", d.Reason, "message", d.Message)
	case d.Reason == lifecycle.ApplicationUnknown:
		r.log.Info("doing nothing", "object", w.String(), "reason", d.Reason, "message", d.Message)
	}
	r.settled.Store(w.Key, resting{w.UID, d.Action, d.Reason})
	return reconcile.Result{RequeueAfter: d.After}
}

// announce leaves a log line, and an Event on the object.
func (r *reconciler) announce(w *tend.Workload, eventType string, d lifecycle.Decision) {
	r.log.Info(string(d.Action), "object", w.String(), "reason", d.Reason, "message", d.Message)
	if !r.dryRun {
		r.events.Eventf(&corev1.ObjectReference{
			APIVersion: w.Kind.Resource.GroupVersion().String(), Kind: w.Kind.Name, Namespace: w.Namespace, Name: w.Name, UID: w.UID,
		}, nil, eventType, d.Reason, string(d.Action), "%s: %s", d.Action, d.Message)
	}
}
