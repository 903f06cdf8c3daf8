package deadlock

import (
	"slices"
	"sort"
	"strings"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube/kinds"
	"github.com/hookhealth/hookhealth/internal/plan/order"
)

// maxMoves bounds a cure, whose advice then says that it is not whole.
const maxMoves = 64

// cures has one new step for each object that must move, so that the advice of all findings agrees.
//
// It never makes a hook of an ordinary object. Argo CD would then delete and create
// that at every sync, which loses a claim's data and voids an account's tokens.
type cures struct {
	*firstSync
	moved map[*Object]order.Step
}

// A move takes an object to a step, unless it is earlier already.
type move struct {
	*Object
	to order.Step
}

func (f *firstSync) newCures(stalls []stall) *cures {
	c := &cures{firstSync: f, moved: map[*Object]order.Step{}}
	for _, s := range stalls {
		c.putOff(s)
	}
	for _, s := range stalls {
		moves, _ := c.movesFor(s)
		for _, m := range moves {
			if m.to.Compare(c.at(m.Object)) < 0 {
				c.moved[m.Object] = m.to
			}
		}
	}
	return c
}

// at returns an object's step once the advice is followed.
func (c *cures) at(o *Object) order.Step {
	if step, isMoved := c.moved[o]; isMoved {
		return step
	}
	return c.first(o)
}

// putOff moves an object later, where that is the cure or a part of it.
func (c *cures) putOff(s stall) {
	supplied := c.steps[s.supply.time]
	if followsItsNeed(s.need.rule) && (s.IsHook || supplied.Phase == argocd.Sync) {
		if supplied.Compare(c.at(s.Object)) > 0 {
			c.moved[s.Object] = supplied
		}
		return
	}
	if _, needsOrdinary := c.movesFor(s); needsOrdinary {
		for _, hook := range append(c.followersOf(s), s.Object) {
			c.moved[hook] = c.inSyncPhase(hook)
		}
	}
}

// followsItsNeed is true of the rules whose object is of no use before what it needs, and so is the one to move.
func followsItsNeed(ruleID string) bool {
	return slices.Contains([]string{claimBeforeConsumer, routeBeforeBackend, autoscalerBeforeTarget, apiServiceBeforeBackend}, ruleID)
}

// movesFor returns the stalled object, the hooks that follow it, and all that those need and would not find.
// It leaves out the ordinary objects that would have to be in PreSync, and reports whether there are any.
func (c *cures) movesFor(s stall) (moves []move, needsOrdinary bool) {
	moves = []move{{s.Object, c.at(s.Object)}}
	if c.leavesPreSync(s.Object) {
		for _, job := range c.followersOf(s) {
			moves = append(moves, move{job, c.at(job)})
		}
	}
	for i := 0; i < len(moves) && len(moves) < maxMoves; i++ {
		needs := c.allNeedsOf(moves[i].Object)
		if i == 0 {
			needs = append([]need{s.need}, needs...)
		}
		var further []move
		for _, n := range needs {
			further = append(further, c.movesToMeet(moves[i], n)...)
		}
		for _, next := range append(further, c.companionsOf(moves[i], c.neighboursOf(s))...) {
			isListed := func(m move) bool {
				return m.Object == next.Object && (m.Object == s.Object || m.to.Compare(next.to) <= 0)
			}
			if !next.IsHook && next.to.Phase == argocd.PreSync {
				needsOrdinary = true
			} else if !slices.ContainsFunc(moves, isListed) {
				moves = append(moves, next)
			}
		}
	}
	return moves, needsOrdinary
}

// allNeedsOf has what an object could miss in an earlier step, though some of that is too unsure for a finding.
func (c *cures) allNeedsOf(o *Object) []need {
	var all []need
	for _, n := range slices.Concat(o.needs, o.wants, c.connectionsOf(o)) {
		if n = c.interpret(n); !followsItsNeed(n.rule) && !c.namesAService(o, n) {
			all = append(all, n)
		}
	}
	return all
}

// movesToMeet returns what must come earlier for one need of an object that moves.
func (c *cures) movesToMeet(m move, n need) (moves []move) {
	s := c.supplyFor(m.Object, n)
	if s == nil {
		return nil
	}
	isMet := c.steps[s.time].Compare(m.to) <= 0 && c.at(s.provider).Compare(m.to) <= 0
	if isMet {
		return nil
	}
	// A Job that may not retry would fail while its database starts, so that goes a wave ahead.
	if m.pods == podsOnce && n.store != kinds.NoStore && !c.waitsForAJob(s.cause) {
		m.to.Wave--
	}
	for _, provider := range c.providersOf(n, s) {
		moves = append(moves, c.moveTo(provider, m.to))
	}
	return moves
}

// moveTo keeps to an earlier step that another cure has chosen.
func (c *cures) moveTo(o *Object, to order.Step) move {
	if earlier, isMoved := c.moved[o]; isMoved && earlier.Compare(to) < 0 {
		to = earlier
	}
	return move{o, to}
}

func (c *cures) waitsForAJob(o *Object) bool {
	return slices.ContainsFunc(c.allNeedsOf(o), func(n need) bool { return n.rule == waitsForLaterHook && c.supplyFor(o, n) != nil })
}

// providersOf has every binding of an account and every volume for a claim, since there is no telling which one counts.
func (c *cures) providersOf(n need, s *supply) []*Object {
	providers := []*Object{s.provider}
	if n.kind != permission && n.kind != volume {
		return providers
	}
	for _, other := range c.someOffers(n.ref) {
		_, isApplied := c.stepOf[other.provider]
		if isApplied && !slices.Contains(providers, other.provider) {
			providers = append(providers, other.provider)
		}
	}
	return providers
}

func (c *cures) leavesPreSync(o *Object) bool {
	return c.first(o).Phase == argocd.PreSync && c.at(o).Phase != argocd.PreSync
}

// inSyncPhase returns a new step for a PreSync hook, in which it still runs before every other
// ordinary object. Each step of PreSync has a wave of its own, so hooks that move keep their order.
func (c *cures) inSyncPhase(hook *Object) order.Step {
	first := sort.Search(len(c.steps), func(i int) bool { return c.steps[i].Phase != argocd.PreSync })
	stepsAhead := first - c.stepOf[hook]
	return order.Step{Phase: argocd.Sync, Wave: c.steps[first].Wave - stepsAhead}
}

// advice returns the annotations that end one stall, whether or not the advice for the others is followed.
func (c *cures) advice(s stall) string {
	if s.need.rule == claimBeforeConsumer && s.IsHook && !s.supply.provider.IsHook {
		return makeOrdinary(s.Object, c.at(s.supply.provider).Wave)
	}
	moves, _ := c.movesFor(s)
	var followers []*Object
	if c.leavesPreSync(s.Object) {
		followers = c.followersOf(s)
	}
	var edits edits
	for _, m := range moves {
		if !slices.Contains(followers, m.Object) {
			edits.add(m.Object, m.annotationsFor(c.first(m.Object), c.at(m.Object)))
		}
	}
	all := edits.words()
	for _, job := range followers {
		if annotations := job.annotationsFor(c.first(job), c.at(job)); annotations != nil {
			all = append(all, "to keep the order, "+annotate(job, annotations...))
		}
	}
	if c.leavesPreSync(s.Object) && s.pods == podsOnce {
		all = append(all, c.joinDatabases(s, followers)...)
	}
	if len(moves) >= maxMoves {
		all = append(all, "these may need yet more, so look at the plan once they have moved")
	}
	return strings.Join(all, "; ")
}
