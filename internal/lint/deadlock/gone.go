package deadlock

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/plan/order"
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
				o, f.first(o), f.describeNeed(n, s), f.first(s.cause))
			found.add(deletedDependency, newProblem(n.at, message, keepAfterSync(s.cause), s.doubts))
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
	arrival := func(o offer) (int, bool) { return presence(g.isThereIn(phase, o)), true }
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
			found.add(deleteHookDependency, newProblem(n.at, message, fix, s.doubts))
		}
	}
}

// findGoneNamespaces reports each Namespace that is deleted before a PostDelete hook can be created in it.
func (g *graph) findGoneNamespaces(found problems) {
	var namespaces []*Object
	for _, o := range g.Objects {
		if o.Kind == order.NamespaceKind && o.StaysAfterSync() && !g.isThereIn(argocd.PostDelete, offer{provider: o}) {
			namespaces = append(namespaces, o)
		}
	}
	isSaid := map[string]bool{}
	for _, hook := range g.Objects {
		name := hook.NamespaceIn(g.Destination)
		if !hook.RunsIn(argocd.PostDelete) || isClusterWide(hook.Kind) || isSaid[name] {
			continue
		}
		isSaid[name] = true
		i := slices.IndexFunc(namespaces, func(namespace *Object) bool { return namespace.Name == name || name == "" })
		if i < 0 {
			continue
		}
		namespace := namespaces[i]
		doubts := g.fileDoubts(hook, namespace)
		if name == "" {
			doubts = append(doubts, doubt{condition: "that is the Application's destination", isWeak: len(namespaces) > 1})
		}
		message := fmt.Sprintf("%s in PostDelete belongs in %s, which %s, so the hook cannot be created "+
			"and the Application never finishes deleting", hook, namespace, describeAbsence(argocd.PostDelete, namespace))
		fix := annotate(namespace, namespace.AddOption(argocd.SyncOptionNoDelete)) +
			"; or if that must go, move the hook to a namespace that stays"
		found.add(deleteHookDependency, newProblem(hook.At, message, fix, doubts))
	}
}

func (g *graph) isThereIn(phase argocd.Phase, o offer) bool {
	provider := o.provider
	isLeftBySync := provider.StaysAfterSync() && (phase == argocd.PreDelete || provider.Outlives(g.Owner))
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
		return annotate(o, o.AddOption(argocd.SyncOptionNoDelete))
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
			if !g.isThereIn(phase, offer{provider: role}) {
				add(role)
			}
		}
	}
	return copies
}
