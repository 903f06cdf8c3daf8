package deadlock

import (
	"slices"
	"strings"
)

// addBackends has each workload offer Pods to the Services that select them.
func (g *graph) addBackends() {
	byLabel := map[ref][]*Object{}
	for _, o := range g.Objects {
		for _, label := range o.labels {
			for _, key := range g.keysFor(ref{namespace: o.Namespace, name: label}) {
				byLabel[key] = append(byLabel[key], o)
			}
		}
	}
	for _, service := range g.Objects {
		if service.selector == nil {
			continue
		}
		workloads, doubts := g.selectedBy(service, byLabel, false), []doubt(nil)
		if workloads == nil {
			workloads, doubts = g.selectedBy(service, byLabel, true), []doubt{oneNamespace}
		}
		for _, workload := range workloads {
			g.add(offer{ref: service.refTo(backend, "", service.Name), provider: workload, doubts: doubts})
			g.services[workload] = append(g.services[workload], service)
		}
	}
}

// selectedBy returns the workloads that a Service selects, or those that it may. Of very many it returns none, since one will be in time.
func (g *graph) selectedBy(service *Object, byLabel map[ref][]*Object, isPossible bool) (workloads []*Object) {
	having := func(label string) []*Object {
		sure, possible := g.keysOf(ref{namespace: service.Namespace, name: label})
		if isPossible {
			return byLabel[possible]
		}
		return byLabel[sure]
	}
	rarest := slices.MinFunc(service.selector, func(a, b string) int { return len(having(a)) - len(having(b)) })
	for _, workload := range having(rarest) {
		if selects(service.selector, workload.labels) {
			workloads = append(workloads, workload)
		}
		if len(workloads) > maxMoves {
			return nil
		}
	}
	return workloads
}

func selects(selector, labels []string) bool {
	return !slices.ContainsFunc(selector, func(label string) bool { return !slices.Contains(labels, label) })
}

// addVolumes offers the free volumes of its class to each claim that has none reserved.
func (g *graph) addVolumes() {
	isNamed := map[string]bool{}
	for _, o := range g.Objects {
		for _, n := range o.needs {
			isNamed[n.name] = isNamed[n.name] || n.kind == volumeKind
		}
	}
	free := map[string][]*Object{}
	for _, o := range g.Objects {
		if o.Kind == volumeKind && o.offers == nil && !isNamed[o.Name] {
			free[o.class] = append(free[o.class], o)
		}
	}
	for _, o := range g.Objects {
		for _, n := range o.needs {
			if n.kind == volume && !g.hasReservedVolume(n.ref) {
				g.offerVolumes(n, free[strings.TrimPrefix(n.claim.class, defaultClass)])
			}
		}
	}
}

func (g *graph) offerVolumes(n need, free []*Object) {
	// A claim with a class mostly gets its volume from a provisioner.
	bindsThere := doubt{condition: "nothing else gives the claim a volume", isWeak: n.claim.class != "" || len(free) > maxOffers}
	offered := 0
	for _, pv := range free {
		if selects(n.claim.selector, pv.volumeLabels) {
			g.add(offer{ref: n.ref, provider: pv, doubts: []doubt{bindsThere}})
			offered++
		}
		if offered == maxOffers {
			return
		}
	}
}

func (g *graph) hasReservedVolume(claim ref) bool {
	claim.kind = volume
	return slices.ContainsFunc(g.someOffers(claim), func(o offer) bool { return o.doubts == nil })
}
