package deadlock

import "slices"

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
