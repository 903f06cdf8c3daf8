package deadlock

import (
	"fmt"
	"slices"

	"github.com/hookhealth/hookhealth/internal/argocd"
)

// beforeSync is the time of whatever an earlier sync has left.
const beforeSync = -1

func (f *firstSync) addLastSync() {
	last := f.Application
	last.Objects, last.Live = last.Live, nil
	f.last = newGraph(last).newFirstSync()
	isLive := func(o offer) bool { return len(f.leftBehind(o.ref)) > 0 }
	arrival := func(o offer) (int, bool) {
		step, isApplied := f.arrival(o)
		if isLive(o) {
			step = beforeSync
		}
		return step, isApplied
	}
	f.later = f.newTimeline(arrival, func(o offer) bool { return f.inherits(o) && !isLive(o) })
}

// leftBehind returns the offers of the last sync that have outlasted it.
func (f *firstSync) leftBehind(target ref) []offer {
	return slices.DeleteFunc(slices.Clone(f.last.someOffers(target)), func(o offer) bool {
		return !o.provider.StaysAfterSync() && (!o.provider.IsSynced() || !o.outlivesProvider && o.kind != mention)
	})
}

// findPruned reports the workloads that still need what this sync prunes.
func (f *firstSync) findPruned(found problems) {
	if f.last == nil {
		return
	}
	stays := func(o offer) bool { return o.outlivesProvider || !f.Pruned[o.provider.ID] }
	for _, o := range f.Objects {
		if o.pods == noPods || !o.IsSynced() {
			continue
		}
		for n := range o.distinct(func(need) string { return deletedDependency }) {
			left := f.leftBehind(n.ref)
			if n.rule != lateDependency || len(f.someOffers(n.ref)) > 0 || len(left) == 0 || slices.ContainsFunc(left, stays) {
				continue
			}
			gone := left[0].provider
			message := fmt.Sprintf("%s %s, which this change prunes, so no new Pod can start",
				o, f.describeNeed(n, &supply{offer: left[0], cause: gone}))
			fix := fmt.Sprintf("keep %s, or take it out of %s too; if something else takes it over, "+
				"first merge a change that annotates it with %s: %s", gone, o, argocd.SyncOptionsAnnotation, argocd.SyncOptionNoPrune)
			doubts := joinDoubts(n.doubts, []doubt{{condition: "nothing else makes it again"}})
			found.add(deletedDependency, newProblem(n.at, message, fix, doubts))
		}
	}
}
