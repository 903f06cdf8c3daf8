package live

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
	"github.com/hookhealth/hookhealth/controller/workload"
)

// An Undo takes off all that hookhealth has left on one object.
type Undo struct {
	workload.Key
	// Changes says what will be taken off, in words.
	Changes []string
	// Doomed is set if Kubernetes will then delete the object at once.
	Doomed bool
	// Installation is the installationID of the Argo CD that applied it, if any.
	Installation string
}

// Undos lists every Job and Workflow that hookhealth has changed: those of the Argo CD with
// an installation ID, or all of them if that is empty.
func (c Client) Undos(ctx context.Context, installationID string) ([]Undo, error) {
	var undos []Undo
	err := c.EachWorkload(ctx, func(kind *workload.Kind, u *unstructured.Unstructured) {
		undo := undoOf(kind, u)
		if undo.Changes != nil && (installationID == "" || undo.Installation == installationID) {
			undos = append(undos, undo.Undo)
		}
	})
	return undos, err
}

// A preparedUndo is an [Undo] for one version of the object.
type preparedUndo struct {
	Undo
	patch   patch
	unparks bool
}

func undoOf(kind *workload.Kind, u *unstructured.Unstructured) preparedUndo {
	w := workload.Read(kind, u)
	undo := preparedUndo{Undo: Undo{Key: w.Key, Installation: w.Installation}, patch: newPatch(u)}
	if w.Held {
		undo.patch.removeAnnotation(lifecycle.HeldAnnotation)
		undo.patch.removeHookFinalizer()
		undo.Changes = append(undo.Changes, "release the hold")
	}
	if _, marked := u.GetAnnotations()[lifecycle.SpentAnnotation]; marked {
		undo.patch.unmark()
		undo.Changes = append(undo.Changes, "remove the spent mark")
	}
	for _, path := range kind.TTLFields {
		seconds, _, _ := unstructured.NestedInt64(u.Object, path...)
		if !lifecycle.ReadTTL(seconds).Parked {
			continue
		}
		original := seconds - lifecycle.ParkOffset
		undo.patch.setTTL(path, original)
		undo.Changes = append(undo.Changes, fmt.Sprintf("unpark %s to %d", path.Field(), original))
		undo.unparks = true
	}

	onlyHeld := w.Held && w.Terminating
	expired := w.TTL.Parked && !w.Finished.IsZero() && time.Since(w.Finished) >= w.TTL.Duration
	undo.Doomed = onlyHeld || expired
	return undo
}

// ErrParkedAgain means that admission is still installed.
var ErrParkedAgain = errors.New("admission parked its TTL again; remove hookhealth's policies or webhook first")

// Undo takes hookhealth's changes off an object, as it is now.
func (c Client) Undo(ctx context.Context, key workload.Key) error {
	// A policy goes on acting for a moment after it is deleted.
	backoff := wait.Backoff{Steps: 7, Duration: 50 * time.Millisecond, Factor: 2}
	mayPass := func(err error) bool { return apierrors.IsConflict(err) || errors.Is(err, ErrParkedAgain) }
	err := retry.OnError(backoff, mayPass, func() error { return c.undoOnce(ctx, key) })
	if apierrors.IsNotFound(err) {
		return nil
	}
	return err
}

func (c Client) undoOnce(ctx context.Context, key workload.Key) error {
	u, err := c.resource(key).Get(ctx, key.Name, metav1.GetOptions{})
	if err != nil {
		return err
	}
	undo := undoOf(key.Kind, u)
	if undo.Changes == nil {
		return nil
	}
	stored, err := c.send(ctx, key, undo.patch)
	if err != nil {
		return err
	}
	if undoOf(key.Kind, stored).unparks {
		return ErrParkedAgain
	}
	return nil
}
