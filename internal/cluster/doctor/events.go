package doctor

import (
	"context"
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/pager"

	"github.com/hookhealth/hookhealth/internal/argocd"
)

// warnings are the Warning Events of one namespace, by the UID of their object.
// A hook's name is used again by each sync, so it would match an earlier run's.
type warnings struct {
	of  map[types.UID][]*corev1.Event
	err error
}

// eventsOf returns an object's Warning Events, the latest first.
func (e *exam) eventsOf(ctx context.Context, object metav1.Object) ([]*corev1.Event, error) {
	namespace := object.GetNamespace()
	if namespace == "" {
		// That is where the Events of cluster-scoped objects go.
		namespace = metav1.NamespaceDefault
	}
	w := e.warningsIn(ctx, namespace)
	events := w.of[object.GetUID()]
	slices.SortStableFunc(events, func(a, b *corev1.Event) int { return lastSeen(b).Compare(lastSeen(a)) })
	return events, w.err
}

// jobFailures are the reasons of the Event with which Kubernetes gives a Job up.
var jobFailures = []string{
	batchv1.JobReasonBackoffLimitExceeded,
	batchv1.JobReasonDeadlineExceeded,
	batchv1.JobReasonPodFailurePolicy,
	batchv1.JobReasonMaxFailedIndexesExceeded,
	batchv1.JobReasonFailedIndexes,
}

// failureOfVanished returns the Event which says that a deleted Job failed, or nil.
// Its UID is not known, so only the time tells its Events from an earlier run's.
func (e *exam) failureOfVanished(ctx context.Context, job argocd.Result, applied time.Time) *corev1.Event {
	for _, events := range e.warningsIn(ctx, job.Namespace).of {
		for _, event := range events {
			isOfJob := event.InvolvedObject.Kind == job.Kind && event.InvolvedObject.Name == job.Name
			if isOfJob && slices.Contains(jobFailures, event.Reason) && !lastSeen(event).Before(applied) {
				return event
			}
		}
	}
	return nil
}

func (e *exam) warningsIn(ctx context.Context, namespace string) warnings {
	if _, isRead := e.warnings[namespace]; !isRead {
		e.warnings[namespace] = e.readWarnings(ctx, namespace)
	}
	return e.warnings[namespace]
}

func (e *exam) readWarnings(ctx context.Context, namespace string) warnings {
	w := warnings{of: map[types.UID][]*corev1.Event{}}
	pages := pager.New(func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
		return e.typed.CoreV1().Events(namespace).List(ctx, options)
	})
	options := metav1.ListOptions{FieldSelector: "type=" + corev1.EventTypeWarning}
	w.err = pages.EachListItemWithAlloc(ctx, options, func(obj runtime.Object) error {
		event := obj.(*corev1.Event)
		w.of[event.InvolvedObject.UID] = append(w.of[event.InvolvedObject.UID], event)
		return nil
	})
	return w
}

// lastSeen reads whichever field the Event's API version has set.
func lastSeen(event *corev1.Event) time.Time {
	switch {
	case event.Series != nil:
		return event.Series.LastObservedTime.Time
	case !event.LastTimestamp.IsZero():
		return event.LastTimestamp.Time
	}
	return event.EventTime.Time
}
