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
	// moved has the step to which an earlier cure moves an object, so that cures agree.
	moved map[*Object]order.Step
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
			if stalls {
				problem := newProblem(n.at, f.describe(o, n, s), f.cure(o, n, s), joinDoubts(s.doubts, doubts))
				found[n.rule] = append(found[n.rule], problem)
			}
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
