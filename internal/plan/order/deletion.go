package order

import (
	"cmp"
	"slices"

	"github.com/hookhealth/hookhealth/internal/argocd"
)

// Deletion returns the plan of a cascading deletion, after one sync that succeeded.
func Deletion(objects []*Object) Plan {
	var deletes []placed
	for _, o := range objects {
		exists := o.StaysAfterSync() || o.RunsIn(argocd.PreDelete)
		if exists && o.DeletedWithApp() {
			deletes = append(deletes, placed{Task: Task{Object: o, Awaited: true}, phase: Delete, wave: o.Wave})
		}
	}
	// A wave's objects are deleted together, so their order is only for the reader.
	slices.SortStableFunc(deletes, func(a, b placed) int {
		return cmp.Or(cmp.Compare(b.wave, a.wave), compareInStep(a.Object, b.Object))
	})
	tasks := slices.Concat(tasksIn(argocd.PreDelete, objects), deletes, tasksIn(argocd.PostDelete, objects))
	return newPlan(objects, inSteps(tasks))
}

// DeletedWithApp reports whether a cascading deletion deletes the object, if it exists.
func (o *Object) DeletedWithApp() bool { return !o.OutlivesApp && o.Kind != CRDKind }
