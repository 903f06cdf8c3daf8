package deadlock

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
	return &supply{offer: o, time: time, cause: o.provider, doubts: o.doubts}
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
