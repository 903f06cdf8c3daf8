package deadlock

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/internal/kube/kinds"
)

// connectionsOf returns a need for each Service of the input that an object's settings name, databases first.
func (g *graph) connectionsOf(o *Object) []need {
	connections, isKnown := g.connections[o]
	if isKnown {
		return connections
	}
	var named []need
	for _, n := range g.serversNamedBy(o) {
		if n, offers := g.findServer(n); len(offers) > 0 {
			n.rule, n.store = lateService, offers[0].provider.store
			named = append(named, n)
		}
	}
	slices.SortStableFunc(named, byLikelihood)
	// No cure could use more.
	for _, n := range named[:min(len(named), maxMoves)] {
		// A migration is often given all the settings of its program, and uses only those of the database.
		isBystander := n.isOfMany && o.pods == podsOnce && named[0].store == kinds.Database
		isListed := func(other need) bool { return other.ref == n.ref }
		if n.store == kinds.NoStore && (isBystander || g.isOwnServer(o, n)) || slices.ContainsFunc(connections, isListed) {
			continue
		}
		connects := doubt{condition: o.String() + " cannot do without it", isWeak: !n.isLikely()}
		n.doubts = joinDoubts(n.doubts, []doubt{connects})
		connections = append(connections, n)
	}
	g.connections[o] = connections
	return connections
}

// isLikely is true of a connection that an object can seldom do without.
func (n need) isLikely() bool { return n.store == kinds.Database || n.isOfInit }

func byLikelihood(a, b need) int {
	switch {
	case a.isLikely() == b.isLikely():
		return cmp.Compare(b.store, a.store)
	case a.isLikely():
		return -1
	}
	return 1
}

// serversNamedBy adds to the Services in an object's own manifest those in the ConfigMaps and Secrets that it reads.
func (g *graph) serversNamedBy(o *Object) []need {
	if o.pods == noPods {
		return nil
	}
	named := slices.Clone(o.servers)
	for _, source := range slices.Concat(o.needs, o.wants) {
		if source.kind != secretKind && source.kind != configMapKind {
			continue
		}
		offers := g.someOffers(source.ref)
		if len(offers) == 0 && source.kind == secretKind {
			// An operator names the Secrets that it makes after their database.
			named = append(named, need{ref: o.refTo(database, "", source.name), at: source.at, doubts: source.doubts})
		}
		for _, offered := range offers {
			for _, s := range offered.provider.settings {
				if source.key == "" || source.key == s.key {
					named = append(named, need{ref: s.server, at: source.at, doubts: source.doubts, isOfMany: source.key == ""})
				}
			}
		}
	}
	return named
}

// findServer takes a name that no Service has for that of an operator's database, with or without an ending such as -rw.
func (g *graph) findServer(n need) (need, []offer) {
	offers := g.someOffers(n.ref)
	for name := n.name; len(offers) == 0 && name != ""; name = name[:max(0, strings.LastIndex(name, "-"))] {
		n.kind, n.name = database, name
		offers = g.someOffers(n.ref)
	}
	return n, offers
}

// isOwnServer reports whether a Service is that of the program which the object serves, and so must not be brought
// ahead of it. One set of settings is often for a program and its migration, and a Job that makes a certificate names its host.
func (g *graph) isOwnServer(o *Object, n need) bool {
	if n.isOfInit {
		return false
	}
	n.kind = backend
	isMadeByIt := func(other need) bool {
		other = g.interpret(other)
		isItsOwn := func(made offer) bool { return made.provider == o }
		return other.rule == waitsForLaterHook && slices.ContainsFunc(g.someOffers(other.ref), isItsOwn)
	}
	return slices.ContainsFunc(g.someOffers(n.ref), func(pods offer) bool {
		isSameProgram := o.pods == podsOnce && o.program != "" && pods.provider.program == o.program
		return pods.provider == o || isSameProgram || slices.ContainsFunc(pods.provider.needs, isMadeByIt)
	})
}

func (r reader) readDatabase() {
	if kinds.IsDatabase(r.Kind) {
		r.store = kinds.Database
		r.offer(r.refTo(database, "", r.Name), false)
	}
}
