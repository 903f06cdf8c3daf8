package deadlock

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/plan/order"
)

// maxMoves bounds a cure. If a chain of needs is longer, the next run reports the rest.
const maxMoves = 32

// cure returns the annotations that bring an object and what it needs into one step.
//
// It never makes a hook of an ordinary object. Argo CD would then delete and create
// that at every sync, which loses a claim's data and voids an account's tokens.
func (f *firstSync) cure(o *Object, n need, s *supply) string {
	own, supplied := f.steps[f.stepOf[o]], f.steps[s.time]
	if n.rule == claimBeforeConsumer && o.IsHook && !s.provider.IsHook {
		return makeOrdinary(o, supplied.Wave)
	}
	// A claim or a route is of no use before its Pod or Service, so it is the one to move.
	canBePutOff := n.rule == claimBeforeConsumer || n.rule == routeBeforeBackend
	if canBePutOff && (o.IsHook || supplied.Phase == argocd.Sync) {
		return f.move(o, supplied)
	}

	var edits []string
	target := own
	late := f.lateProviders(o, n, s)
	isOrdinary := func(provider *Object) bool { return !provider.IsHook }
	if own.Phase == argocd.PreSync && slices.ContainsFunc(late, isOrdinary) {
		target = f.inSyncPhase(o)
		edits = append(edits, f.move(o, target))
	}
	for _, provider := range late {
		if f.steps[f.stepOf[provider]].Compare(target) <= 0 {
			continue
		}
		earlier, isMoved := f.moved[provider]
		if !isMoved || target.Compare(earlier) < 0 {
			f.moved[provider] = target
		}
		edits = append(edits, f.move(provider, f.moved[provider]))
	}
	if target.Phase != own.Phase {
		edits = append(edits, f.keepOrder(o, f.neighboursOf(o, s))...)
	}
	return strings.Join(edits, "; ")
}

// makeOrdinary is for a claim, which as a hook would lose its data at every sync, whatever its policy.
func makeOrdinary(claim *Object, wave int) string {
	names := []string{
		argocd.HookAnnotation, argocd.HelmHookAnnotation, argocd.DeletePolicyAnnotation, argocd.HelmDeletePolicyAnnotation,
	}
	names = slices.DeleteFunc(names, func(name string) bool { return claim.annotations[name] == "" })
	edit := fmt.Sprintf("remove %s from %s", strings.Join(names, " and "), claim)
	if claim.Wave != wave {
		edit += "; " + annotate(claim, inWave(wave))
	}
	return edit
}

func inWave(wave int) string { return fmt.Sprintf(`%s: "%d"`, argocd.SyncWaveAnnotation, wave) }

// lateProviders returns what comes after an object, of all that it takes to meet one of its needs.
func (f *firstSync) lateProviders(o *Object, n need, s *supply) []*Object {
	all := f.providersOf(n, s)
	for i := 0; i < len(all) && len(all) < maxMoves; i++ {
		for _, next := range all[i].needs {
			nextSupply := f.supplyFor(all[i], next)
			isRequired := next.rule == lateDependency || next.rule == latePermission
			if !isRequired || nextSupply == nil || nextSupply.time <= f.stepOf[o] {
				continue
			}
			isListed := func(provider *Object) bool { return slices.Contains(all, provider) }
			all = append(all, slices.DeleteFunc(f.providersOf(next, nextSupply), isListed)...)
			if len(all) >= maxMoves {
				break
			}
		}
	}
	return slices.DeleteFunc(all, func(provider *Object) bool { return f.stepOf[provider] <= f.stepOf[o] })
}

// providersOf has every binding of an account, since there is no telling which one a hook relies on.
func (f *firstSync) providersOf(n need, s *supply) []*Object {
	providers := []*Object{s.provider}
	if n.kind != permission {
		return providers
	}
	for _, binding := range f.someOffers(n.ref) {
		_, isApplied := f.stepOf[binding.provider]
		if isApplied && !slices.Contains(providers, binding.provider) {
			providers = append(providers, binding.provider)
		}
	}
	return providers
}

// inSyncPhase returns a new step for a PreSync hook, in which it still runs before every other
// ordinary object. Each step of PreSync has a wave of its own, so hooks that move keep their order.
func (f *firstSync) inSyncPhase(hook *Object) order.Step {
	first := sort.Search(len(f.steps), func(i int) bool { return f.steps[i].Phase != argocd.PreSync })
	stepsAhead := first - f.stepOf[hook]
	return order.Step{Phase: argocd.Sync, Wave: f.steps[first].Wave - stepsAhead}
}

// move returns the edit that takes an object out of its first step and into another.
func (f *firstSync) move(o *Object, to order.Step) string {
	var annotations []string
	from := f.steps[f.stepOf[o]]
	if from.Phase != to.Phase {
		annotations = append(annotations, argocd.HookAnnotation+": "+o.phasesWith(from.Phase, to.Phase))
	}
	if o.Wave != to.Wave {
		annotations = append(annotations, inWave(to.Wave))
	}
	return annotate(o, annotations...)
}

// phasesWith returns a value for Argo CD's hook annotation that has one phase in place of another, and keeps the rest.
func (o *Object) phasesWith(old, phase argocd.Phase) string {
	words := []string{string(phase)}
	for _, kept := range o.Phases {
		// Argo CD's annotation overrides Helm's for the phases of a sync, but not for those of a deletion.
		isLeftToHelm := kept.IsDelete() && !o.has(argocd.HookAnnotation, string(kept))
		if kept != old && kept != phase && !isLeftToHelm {
			words = append(words, string(kept))
		}
	}
	return strings.Join(words, ",")
}

func (o *Object) has(annotation, word string) bool {
	return argocd.HasWord(o.annotations[annotation], word)
}

func annotate(o *Object, annotations ...string) string {
	return fmt.Sprintf("annotate %s with %s", o, strings.Join(annotations, " and "))
}

// neighbours are the objects whose order with a hook changes when a cure takes it out of PreSync.
// Manifests do not show what a hook does, so no finding would tell if that broke it.
type neighbours struct {
	// jobs has the PreSync hooks that run to a result, in order.
	jobs []*Object
	// databases has the objects of the Sync phase that a hook may connect to, in order.
	databases []*Object
}

const allFiles = "(all files)"

func (g *graph) addNeighbour(near neighbours, o *Object, phase argocd.Phase) neighbours {
	switch {
	case phase == argocd.PreSync && o.pods == podsOnce:
		near.jobs = append(near.jobs, o)
	case phase == argocd.Sync && g.MayBeDatabase(o.Kind):
		near.databases = append(near.databases, o)
	}
	return near
}

// neighboursOf stays within one file if the finding does, since the next file may be another chart.
func (f *firstSync) neighboursOf(hook *Object, s *supply) neighbours {
	if f.IsWhole || slices.Contains(s.doubts, oneApplication) {
		return f.neighbours[allFiles]
	}
	return f.neighbours[hook.Pos.File]
}

// keepOrder returns the further edits for a hook that leaves PreSync, which would otherwise
// be overtaken by the Jobs that were meant to follow it.
func (f *firstSync) keepOrder(hook *Object, near neighbours) []string {
	first := sort.Search(len(near.jobs), func(i int) bool { return f.stepOf[near.jobs[i]] > f.stepOf[hook] })
	followers := near.jobs[first:min(len(near.jobs), first+maxMoves)]
	var edits []string
	for _, job := range followers {
		edits = append(edits, "to keep the order, "+f.move(job, f.inSyncPhase(job)))
	}
	if hook.pods == podsOnce && len(near.databases) > 0 {
		edits = append(edits, joinDatabases(hook, followers, near.databases))
	}
	return edits
}

// maxNamed is the most databases that advice lists.
const maxNamed = 3

// joinDatabases is for a hook that a cure puts ahead of the databases, where a migration would hang as before.
func joinDatabases(hook *Object, followers, databases []*Object) string {
	names := namesOf(databases[:min(len(databases), maxNamed)])
	if len(databases) > maxNamed {
		names = append(names, "another database here")
	}
	hooks := append([]string{"it"}, namesOf(followers)...)
	last := databases[len(databases)-1]
	return fmt.Sprintf("if %s connects to %s, give %s %s instead", hook, listOf(names, "or"), listOf(hooks, "and"), inWave(last.Wave))
}
