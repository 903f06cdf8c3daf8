package change

import (
	"reflect"
	"slices"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/plan"
	"github.com/hookhealth/hookhealth/internal/plan/order"
)

// A sync is one that is being planned.
type sync struct {
	World
	before, after State
	objects       []*pair
}

// Sync plans what follows when an Application goes from one state to another. For a new one, the first has no manifests.
func (w World) Sync(before, after State) *Plan {
	p := (&sync{World: w, before: before, after: after}).plan()
	if !after.FollowsCheckout || !reflect.DeepEqual(before.Sources(), after.Sources()) || before.Spec.Destination != after.Spec.Destination ||
		reflect.DeepEqual(before.Spec.SyncPolicy, after.Spec.SyncPolicy) {
		return p
	}
	// Nothing orders the sync that brings the Application its new policy, and its own.
	after.Application = before.Application
	early := (&sync{World: w, before: before, after: after}).plan()
	for i, o := range p.Objects {
		o.IsRaced = o.Deleted != Surely && early.Objects[i].Deleted == Surely && early.Acts()
	}
	return p
}

func (s *sync) plan() *Plan {
	p := &Plan{End: Succeeds}
	s.objects = s.pairs()
	for _, o := range s.objects {
		if o.New != nil {
			s.decide(o)
		}
		// One that becomes a PreSync hook is no longer an ordinary object when the prunes come.
		if o.New == nil || o.isExtraneous() && !o.New.RunsIn(argocd.PreSync) {
			s.leave(o)
		}
		if o.old != nil {
			o.Data = s.dataOf(o.old, s.before)
		}
		p.Objects = append(p.Objects, o.Object)
	}
	p.Start = s.start()
	s.order(p)
	s.run(p)
	return p
}

func (s *sync) diffsOnServer() bool {
	options := argocd.Words(s.after.Annotations[argocd.CompareOptionsAnnotation])
	isImplied := s.after.HasSyncOption(argocd.SyncOptionServerSide) && s.Version.Has(argocd.ServerSideApplyDiffs)
	isOn := s.ServerSideDiff || isImplied || slices.Contains(options, argocd.CompareOptionServerSide)
	return isOn && !slices.Contains(options, argocd.CompareOptionClientSide)
}

func (s *sync) any(holds func(*pair) bool) bool { return slices.ContainsFunc(s.objects, holds) }

// isOutOfSync reports whether Argo CD sees something to apply. It passes over an object while the live one is a hook.
func (p *pair) isOutOfSync() bool {
	return isOrdinary(p.New) && (!p.isLive() || !p.Old.IsHook && (p.Fields != nil || p.drifts))
}

func (p *pair) showsAsExtraneous() bool {
	return p.isExtraneous() &&
		!argocd.HasWord(p.old.Fields.Text("metadata", "annotations", argocd.CompareOptionsAnnotation), argocd.CompareOptionExtraneous)
}

// hasNoStatus is true of an object that Argo CD lists as neither synced nor due for pruning.
func (p *pair) hasNoStatus() bool {
	isUncompared := p.New != nil && !p.New.IsHook && (!p.New.IsSynced() || p.isLive() && p.Old.IsHook)
	return isUncompared || p.Old != nil && p.Old.IsHook && p.Old.IsGenerated && p.Old.StaysAfterSync()
}

// start goes through Argo CD's conditions in its order.
func (s *sync) start() Start {
	policy := s.after.Spec.SyncPolicy
	hasWork := s.any((*pair).isOutOfSync)
	hasNewLabels := policy.ManagedNamespaceMetadata != nil && s.before.Manifests != nil &&
		!reflect.DeepEqual(policy.ManagedNamespaceMetadata, s.before.Spec.SyncPolicy.ManagedNamespaceMetadata)
	staysListed := func(p *pair) bool { return p.New != nil && !p.New.IsHook || p.hasNoStatus() }
	switch {
	case s.any(func(p *pair) bool { return p.blocksDiff }):
		return Blocked
	case !hasWork && !hasNewLabels && !s.any((*pair).showsAsExtraneous):
		return InSync
	case !s.after.IsAutomated():
		return Manual
	case !s.after.Prunes() && !hasWork && !s.any((*pair).hasNoStatus):
		return OnlyPrunes
	case s.isSameRevision() && !s.after.SelfHeals():
		return SameRevision
	case s.after.Prunes() && !policy.Automated.AllowEmpty && !s.any(staysListed):
		return WouldEmpty
	}
	return Syncs
}

func (s *sync) isSameRevision() bool {
	return s.before.Manifests != nil && !s.after.FollowsCheckout && reflect.DeepEqual(s.before.Sources(), s.after.Sources())
}

// order puts the objects in their steps.
func (s *sync) order(p *Plan) {
	// Self-healing syncs only what differs, and runs no hook.
	heals := p.Start == Syncs && s.isSameRevision()
	var applied, gone []*order.Object
	pairOf := map[*order.Object]*pair{}
	for _, o := range s.objects {
		if o.isExtraneous() && (o.New == nil || !o.New.RunsIn(argocd.PreSync)) {
			gone, pairOf[o.Old] = append(gone, o.Old), o
		}
		switch {
		case o.New == nil:
		case heals && !o.isOutOfSync():
			o.Action, o.Refusals, o.Deleted = "", nil, Never
		case o.Action != "" || o.New.IsHook || !s.after.HasSyncOption(argocd.SyncOptionOutOfSyncOnly):
			applied, pairOf[o.New] = append(applied, o.New), o
		}
	}
	p.Steps = plan.LaterSync(s.Instance, s.after.Application, applied, gone).Steps
	for i, step := range p.Steps {
		for j, e := range step.Entries {
			o := pairOf[e.Planned()]
			if o.step == noStep && (e.Action == plan.Prune) == (o.New == nil || !o.New.Sync() && o.New.IsHook) {
				o.step = i
			}
			if step.Entries[j].Object = o.Name(); e.Action != plan.Prune {
				step.Entries[j].Action = o.Action
			} else if o.Stays != 0 {
				step.Entries[j].Action, step.Entries[j].Wait = "", plan.NoCheck
			}
		}
	}
}

// run finds where the sync stops, and which deletions wait for somebody.
func (s *sync) run(p *Plan) {
	confirmation := len(p.Steps)
	for _, o := range s.objects {
		if o.NeedsConfirmation != "" && o.step != noStep {
			confirmation = min(confirmation, o.step)
			p.stopAt(o.Object, AwaitsConfirmation, true)
		}
	}
	for _, o := range s.objects {
		if o.IsRefused() {
			p.stopAt(o.Object, Fails, false)
		}
		if o.Deleted == Surely && o.Kind == claimKind && o.step != noStep {
			s.awaitClaim(p, o)
		}
	}
	for _, o := range s.objects {
		if o.step >= confirmation || !p.IsDue() {
			o.Deleted = min(o.Deleted, OnRequest)
		}
	}
}

// awaitClaim stops the sync at a claim that cannot go, since a Pod still mounts it.
func (s *sync) awaitClaim(p *Plan, claim *pair) {
	isPrune := claim.Action == plan.Prune
	for _, user := range s.objects {
		if !user.isLive() || user.Namespace != claim.Namespace || !runsWith(user.old, claim.ID.Name) {
			continue
		}
		letsGo := user.Action == plan.Prune || user.next != nil && !user.IsRefused() && !runsWith(user.next, claim.ID.Name)
		if letsGo && user.step != noStep && (user.step < claim.step || user.step == claim.step && (isPrune || user.Action == plan.Prune)) {
			continue
		}
		claim.MountedBy = user.Object
		isAwaited := func(e plan.Entry) bool { return e.Planned() == claim.Old && e.Wait == plan.ForDeletion }
		if !isPrune && (claim.New.BeforeHookCreation || !claim.New.IsHook) || slices.ContainsFunc(p.Steps[claim.step].Entries, isAwaited) {
			p.stopAt(claim.Object, Hangs, !isPrune)
		}
		return
	}
}
