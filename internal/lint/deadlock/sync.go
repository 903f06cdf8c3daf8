package deadlock

import (
	"fmt"
	"slices"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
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
	// moved has the step to which an earlier cure moves an object, so that cures agree.
	moved map[*Object]order.Step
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
		moved:      map[*Object]order.Step{},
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
				f.neighbours[file] = g.addNeighbour(f.neighbours[file], o, step.Phase)
			}
		}
	}
	g.addMentions(jobs)

	arrival := func(o offer) (int, bool) {
		step, isApplied := f.stepOf[o.provider]
		return step, isApplied
	}
	// What holds up a claim's consumer, or a Job, is reported of that object itself.
	inherits := func(o offer) bool { return o.provider.pods == noPods }
	f.timeline = g.newTimeline(arrival, inherits)
	if g.Live != nil {
		f.addLastSync()
	}
	return f
}

// findStalls reports each need that is met only after the step that waits for it.
func (f *firstSync) findStalls(found problems) {
	for _, o := range f.awaited {
		if !f.holdsUp(o) {
			continue
		}
		for written := range o.distinct(func(n need) string { return f.interpret(n).rule }) {
			n := f.interpret(written)
			s := f.supplyFor(o, n)
			if s == nil || s.time <= f.stepOf[o] {
				continue
			}
			doubts, stalls := f.weigh(o, n, s)
			if !stalls {
				continue
			}
			isSpared := f.later != nil && f.later.supplyFor(o, n).time <= f.stepOf[o]
			problem := newProblem(n.at, f.describe(o, n, s, isSpared), f.cure(o, n, s), joinDoubts(s.doubts, doubts))
			if isSpared {
				problem.Severity, problem.Fix = finding.Note, "this sync finds that in place; for a new cluster, "+problem.Fix
			}
			found[n.rule] = append(found[n.rule], problem)
		}
	}
}

// interpret turns the need for a Secret that no manifest provides into one for a Job that names it.
func (f *firstSync) interpret(n need) need {
	if n.kind == secretKind && len(f.someOffers(n.ref)) == 0 {
		n.kind, n.rule = mention, waitsForLaterHook
		n.doubts = joinDoubts(n.doubts, []doubt{{condition: "nothing else makes the Secret"}})
	}
	return n
}

// weigh reports whether a need that is met late stalls the sync, and what else that depends on.
func (f *firstSync) weigh(o *Object, n need, s *supply) (doubts []doubt, stalls bool) {
	if o.pods == noPods && f.HasOwnCheck(o.Kind) {
		doubts = append(doubts, doubt{condition: fmt.Sprintf("your own check for %s waits for that", o.Kind), isWeak: true})
	}
	if isClusterWide(s.cause.Kind) && n.kind != permission {
		doubts = append(doubts, doubt{condition: fmt.Sprintf("the cluster does not have %s already", s.cause)})
	}
	switch n.kind {
	case secretKind:
		return slices.Concat(doubts, f.earlierMaker(o, n)), true
	case jobKind:
		// The init container is more likely to wait for a Service of that name.
		return doubts, len(f.someOffers(o.refTo(serviceKind, "", n.name))) == 0
	case consumer:
		classDoubts, bindsLate := f.bindingOf(o)
		return slices.Concat(doubts, classDoubts), bindsLate
	default:
		return doubts, true
	}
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
func (f *firstSync) bindingOf(claim *Object) (doubts []doubt, bindsLate bool) {
	classes := f.someOffers(claim.refTo(storageClassKind, "", claim.class))
	if slices.ContainsFunc(classes, func(class offer) bool { return !class.provider.bindsLate }) {
		return nil, false
	}
	const mode = " has volumeBindingMode: WaitForFirstConsumer"
	switch {
	case claim.class == defaultClass:
		return []doubt{{condition: "the cluster's default StorageClass" + mode}}, true
	case len(classes) == 0:
		return []doubt{{condition: "StorageClass/" + claim.class + mode}}, true
	default:
		return nil, true
	}
}

// A timeline works out when each need is met. It remembers its answers, so the work
// is linear in the size of the graph.
type timeline struct {
	*graph
	// arrival returns when an offer comes, or false if it has no part in this timeline.
	arrival func(offer) (int, bool)
	// inherits reports whether an offer must also wait for what its provider needs.
	inherits func(offer) bool

	earliest map[ref]*supply
	slowest  map[*Object]*supply
}

// A supply says when and how a need is met.
type supply struct {
	offer
	time int
	// cause is the object whose arrival decides the time: the provider, or something that it needs.
	cause  *Object
	doubts []doubt
}

func (g *graph) newTimeline(arrival func(offer) (int, bool), inherits func(offer) bool) *timeline {
	return &timeline{
		graph: g, arrival: arrival, inherits: inherits,
		earliest: map[ref]*supply{}, slowest: map[*Object]*supply{},
	}
}

// supplyFor returns nil if nothing in the input meets the need, which is then taken to be met already.
func (t *timeline) supplyFor(o *Object, n need) *supply {
	sureKey, possibleKey := t.keysOf(n.ref)
	sure, possible := t.earliestUnder(sureKey), t.earliestUnder(possibleKey)
	first := sure
	if sure == nil || (possible != nil && possible.time < sure.time) {
		first = possible
	}
	if first == nil {
		return nil
	}

	s := *first
	s.doubts = joinDoubts(n.doubts, s.doubts, t.fileDoubts(o, s.provider))
	if sure == nil {
		s.doubts = joinDoubts(s.doubts, []doubt{oneNamespace})
	}
	return &s
}

func (t *timeline) earliestUnder(key ref) *supply {
	offers := t.offers[key]
	first, isKnown := t.earliest[key]
	if isKnown || len(offers) == 0 {
		return first
	}
	// Needs can form a circle. Storing nil first ends the recursion if it comes back to this key.
	t.earliest[key] = nil
	for _, o := range offers {
		s := t.supplyOf(o)
		if s != nil && (first == nil || s.time < first.time) {
			first = s
		}
	}
	t.earliest[key] = first
	return first
}

func (t *timeline) supplyOf(o offer) *supply {
	time, hasPart := t.arrival(o)
	if !hasPart {
		return nil
	}
	if t.inherits(o) {
		last := t.slowestFor(o.provider)
		if last != nil && last.time > time {
			return &supply{offer: o, time: last.time, cause: last.cause, doubts: last.doubts}
		}
	}
	return &supply{offer: o, time: time, cause: o.provider}
}

// slowestFor returns the last to come of the things without which an object cannot work at all.
func (t *timeline) slowestFor(o *Object) *supply {
	last, isKnown := t.slowest[o]
	if isKnown {
		return last
	}
	t.slowest[o] = nil
	for _, n := range o.needs {
		if n.rule != lateDependency {
			continue
		}
		s := t.supplyFor(o, n)
		if s != nil && (last == nil || s.time > last.time) {
			last = s
		}
	}
	t.slowest[o] = last
	return last
}
