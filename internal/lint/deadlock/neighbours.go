package deadlock

import (
	"fmt"
	"regexp"
	"slices"
	"sort"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube/kinds"
	"github.com/hookhealth/hookhealth/internal/plan/order"
)

// neighbours are the objects whose order with another changes when a cure moves that one.
// Manifests do not show all that an object needs, so no finding would tell if that broke it.
type neighbours struct {
	// jobs has the PreSync hooks that run to a result, in order, and lateJobs those of PostSync.
	jobs, lateJobs []*Object
	// databases has the objects of the Sync phase that a hook may connect to, in order.
	databases []*Object
	// operators has the workloads whose names say that they look after custom objects.
	operators []*Object
	// last is the index of the last step that has any of the objects.
	last int
}

const allFiles = "(all files)"

var operatorName = regexp.MustCompile(`operator|controller|manager`)

func (near neighbours) with(o *Object, step int, phase argocd.Phase) neighbours {
	near.last = step
	switch {
	case phase == argocd.PreSync && o.pods == podsOnce:
		near.jobs = append(near.jobs, o)
	case phase == argocd.PostSync && o.pods == podsOnce:
		near.lateJobs = append(near.lateJobs, o)
	case phase == argocd.Sync && kinds.MayBeDatabase(o.Kind):
		near.databases = append(near.databases, o)
	case o.pods == podsAlways && len(near.operators) < maxOffers && operatorName.MatchString(o.Name+" "+o.program):
		near.operators = append(near.operators, o)
	}
	return near
}

// companionsOf returns what goes with an object that moves, although no manifest says that it needs them.
func (c *cures) companionsOf(m move, near neighbours) (moves []move) {
	bring := func(to order.Step, objects ...*Object) {
		for _, o := range objects {
			if _, isApplied := c.stepOf[o]; isApplied && c.first(o).Compare(to) > 0 {
				moves = append(moves, c.moveTo(o, to))
			}
		}
	}
	if m.to.Compare(c.first(m.Object)) == 0 {
		return nil
	}
	// Where its CRD is among the manifests, so is its operator.
	if !kinds.IsBuiltin(m.Kind) && len(c.someOffers(c.definitionOf(m.Object).ref)) > 0 {
		bring(m.to, near.operators...)
	}
	if kinds.MayBeDatabase(m.Kind) {
		bring(m.to, c.services[m.Object]...)
	}
	// A Job that leaves PostSync has had every database, and the Jobs of the steps before it.
	if m.pods == podsOnce && c.first(m.Object).Phase == argocd.PostSync && m.to.Phase != argocd.PostSync {
		if !c.namesADatabase(m.Object) {
			bring(m.to, near.databases[:min(len(near.databases), maxOffers)]...)
		}
		earlier := sort.Search(len(near.lateJobs), func(i int) bool { return c.stepOf[near.lateJobs[i]] >= c.stepOf[m.Object] })
		bring(order.Step{Phase: m.to.Phase, Wave: m.to.Wave - 1}, near.lateJobs[max(0, earlier-maxOffers):earlier]...)
	}
	return moves
}

func (g *graph) namesADatabase(o *Object) bool {
	return slices.ContainsFunc(g.connectionsOf(o), func(n need) bool { return n.store == kinds.Database })
}

// neighboursOf stays within one file if the finding does, since the next file may be another chart.
func (c *cures) neighboursOf(s stall) neighbours {
	if c.IsWhole || slices.Contains(s.supply.doubts, oneApplication) {
		return c.neighbours[allFiles]
	}
	return c.neighbours[s.Pos.File]
}

// followersOf returns the Jobs that are meant to follow a PreSync hook, and that would overtake it if it left alone.
func (c *cures) followersOf(s stall) []*Object {
	jobs := c.neighboursOf(s).jobs
	first := sort.Search(len(jobs), func(i int) bool { return c.stepOf[jobs[i]] > c.stepOf[s.Object] })
	return slices.Clone(jobs[first:min(len(jobs), first+maxMoves/2)])
}

// maxNamed is the most databases that advice lists.
const maxNamed = 3

// joinDatabases is for a hook whose settings show no database, as when they come from a vault. It may still have one.
func (c *cures) joinDatabases(s stall, followers []*Object) []string {
	isAhead := func(db *Object) bool { return c.at(db).Compare(c.at(s.Object)) <= 0 }
	databases := slices.DeleteFunc(slices.Clone(c.neighboursOf(s).databases), isAhead)
	if len(databases) == 0 || c.namesADatabase(s.Object) {
		return nil
	}
	names := namesOf(databases[:min(len(databases), maxNamed)])
	if len(databases) > maxNamed {
		names = append(names, "another database here")
	}
	hooks := append([]string{"it"}, namesOf(followers)...)
	last := databases[len(databases)-1]
	return []string{
		fmt.Sprintf("if %s connects to %s, give %s %s instead", s.Object, listOf(names, "or"), listOf(hooks, "and"), inWave(last.Wave)),
	}
}
