package deadlock

import (
	"cmp"
	"slices"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/plan/order"
)

// A graph joins the needs of an Application's objects to their offers.
type graph struct {
	Application
	// offers has each offer under its namespace, and again under anyNamespace.
	offers map[ref][]offer
	// isRepeated has the objects that replace an earlier manifest of the same name.
	isRepeated map[*order.Object]bool
	// checked remembers the answers of HasCheck.
	checked map[health.GroupKind]bool
	// services has those that select each workload.
	services map[*Object][]*Object
	// connections remembers those of connectionsOf.
	connections map[*Object][]need
}

const anyNamespace = "(any)"

func newGraph(app Application) *graph {
	g := &graph{
		Application: app,
		offers:      map[ref][]offer{},
		isRepeated:  map[*order.Object]bool{},
		checked:     map[health.GroupKind]bool{},
		services:    map[*Object][]*Object{},
		connections: map[*Object][]need{},
	}
	g.dropUnused()
	for _, o := range g.Objects {
		g.add(offer{ref: o.refTo(o.Kind, "", o.Name), provider: o})
		for _, made := range o.offers {
			g.add(made)
		}
	}
	g.addBackends()
	g.addVolumes()
	return g
}

// dropUnused leaves out each manifest that a later one of the same name replaces. It also leaves
// out those that are skipped or that a controller made, which are someone else's to provide.
func (g *graph) dropUnused() {
	together := map[string][]*order.Object{}
	for _, o := range g.Objects {
		file := o.Pos.File
		if g.IsWhole {
			file = ""
		}
		together[file] = append(together[file], o.Object)
	}
	isUsed := map[*order.Object]bool{}
	for _, objects := range together {
		used, replacedBy := order.Distinct(objects, g.Destination)
		for _, last := range replacedBy {
			g.isRepeated[last] = true
		}
		for _, o := range used {
			isUsed[o] = len(o.Phases) > 0 || o.IsHook
		}
	}
	g.Objects = slices.DeleteFunc(slices.Clone(g.Objects), func(o *Object) bool { return !isUsed[o.Object] })
}

func (g *graph) add(o offer) {
	for _, key := range g.keysFor(o.ref) {
		g.offers[key] = append(g.offers[key], o)
	}
}

// keysFor returns where something is filed, so that [graph.keysOf] finds it.
func (g *graph) keysFor(offered ref) [2]ref {
	own, everywhere := offered, offered
	own.namespace, everywhere.namespace = cmp.Or(offered.namespace, g.Destination), anyNamespace
	return [2]ref{own, everywhere}
}

// keysOf returns where the offers are that meet a need, and where those are that may.
// While the destination is not known, it could be any namespace.
func (g *graph) keysOf(target ref) (sure, possible ref) {
	sure, possible = target, target
	sure.namespace = cmp.Or(target.namespace, g.Destination)
	possible.namespace = ""
	if sure.namespace == "" {
		possible.namespace = anyNamespace
	}
	return sure, possible
}

// maxOffers bounds the work for a name that very many objects offer.
const maxOffers = 8

// someOffers returns the first few offers that meet a need, or else that may.
func (g *graph) someOffers(target ref) []offer {
	sure, possible := g.keysOf(target)
	offers := g.offers[sure]
	if len(offers) == 0 {
		offers = g.offers[possible]
	}
	return offers[:min(len(offers), maxOffers)]
}

// holdsUp reports whether an unmet need of an object makes Argo CD wait, once it looks at the object's health.
func (g *graph) holdsUp(o *Object) bool {
	hasNeeds := len(o.needs)+len(o.wants)+len(o.servers) > 0
	return hasNeeds && !o.healthIgnoresNeeds && o.pods != podsLater && g.hasCheck(o.Kind)
}

func (g *graph) hasCheck(kind health.GroupKind) bool {
	if _, isKnown := g.checked[kind]; !isKnown {
		g.checked[kind] = g.HasCheck(kind)
	}
	return g.checked[kind]
}

// fileDoubts has a doubt if two objects may belong to different Applications.
func (g *graph) fileDoubts(a, b *Object) []doubt {
	if g.IsWhole || a.Pos.File == b.Pos.File {
		return nil
	}
	return []doubt{oneApplication}
}

// addMentions offers, for each Job, the names that its commands and Roles give for Secrets which it
// may make. The objects are in the order of the sync, so a Role counts for the first Job that has it.
func (g *graph) addMentions(objects []*Object) {
	isCounted := map[*Object]bool{}
	for _, job := range objects {
		var names []string
		bindings := g.bindingsOf(job)
		for _, role := range g.rolesOf(bindings) {
			if !isCounted[role] {
				names = append(names, role.writtenSecrets...)
			}
			isCounted[role] = true
		}
		// In a Job with no bindings and no talk of secrets, a word that equals a Secret's
		// name is likely to be a coincidence.
		if job.speaksOfSecrets || len(bindings) > 0 {
			names = append(names, job.words...)
		}

		// A Job cannot make what it needs to start.
		isNeeded := map[ref]bool{}
		for _, n := range job.needs {
			isNeeded[n.ref] = true
		}
		for _, name := range names {
			if !isNeeded[job.refTo(secretKind, "", name)] {
				g.add(offer{ref: job.refTo(mention, "", name), provider: job})
			}
		}
	}
}

func (g *graph) bindingsOf(hook *Object) []offer {
	i := slices.IndexFunc(hook.needs, func(n need) bool { return n.kind == permission })
	if i < 0 {
		return nil
	}
	return g.someOffers(hook.needs[i].ref)
}

func (g *graph) rolesOf(bindings []offer) []*Object {
	var roles []*Object
	for _, binding := range bindings {
		for _, n := range binding.provider.needs {
			for _, role := range g.someOffers(n.ref) {
				roles = append(roles, role.provider)
			}
		}
	}
	return roles
}
