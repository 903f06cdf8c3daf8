package order

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
)

var syncPhases = []argocd.Phase{argocd.PreSync, argocd.Sync, argocd.PostSync, argocd.SyncFail}

// kindOrder is the order within a step. Any other kind comes after these.
var kindOrder = strings.Fields(`
	Namespace NetworkPolicy ResourceQuota LimitRange PodSecurityPolicy PodDisruptionBudget
	ServiceAccount Secret ConfigMap StorageClass PersistentVolume PersistentVolumeClaim
	CustomResourceDefinition ClusterRole ClusterRoleBinding Role RoleBinding Service
	DaemonSet Pod ReplicationController ReplicaSet Deployment HorizontalPodAutoscaler StatefulSet
	Job CronJob IngressClass Ingress APIService`)

// Sync returns the plan of a first sync. An object without a namespace goes to
// destination, which is "" if that is not known.
func Sync(objects []*Object, destination string) Plan {
	return LaterSync(objects, Gone{}, destination)
}

// LaterSync is [Sync] with some objects that have left Git.
func LaterSync(objects []*Object, gone Gone, destination string) Plan {
	var tasks []placed
	for _, phase := range syncPhases {
		tasks = append(tasks, tasksIn(phase, objects)...)
	}
	tasks = moveUp(tasks, NamespaceKind,
		func(namespace *Object) string { return namespace.Name },
		func(o *Object) string { return o.NamespaceIn(destination) })
	tasks = moveUp(tasks, CRDKind,
		func(crd *Object) string { return string(crd.Defines) },
		func(o *Object) string { return string(o.Kind) })
	moveFirst(tasks, destination)
	if len(gone.Objects) > 0 {
		tasks = append(gone.prunes(objects), tasks...)
		slices.SortStableFunc(tasks, func(a, b placed) int {
			return cmp.Or(Step{Phase: a.phase, Wave: a.wave}.Compare(Step{Phase: b.phase, Wave: b.wave}), cmp.Compare(a.round, b.round))
		})
	}

	steps := inSteps(tasks)
	markAwaited(steps)
	return newPlan(objects, steps)
}

// IsSynced reports whether a sync that succeeds applies the object.
func (o *Object) IsSynced() bool {
	return o.RunsIn(argocd.PreSync) || o.RunsIn(argocd.Sync) || o.RunsIn(argocd.PostSync)
}

// StaysAfterSync reports whether the object exists after a sync that succeeded.
func (o *Object) StaysAfterSync() bool { return o.IsSynced() && !o.HookSucceeded }

// Compare orders two steps of a sync as [cmp.Compare] does.
func (s Step) Compare(other Step) int {
	byPhase := cmp.Compare(slices.Index(syncPhases, s.Phase), slices.Index(syncPhases, other.Phase))
	return cmp.Or(byPhase, cmp.Compare(s.Wave, other.Wave))
}

// tasksIn returns the tasks of a phase, in order.
func tasksIn(phase argocd.Phase, objects []*Object) []placed {
	hasWaves := Step{Phase: phase}.hasWaves()
	var tasks []placed
	for _, o := range objects {
		if !o.RunsIn(phase) {
			continue
		}
		task := placed{Task: Task{Object: o, Awaited: true}, phase: phase}
		if hasWaves {
			task.wave = o.Wave
		}
		tasks = append(tasks, task)
	}
	slices.SortStableFunc(tasks, func(a, b placed) int {
		return cmp.Or(cmp.Compare(a.wave, b.wave), compareInStep(a.Object, b.Object))
	})
	return tasks
}

func compareInStep(a, b *Object) int {
	if a.Kind == b.Kind {
		return cmp.Compare(a.Name, b.Name)
	}
	return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a.Name, b.Name))
}

// rank ignores the group, as Argo CD does.
func rank(o *Object) int {
	_, kind := o.Kind.Split()
	i := slices.Index(kindOrder, kind)
	if i < 0 {
		return len(kindOrder)
	}
	return i
}

// moveUp puts each task of a kind just before the first task that needs what it
// provides, and in that one's step, unless it is earlier already.
func moveUp(tasks []placed, kind health.GroupKind, provides, needs func(*Object) string) []placed {
	firstNeed := map[string]int{}
	// slots[i] holds the tasks that have moved up for tasks[i], and then that task.
	// It is empty if tasks[i] has itself moved.
	slots := make([][]placed, len(tasks))
	for i, task := range tasks {
		if task.Kind != kind {
			slots[i] = []placed{task}
			key := needs(task.Object)
			_, seen := firstNeed[key]
			if !seen && key != "" {
				firstNeed[key] = i
			}
			continue
		}
		first, isNeeded := firstNeed[provides(task.Object)]
		if !isNeeded {
			slots[i] = []placed{task}
			continue
		}
		needer := tasks[first]
		task.phase, task.wave, task.MovedFor = needer.phase, needer.wave, needer.Object
		slots[first] = slices.Insert(slots[first], len(slots[first])-1, task)
	}
	return slices.Concat(slots...)
}

// moveFirst puts the destination's Namespace before every other task, where Argo CD does.
func moveFirst(tasks []placed, destination string) {
	i := slices.IndexFunc(tasks, func(t placed) bool { return t.Kind == NamespaceKind && t.Name == destination })
	if i <= 0 || destination == "" || !tasks[i].version.Has(argocd.DestinationFirst) {
		return
	}
	namespace := tasks[i]
	namespace.phase, namespace.wave = tasks[0].phase, tasks[0].wave
	namespace.MovedFor, namespace.MovedFirst = nil, true
	copy(tasks[1:], tasks[:i])
	tasks[0] = namespace
}

// markAwaited clears Awaited for the ordinary objects of the last step. Argo CD waits
// for those only if the step also has a hook, and the sync has other steps.
func markAwaited(steps []Step) {
	last := len(steps) - 1
	if last >= 0 && steps[last].Phase == argocd.SyncFail {
		last--
	}
	if last < 0 {
		return
	}
	tasks := steps[last].Tasks
	hasHook := slices.ContainsFunc(tasks, func(t Task) bool { return t.IsHook })
	for i, task := range tasks {
		tasks[i].Awaited = task.IsHook || (hasHook && len(steps) > 1)
	}
}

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
