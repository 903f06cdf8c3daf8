package deadlock

import (
	"fmt"
	"slices"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/plan/order"
)

// A firstSync is the timeline in which a time is the index of a step.
type firstSync struct {
	*timeline
	steps []order.Step
	// stepOf has the first step of each object that a successful sync applies.
	stepOf map[*Object]int
	// awaited has the objects that Argo CD waits for in that step, in order.
	awaited []*Object
	// neighbours is keyed by file. Under allFiles it covers the whole input.
	neighbours map[string]neighbours
	// last is the sync that has run, and later is this one with what that has left. Both are nil if there was none.
	last  *firstSync
	later *timeline
}

func (g *graph) newFirstSync() *firstSync {
	planned := make([]*order.Object, len(g.Objects))
	objects := map[*order.Object]*Object{}
	for i, o := range g.Objects {
		planned[i] = o.Object
		objects[o.Object] = o
	}
	f := &firstSync{
		steps:      order.Sync(planned, g.Destination).Steps,
		stepOf:     map[*Object]int{},
		neighbours: map[string]neighbours{},
	}
	var jobs []*Object
	for i, step := range f.steps {
		for _, task := range step.Tasks {
			o := objects[task.Object]
			_, isSeen := f.stepOf[o]
			if isSeen || step.Phase == argocd.SyncFail {
				continue
			}
			f.stepOf[o] = i
			if task.Awaited {
				f.awaited = append(f.awaited, o)
			}
			if o.pods == podsOnce {
				jobs = append(jobs, o)
			}
			for _, file := range []string{o.Pos.File, allFiles} {
				f.neighbours[file] = f.neighbours[file].with(o, i, step.Phase)
			}
		}
	}
	g.addMentions(jobs)

	arrival := func(o offer) (int, bool) {
		step, isApplied := f.stepOf[o.provider]
		return step, isApplied
	}
	// What holds up a claim's consumer, or a Job, is reported of that object itself. A Service exists without a backend.
	inherits := func(o offer) bool { return o.provider.pods == noPods && o.kind != serviceKind }
	f.timeline = g.newTimeline(arrival, inherits)
	if g.Live != nil {
		f.addLastSync()
	}
	return f
}

// first returns the step in which a sync first applies an object.
func (f *firstSync) first(o *Object) order.Step { return f.steps[f.stepOf[o]] }

// lastStep returns that of a sync that succeeds.
func (f *firstSync) lastStep() order.Step {
	last := len(f.steps) - 1
	if f.steps[last].Phase == argocd.SyncFail {
		last--
	}
	return f.steps[last]
}

// A stall is a need that is met only after the step that waits for its object.
type stall struct {
	*Object
	need   need
	supply *supply
	doubts []doubt
}

func (f *firstSync) findStalls(found problems) {
	var stalls []stall
	for _, o := range f.awaited {
		if f.holdsUp(o) {
			stalls = append(stalls, f.stallsOf(o)...)
		}
	}
	cures := f.newCures(stalls)
	for _, s := range stalls {
		isSpared := f.later != nil && f.later.supplyFor(s.Object, s.need).time <= f.stepOf[s.Object]
		problem := newProblem(s.need.at, f.describe(s, isSpared), cures.advice(s), s.doubts)
		if isSpared {
			problem = spared(problem)
		}
		found.add(s.need.rule, problem)
	}
}

// stallsOf has at most one for each rule that guesses, since the cure for that covers the others.
func (f *firstSync) stallsOf(o *Object) (stalls []stall) {
	needs := slices.Collect(o.distinct(func(n need) string { return f.interpret(n).rule }))
	for _, n := range f.connectionsOf(o) {
		// Most servers start without the other servers that they name.
		if (o.pods == podsOnce || n.isLikely()) && !n.at.Ignores(lateService) {
			needs = append(needs, n)
		}
	}
	for _, written := range needs {
		n := f.interpret(written)
		s := f.supplyFor(o, n)
		if s == nil || s.time <= f.stepOf[o] {
			continue
		}
		isSaid := func(other stall) bool {
			isAlike := (n.kind == migration || n.kind == volume) && other.supply.provider == s.provider
			return other.need.rule == n.rule && (n.rule == lateService || isAlike)
		}
		if doubts, isStalled := f.weigh(o, n, s); isStalled && !slices.ContainsFunc(stalls, isSaid) {
			stalls = append(stalls, stall{Object: o, need: n, supply: s, doubts: joinDoubts(s.doubts, doubts)})
		}
	}
	return stalls
}

// interpret turns the need for a Secret that no manifest provides into one for a Job that names it.
func (g *graph) interpret(n need) need {
	if n.kind == secretKind && n.rule != noRule && len(g.someOffers(n.ref)) == 0 {
		n.kind, n.rule = mention, waitsForLaterHook
		n.doubts = joinDoubts(n.doubts, []doubt{{condition: "nothing else makes the Secret"}})
	}
	return n
}

// weigh reports whether a need that is met late stalls the sync, and what else that depends on.
func (f *firstSync) weigh(o *Object, n need, s *supply) (doubts []doubt, stalls bool) {
	if o.pods == noPods && f.HasOwnCheck(o.Kind) {
		doubts = append(doubts, ownCheckWaits(o))
	}
	if isClusterWide(s.cause.Kind) && n.kind != permission && n.kind != database {
		doubts = append(doubts, doubt{condition: fmt.Sprintf("the cluster does not have %s already", s.cause)})
	}
	switch n.kind {
	case secretKind:
		return slices.Concat(doubts, f.earlierMaker(o, n)), true
	case jobKind:
		return doubts, !f.namesAService(o, n)
	case consumer:
		classDoubts, bindsLate := f.bindingOf(o)
		return slices.Concat(doubts, classDoubts), bindsLate && !f.hasReservedVolume(n.ref)
	default:
		return doubts, true
	}
}

// namesAService reports whether an init container that names a Job is more likely to wait for a Service of that name.
func (g *graph) namesAService(o *Object, n need) bool {
	return n.kind == jobKind && len(g.someOffers(o.refTo(serviceKind, "", n.name))) > 0
}

// earlierMaker has a doubt if a Job may have made a Secret in time, whose manifest then only takes it over.
func (f *firstSync) earlierMaker(o *Object, n need) []doubt {
	n.kind = mention
	s := f.supplyFor(o, n)
	if s == nil || s.time > f.stepOf[o] {
		return nil
	}
	return []doubt{{condition: fmt.Sprintf("%s, which names the Secret, does not make it", s.provider)}}
}

// bindingOf reports whether a claim may stay Pending until a Pod uses it.
func (f *firstSync) bindingOf(o *Object) (doubts []doubt, bindsLate bool) {
	classes := f.someOffers(o.refTo(storageClassKind, "", o.class))
	if slices.ContainsFunc(classes, func(class offer) bool { return !class.provider.bindsLate }) {
		return nil, false
	}
	const mode = " has volumeBindingMode: WaitForFirstConsumer"
	switch {
	case o.class == defaultClass:
		return []doubt{{condition: "the cluster's default StorageClass" + mode}}, true
	case len(classes) == 0:
		return []doubt{{condition: "StorageClass/" + o.class + mode}}, true
	default:
		return nil, true
	}
}
