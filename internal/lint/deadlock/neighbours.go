package deadlock

import (
	"fmt"
	"slices"
	"sort"

	"github.com/hookhealth/hookhealth/internal/argocd"
)

// neighbours are the objects whose order with a hook changes when a cure takes it out of PreSync.
// Manifests do not show what a hook does, so no finding would tell if that broke it.
type neighbours struct {
	// jobs has the PreSync hooks that run to a result, in order.
	jobs []*Object
	// databases has the objects of the Sync phase that a hook may connect to, in order.
	databases []*Object
}

const allFiles = "(all files)"

func (g *graph) addNeighbour(near neighbours, o *Object, phase argocd.Phase) neighbours {
	switch {
	case phase == argocd.PreSync && o.pods == podsOnce:
		near.jobs = append(near.jobs, o)
	case phase == argocd.Sync && g.MayBeDatabase(o.Kind):
		near.databases = append(near.databases, o)
	}
	return near
}

// neighboursOf stays within one file if the finding does, since the next file may be another chart.
func (f *firstSync) neighboursOf(hook *Object, s *supply) neighbours {
	if f.IsWhole || slices.Contains(s.doubts, oneApplication) {
		return f.neighbours[allFiles]
	}
	return f.neighbours[hook.Pos.File]
}

// keepOrder returns the further edits for a hook that leaves PreSync, which would otherwise
// be overtaken by the Jobs that were meant to follow it.
func (f *firstSync) keepOrder(hook *Object, near neighbours) []string {
	first := sort.Search(len(near.jobs), func(i int) bool { return f.stepOf[near.jobs[i]] > f.stepOf[hook] })
	followers := near.jobs[first:min(len(near.jobs), first+maxMoves)]
	var edits []string
	for _, job := range followers {
		edits = append(edits, "to keep the order, "+f.move(job, f.inSyncPhase(job)))
	}
	if hook.pods == podsOnce && len(near.databases) > 0 {
		edits = append(edits, joinDatabases(hook, followers, near.databases))
	}
	return edits
}

// maxNamed is the most databases that advice lists.
const maxNamed = 3

// joinDatabases is for a hook that a cure puts ahead of the databases, where a migration would hang as before.
func joinDatabases(hook *Object, followers, databases []*Object) string {
	names := namesOf(databases[:min(len(databases), maxNamed)])
	if len(databases) > maxNamed {
		names = append(names, "another database here")
	}
	hooks := append([]string{"it"}, namesOf(followers)...)
	last := databases[len(databases)-1]
	return fmt.Sprintf("if %s connects to %s, give %s %s instead", hook, listOf(names, "or"), listOf(hooks, "and"), inWave(last.Wave))
}
