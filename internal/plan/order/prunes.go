package order

import (
	"math"
	"slices"

	"github.com/hookhealth/hookhealth/internal/argocd"
)

// Gone has the live objects that have left Git.
type Gone struct {
	Objects []*Object
	// Spared has those that the sync passes over, and does not delete.
	Spared map[*Object]bool
	// AreLast is set if each is as if it had PruneLast=true.
	AreLast bool
}

// prunes places a task for each. Argo CD does so afresh before every step, by what is still live,
// so that a prune moves up as soon as those of the higher waves have gone.
func (g Gone) prunes(staying []*Object) []placed {
	last := 0
	for _, o := range slices.Concat(g.Objects, staying) {
		if o.RunsIn(argocd.Sync) {
			last = max(last, o.Wave)
		}
	}
	var tasks []placed
	live, pending := slices.Clone(g.Objects), tasksIn(argocd.Sync, g.Objects)
	for wave, round := math.MinInt, 0; len(pending) > 0; round++ {
		waves, next := wavesOf(live), math.MaxInt
		for i, task := range pending {
			if pending[i].IsPrune = true; g.AreLast || slices.Contains(task.Options, argocd.SyncOptionPruneLast) {
				pending[i].wave = last + 1
			} else if task.version.Has(argocd.ReversedPrunes) {
				pending[i].wave = waves[len(waves)-1-slices.Index(waves, task.Wave)]
			}
			next = min(next, pending[i].wave)
		}
		if next > wave {
			wave, round = next, 0
		}
		isDue, isPruned := func(task placed) bool { return task.wave == next }, map[*Object]bool{}
		for _, task := range pending {
			if isDue(task) {
				task.wave, task.round, isPruned[task.Object] = wave, round, !g.Spared[task.Object]
				tasks = append(tasks, task)
			}
		}
		pending, live = slices.DeleteFunc(pending, isDue), slices.DeleteFunc(live, func(o *Object) bool { return isPruned[o] })
	}
	return tasks
}

func wavesOf(objects []*Object) (waves []int) {
	for _, o := range objects {
		waves = append(waves, o.Wave)
	}
	slices.Sort(waves)
	return slices.Compact(waves)
}
