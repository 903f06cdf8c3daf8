package tend

import (
	"context"
	"errors"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"

	"github.com/hookhealth/hookhealth/controller/lifecycle"
)

// An Undo is all that hookhealth has left on one object.
type Undo struct {
	Key
	// Changes says what will be taken off, in words.
	Changes []string
	// Doomed is set if Kubernetes will then delete the object at once.
	Doomed bool

	metadata, spec fields
}

// Undos lists every Job and Workflow that hookhealth has changed.
func (l Live) Undos(ctx context.Context) (undos []Undo, err error) {
	err = l.EachWorkload(ctx, func(kind *Kind, u *unstructured.Unstructured) {
		if undo := undoOf(kind, u); undo.Changes != nil {
			undos = append(undos, undo)
		}
	})
	if err != nil {
		return nil, err
	}
	return undos, nil
}

func undoOf(kind *Kind, u *unstructured.Unstructured) Undo {
	w, annotations := ReadWorkload(kind, u), fields{}
	undo := Undo{Key: w.Key, metadata: fields{"annotations": annotations}}
	if w.Held {
		annotations[lifecycle.HeldAnnotation], undo.metadata["finalizers"] = nil, withoutHookFinalizer(u)
		undo.Changes, undo.Doomed = append(undo.Changes, "release the hold"), w.Terminating
	}
	if _, marked := u.GetAnnotations()[lifecycle.SpentAnnotation]; marked {
		annotations[lifecycle.SpentAnnotation] = nil
		undo.Changes = append(undo.Changes, "remove the spent mark")
	}
	if len(annotations) == 0 {
		delete(undo.metadata, "annotations")
	}
	for _, path := range kind.TTLFields {
		seconds, _ := fields(u.Object).get(path...).(int64)
		if !lifecycle.ReadTTL(seconds).Parked {
			continue
		}
		if undo.spec == nil {
			undo.spec = fields{}
		}
		_ = unstructured.SetNestedField(undo.spec, seconds-lifecycle.ParkOffset, path[1:]...) // it holds only maps
		undo.Changes = append(undo.Changes, fmt.Sprintf("unpark %s to %d", path[len(path)-1], seconds-lifecycle.ParkOffset))
	}
	undo.Doomed = undo.Doomed || w.TTL.Parked && !w.Finished.IsZero() && time.Since(w.Finished) >= w.TTL.Duration
	return undo
}

// ErrParkedAgain means that admission is still installed.
var ErrParkedAgain = errors.New("admission parked its TTL again; remove hookhealth's policies or webhook first")

// Undo takes hookhealth's changes off an object, as it is now.
func (l Live) Undo(ctx context.Context, key Key) error {
	// A policy goes on acting for a moment after it is deleted.
	backoff := wait.Backoff{Steps: 7, Duration: 50 * time.Millisecond, Factor: 2}
	again := func(err error) bool { return apierrors.IsConflict(err) || errors.Is(err, ErrParkedAgain) }
	err := retry.OnError(backoff, again, func() error {
		u, err := l.Cluster.Resource(key.Kind.Resource).Namespace(key.Namespace).Get(ctx, key.Name, metav1.GetOptions{})
		if err != nil {
			return err
		}
		if undo := undoOf(key.Kind, u); undo.Changes != nil {
			u, err = l.patch(ctx, key.Kind, u, undo.metadata, undo.spec)
		}
		if err == nil && undoOf(key.Kind, u).spec != nil {
			return ErrParkedAgain
		}
		return err
	})
	if apierrors.IsNotFound(err) {
		return nil
	}
	return err
}
