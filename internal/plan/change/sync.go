package change

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/hookhealth/hookhealth/controller/lifecycle"
	"github.com/hookhealth/hookhealth/controller/workload"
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
	return (&sync{World: w, before: before, after: after}).plan()
}

// Race takes the plan of the new commit under the Application's old settings. Nothing orders that sync,
// and the one that brings the Application its new settings.
func (p *Plan) Race(early *Plan) {
	isDeleted := map[*order.Object]bool{}
	for _, o := range early.Objects {
		isDeleted[o.Old] = early.Acts() && o.Deleted == Surely
	}
	for _, o := range p.Objects {
		o.IsRaced = o.Deleted != Surely && isDeleted[o.Old]
	}
}

func (s *sync) plan() *Plan {
	p := &Plan{End: Succeeds}
	s.objects = s.pairs()
	for _, o := range s.objects {
		if o.New != nil {
			s.decide(o)
		}
		if o.New == nil || o.awaitsPrune() {
			s.leave(o)
		}
		if o.old != nil {
			o.Data, o.DropsClaims = s.dataOf(o.old, s.before), o.dropsClaims()
		}
		p.Objects = append(p.Objects, o.Object)
	}
	p.Start = s.start()
	s.order(p)
	s.run(p)
	return p
}

func (s *sync) diffsOnServer() bool {
	policy := lifecycle.Policy{Version: s.Version, ServerSideDiff: s.ServerSideDiff}
	return lifecycle.DiffsOnServer(workload.SyncPolicyOf(s.after.Application), policy)
}

func (s *sync) any(holds func(*pair) bool) bool { return slices.ContainsFunc(s.objects, holds) }

// isOutOfSync reports whether Argo CD sees something to apply. It passes over an object while the live one is a hook.
func (p *pair) isOutOfSync() bool {
	return isOrdinary(p.New) && (!p.isLive() || !p.Old.IsHook && (p.Fields != nil || p.drifts))
}

// awaitsPrune is false of one that becomes a PreSync hook, which is no longer an ordinary object when the prunes come.
func (p *pair) awaitsPrune() bool {
	return p.isExtraneous() && (p.New == nil || !p.New.RunsIn(argocd.PreSync))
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
	var applied []*order.Object
	gone := order.Gone{Spared: map[*order.Object]bool{}, AreLast: s.after.HasSyncOption(argocd.SyncOptionPruneLast)}
	pairOf := map[*order.Object]*pair{}
	for _, o := range s.objects {
		if o.awaitsPrune() {
			gone.Objects, gone.Spared[o.Old], pairOf[o.Old] = append(gone.Objects, o.Old), !o.isPruned, o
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
	s.place(p.Steps, pairOf)
}

// place gives each object its step, and each entry its action.
func (s *sync) place(steps []plan.Step, pairOf map[*order.Object]*pair) {
	for i, step := range steps {
		for j, e := range step.Entries {
			if o := pairOf[e.Planned()]; e.Action == plan.Prune {
				o.pruneStep = i
			} else if o.step == noStep {
				o.step, o.place = i, j
			}
		}
	}
	for _, o := range s.objects {
		switch {
		case !o.awaitsPrune():
		case o.step == noStep || !o.becomesHook():
			o.step = o.pruneStep
		default:
			o.meetPrune()
		}
	}
	for _, step := range steps {
		for j, e := range step.Entries {
			o := pairOf[e.Planned()]
			switch step.Entries[j].Object = o.Name(); {
			case e.Action == plan.Prune && !o.isPruned:
				step.Entries[j].Action, step.Entries[j].Wait = "", plan.NoCheck
			case e.Action != plan.Prune && o.Action != plan.Prune:
				step.Entries[j].Action = o.Action
			}
		}
	}
}

// run finds where the sync stops, and which deletions wait for somebody.
func (s *sync) run(p *Plan) {
	confirmation := len(p.Steps)
	for _, o := range s.objects {
		if o.NeedsConfirmation != "" && o.step != noStep {
			confirmation = min(confirmation, o.pruneStep)
			p.stopAt(o.pruneStep, o.Object, AwaitsConfirmation, true)
		}
	}
	for _, o := range s.objects {
		if o.IsRefused() {
			p.stopAt(o.step, o.Object, Fails, false)
		}
		if o.Deleted == Surely && o.Kind == claimKind && o.step != noStep {
			s.awaitClaim(p, o)
		}
	}
	for _, o := range s.objects {
		if o.Unseen != nil && p.IsDue() && o.step != noStep && (o.Action == plan.Recreate || s.removesDrops(o)) {
			o.Fields, o.Unseen, o.Action = slices.Concat(o.Fields, o.Unseen), nil, cmp.Or(o.Action, plan.Update)
		}
		if o.isLive() && o.New != nil && o.New.Sync() {
			p.endHook(o)
		}
		if o.deletionStep() >= confirmation || !p.IsDue() {
			o.Deleted = min(o.Deleted, OnRequest)
		}
	}
}

func (p *pair) deletionStep() int {
	if p.isPruned {
		return p.pruneStep
	}
	return p.step
}

// awaitClaim stops the sync at a claim that cannot go, since a Pod still mounts it.
func (s *sync) awaitClaim(p *Plan, claim *pair) {
	step := claim.deletionStep()
	for _, user := range s.objects {
		if !user.isLive() || user.Namespace != claim.Namespace || !runsWith(user.old, claim.ID.Name) {
			continue
		}
		letsGo := user.Action == plan.Prune || user.next != nil && !user.IsRefused() && !runsWith(user.next, claim.ID.Name)
		if letsGo && user.step != noStep && (user.step < step || user.step == step && (claim.isPruned || user.Action == plan.Prune)) {
			continue
		}
		claim.MountedBy = user.Object
		isAwaited := func(e plan.Entry) bool { return e.Planned() == claim.Old && e.Wait == plan.ForDeletion }
		isMadeAnew := !claim.isPruned && (claim.Action == plan.Run || claim.Action == plan.Recreate)
		if isMadeAnew || slices.ContainsFunc(p.Steps[step].Entries, isAwaited) {
			p.stopAt(step, claim.Object, Hangs, isMadeAnew)
		}
		return
	}
}
