package e2e

import (
	"slices"
	"strings"
)

// isLeftOut reports whether a rewrite is one that the draw must not have.
func (r rewrite) isLeftOut() bool {
	return slices.ContainsFunc(r.after, func(next piece) bool {
		var old piece
		if i := slices.IndexFunc(r.before, func(p piece) bool { return p.id() == next.id() }); i >= 0 {
			old = r.before[i]
		}
		return r.racesItsPrune(old, next) || r.isForcedInCompany(old, next) || r.stallsSyncFail(next) || r.mountsLateClaim(next)
	})
}

// An object that becomes a hook, and is applied just as it is pruned, runs only if the garbage collector is quicker than Argo CD.
func (r rewrite) racesItsPrune(old, next piece) bool {
	sharesWave := slices.ContainsFunc(r.before, func(p piece) bool { return p.wave == next.wave })
	isAppliedOver := strings.HasPrefix(next.deletePolicy, "Hook")
	return old.kind != "" && old.hook == "" && strings.Contains(r.automated, "prune: true") &&
		(next.hook == "Sync" && sharesWave || next.hook == "SyncFail" && isAppliedOver)
}

// While Force waits for a mounted claim the operation says nothing, so no sign tells when the work beside that is done.
func (r rewrite) isForcedInCompany(old, next piece) bool {
	hasNeighbour := slices.ContainsFunc(r.after, func(p piece) bool { return p.kind == claimKind && p != next && p.wave == next.wave })
	return r.isMounted(next) && strings.Contains(old.options+next.options, "Force") && (hasNeighbour || next.isHook())
}

// A limit of plan: it says that a sync fails even if a SyncFail hook then waits for ever.
func (r rewrite) stallsSyncFail(next piece) bool {
	needsNew := next.mounts != "" && !slices.ContainsFunc(r.before, func(p piece) bool { return p.name == next.mounts })
	return next.hook == "SyncFail" && (needsNew || r.isMounted(next))
}

// The simulated kubelet starts a Pod whose claim is yet to come.
func (r rewrite) mountsLateClaim(next piece) bool {
	isThere := slices.ContainsFunc(r.before, func(p piece) bool { return p.name == next.mounts }) ||
		slices.ContainsFunc(r.after, func(p piece) bool { return p.name == next.mounts && p.hook == "" && p.wave <= next.wave })
	return next.kind == "Deployment" && next.mounts != "" && !isThere
}

func (r rewrite) isMounted(claim piece) bool {
	return slices.ContainsFunc(r.before, func(p piece) bool { return p.mounts == claim.name })
}
