package deadlock

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/internal/argocd"
)

// The times of a timeline that describes a single moment.
const (
	there = iota
	gone
)

func presence(isThere bool) int {
	if isThere {
		return there
	}
	return gone
}

// findDeletedBySync reports the workloads that start Pods after a delete policy has removed what those need.
func (f *firstSync) findDeletedBySync(found problems) {
	arrival := func(o offer) (int, bool) {
		_, isApplied := f.stepOf[o.provider]
		return presence(o.provider.StaysAfterSync() || o.outlivesProvider), isApplied
	}
	afterSync := f.newTimeline(arrival, func(offer) bool { return false })

	for _, o := range f.Objects {
		startsPodsLater := o.pods == podsAlways || o.pods == podsLater
		if !startsPodsLater || !o.StaysAfterSync() {
			continue
		}
		for n := range o.distinct(func(need) string { return deletedDependency }) {
			s := afterSync.supplyFor(o, n)
			if n.rule != lateDependency || s == nil || s.time == there {
				continue
			}
			message := fmt.Sprintf("%s in %s %s, a hook in %s that Argo CD deletes when the sync ends, so no new Pod can start",
				o, f.steps[f.stepOf[o]], f.describeNeed(n, s), f.steps[f.stepOf[s.cause]])
			found[deletedDependency] = append(found[deletedDependency], newProblem(n.at, message, keepAfterSync(s.cause), s.doubts))
		}
	}
}

func keepAfterSync(hook *Object) string {
	if hook.Kind == claimKind {
		return makeOrdinary(hook, hook.Wave)
	}
	// The two annotations add up, so each must change.
	var annotations []string
	if hook.has(argocd.DeletePolicyAnnotation, "HookSucceeded") {
		annotations = append(annotations, argocd.DeletePolicyAnnotation+": BeforeHookCreation")
	}
	if hook.has(argocd.HelmDeletePolicyAnnotation, "hook-succeeded") {
		annotations = append(annotations, argocd.HelmDeletePolicyAnnotation+": before-hook-creation")
	}
	return annotate(hook, annotations...)
}

// findGoneAtDeletion reports what the hooks of a phase need, and that does not exist while they run.
func (g *graph) findGoneAtDeletion(phase argocd.Phase, found problems) {
	arrival := func(o offer) (int, bool) { return presence(isThereIn(phase, o)), true }
	// An object that a sync left behind already works, so its own needs no longer matter.
	// A binding is the exception: it grants nothing once its Role is gone.
	inherits := func(o offer) bool { return o.kind == permission || o.provider.RunsIn(phase) }
	moment := g.newTimeline(arrival, inherits)

	for _, o := range g.Objects {
		if !o.RunsIn(phase) || !g.holdsUp(o) {
			continue
		}
		lacksAccount := false
		for n := range o.distinct(func(need) string { return deleteHookDependency }) {
			s := moment.supplyFor(o, n)
			isRequired := n.rule == lateDependency || n.rule == latePermission
			if !isRequired || s == nil || s.time == there {
				continue
			}
			// The fix for a missing account already copies its bindings and roles.
			if n.kind == permission && lacksAccount {
				continue
			}
			lacksAccount = lacksAccount || n.kind == accountKind
			message := fmt.Sprintf("%s in %s %s, which %s, so the hook cannot succeed and the Application may never finish deleting",
				o, phase, g.describeNeed(n, s), describeAbsence(phase, s.cause))
			fix := g.provideIn(phase, o, n, s.cause)
			found[deleteHookDependency] = append(found[deleteHookDependency], newProblem(n.at, message, fix, s.doubts))
		}
	}
}

func isThereIn(phase argocd.Phase, o offer) bool {
	provider := o.provider
	isLeftBySync := provider.StaysAfterSync() && (phase == argocd.PreDelete || provider.OutlivesApp)
	return provider.RunsIn(phase) || isLeftBySync || (o.outlivesProvider && provider.IsSynced())
}

// provideIn returns how to meet the need of a hook for which o is missing.
func (g *graph) provideIn(phase argocd.Phase, hook *Object, n need, o *Object) string {
	// A copy that only a deletion makes would leave the hook without one in a sync.
	if hook.IsSynced() {
		return leavePhase(phase, hook)
	}
	// A copy of a claim would be empty.
	if o.Kind == claimKind && o.StaysAfterSync() {
		options := append(argocd.Words(o.annotations[argocd.SyncOptionsAnnotation]), argocd.SyncOptionNoDelete)
		return annotate(o, argocd.SyncOptionsAnnotation+": "+strings.Join(options, ","))
	}
	copies := []*Object{o}
	if n.kind == accountKind || n.kind == permission {
		copies = g.withPermissions(phase, hook, o)
	}
	return fmt.Sprintf("give the hook a copy of %s under another name, annotated only with %s: %s and %s: HookSucceeded",
		listOf(namesOf(copies), "and"), argocd.HookAnnotation, phase, argocd.DeletePolicyAnnotation)
}

var helmPhases = map[argocd.Phase]string{argocd.PreDelete: "pre-delete", argocd.PostDelete: "post-delete"}

// leavePhase returns the edit that takes a delete phase out of both annotations, since either makes the hook run.
func leavePhase(phase argocd.Phase, hook *Object) string {
	var edits []string
	if hook.has(argocd.HookAnnotation, string(phase)) {
		edits = append(edits, fmt.Sprintf("take %s out of %s of %s", phase, argocd.HookAnnotation, hook))
	}
	if hook.has(argocd.HelmHookAnnotation, helmPhases[phase]) {
		edits = append(edits, fmt.Sprintf("take %s out of %s of %s", helmPhases[phase], argocd.HelmHookAnnotation, hook))
	}
	return strings.Join(append(edits, "a deletion that needs this work can have a hook of its own"), "; ")
}

// withPermissions adds to a missing object the bindings and roles that a hook needs copies of too.
// Without them a new account could do nothing, and no finding would tell.
func (g *graph) withPermissions(phase argocd.Phase, hook, missing *Object) []*Object {
	copies := []*Object{missing}
	add := func(o *Object) {
		if !slices.Contains(copies, o) {
			copies = append(copies, o)
		}
	}
	for _, binding := range g.bindingsOf(hook) {
		if !binding.provider.RunsIn(phase) {
			add(binding.provider)
		}
		for _, role := range g.rolesOf([]offer{binding}) {
			if !isThereIn(phase, offer{provider: role}) {
				add(role)
			}
		}
	}
	return copies
}
