package change

import (
	"reflect"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/ignore"
	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/kube/fieldpath"
	"github.com/hookhealth/hookhealth/internal/kube/update"
	"github.com/hookhealth/hookhealth/internal/plan"
	"github.com/hookhealth/hookhealth/internal/plan/order"
)

const rbacGroup = "rbac.authorization.k8s.io/"

// A pair is an object with its two manifests, of which either may be nil.
type pair struct {
	*Object
	old, next *Manifest
	// blocksDiff is set if server-side diff fails on it.
	blocksDiff bool
	// drifts is set if it differs at each render, and so from what was synced.
	drifts bool
}

// pairs matches the manifests by name, and has those that have left Git last.
func (s *sync) pairs() (all []*pair) {
	earlier := map[kube.ID][]*Manifest{}
	for i, m := range s.before.Manifests {
		if id := s.ID(s.before.Application, m.Object); s.before.Cluster == s.after.Cluster {
			earlier[id] = append(earlier[id], &s.before.Manifests[i])
		}
	}
	isMatched := map[*Manifest]bool{}
	for i, m := range s.after.Manifests {
		p := &pair{Object: &Object{ID: s.ID(s.after.Application, m.Object), New: m.Object, step: noStep}, next: &s.after.Manifests[i]}
		// Several hooks may have one generateName.
		if namesakes := earlier[p.ID]; len(namesakes) > 0 {
			p.old, p.Old, earlier[p.ID] = namesakes[0], namesakes[0].Object, namesakes[1:]
		} else if m.IsRandom {
			p.old, p.Old, p.drifts = p.next, p.New, !m.IsHook
		}
		isMatched[p.old], all = true, append(all, p)
	}
	for i, m := range s.before.Manifests {
		if old := &s.before.Manifests[i]; !isMatched[old] && !m.IsRandom {
			all = append(all, &pair{Object: &Object{ID: s.ID(s.before.Application, m.Object), Old: m.Object, step: noStep}, old: old})
		}
	}
	return all
}

// isLive reports whether the last sync has left an object of this very name.
func (p *pair) isLive() bool { return p.Old != nil && p.Old.StaysAfterSync() && !p.Old.IsGenerated }

// isOrdinary reports whether a sync applies an object, and Argo CD compares it.
func isOrdinary(o *order.Object) bool { return o != nil && !o.IsHook && o.IsSynced() }

// isExtraneous reports whether the object is live, and Argo CD takes it for one that has left Git.
func (p *pair) isExtraneous() bool {
	return isOrdinary(p.Old) && (p.New == nil || p.New.IsHook) && p.Kind != order.CRDKind &&
		p.Stays != InOldCluster && p.Stays != Managed
}

// has reports whether either manifest has a sync option, since Argo CD reads the live object's too.
func (p *pair) has(option string) bool {
	return slices.Contains(p.New.Options, option) || slices.Contains(p.Old.Options, option)
}

// decide works out what a sync does with an object that is in Git.
func (s *sync) decide(p *pair) {
	if p.old != nil {
		s.compare(p)
	}
	runs := p.New.Sync()
	switch {
	case !runs && !isOrdinary(p.New):
	case runs && (!p.isLive() || p.New.BeforeHookCreation):
		p.Action = plan.Run
	case !p.isLive():
		p.Action = plan.Create
	case p.Fields != nil || runs || !s.after.HasSyncOption(argocd.SyncOptionOutOfSyncOnly):
		s.apply(p)
	}
	if runs && p.Action == plan.Recreate {
		p.Action = plan.Run
	}
	p.Deleted = p.deletedByApply()
}

// deletedByApply says whether a sync that succeeds deletes the live object, prunes aside.
func (p *pair) deletedByApply() When {
	isMadeAnew := p.Action == plan.Recreate || p.Action == plan.Run && p.New.IsSynced()
	if p.isLive() && (isMadeAnew || p.New.Sync() && p.New.HookSucceeded) {
		return Surely
	}
	return Never
}

// compare does as Argo CD's diff does.
func (s *sync) compare(p *pair) {
	if reflect.DeepEqual(p.old.Fields, p.next.Fields) {
		return
	}
	varying := s.varying(p)
	u := update.Update{From: p.old.Fields, To: p.next.Fields, Untouched: varying}
	isCompared := p.isLive() && !p.New.IsHook
	missesDrops := isCompared && !s.seesDrops(p)
	if missesDrops {
		u.Untouched = slices.Concat(varying, p.drops())
	}
	if isCompared && s.diffsOnServer() {
		u.Way = update.ServerSide
		// The dry run gets the ignored fields too.
		if refusals := s.unlessReverted(p, p.refusalsIn(s.Apply(u))); slices.ContainsFunc(refusals, isSure) {
			p.blocksDiff, p.Way, p.Refusals = true, u.Way, refusals
		}
	}
	ignored := s.ignored(p)
	p.drifts = !p.New.IsHook && len(fieldpath.Outside(varying, ignored)) > 0
	u.Untouched = slices.Concat(u.Untouched, ignored)
	result := s.Apply(u)
	for _, path := range result.Differs {
		p.Fields = append(p.Fields, fieldpath.Describe(p.next.Fields, path))
	}
	if missesDrops {
		u.Untouched = slices.Concat(varying, ignored)
		result = s.Apply(u)
		for _, path := range result.Differs {
			if fieldpath.At(map[string]any(p.next.Fields), path) == nil && fieldpath.At(map[string]any(p.old.Fields), path) != nil {
				p.Unseen = append(p.Unseen, fieldpath.Describe(p.old.Fields, path))
			}
		}
	}
	if isCompared {
		p.Kept = result.Kept
	}
}

// removesDrops reports whether applying the object takes away the fields that have left its manifest.
// An apply removes only what an apply of its own kind has set.
func (s *sync) removesDrops(p *pair) bool {
	way := wayOf(s.after, p.New, p.Old)
	return way == update.Replace || way == wayOf(s.before, p.Old, p.Old)
}

// seesDrops reports whether the diff notices that a field has left the manifest. It needs the record that
// its own kind of apply keeps: the last manifest, or on the server each field's owner.
func (s *sync) seesDrops(p *pair) bool {
	switch wayOf(s.before, p.Old, p.Old) {
	case update.ClientSide:
		return !s.diffsOnServer()
	case update.ServerSide:
		return s.diffsOnServer() || !s.Version.Has(argocd.ServerSideApplyDiffs)
	default:
		return false
	}
}

// drops returns the fields that have left the manifest.
func (p *pair) drops() [][]string {
	old, next := map[string]any(p.old.Fields), map[string]any(p.next.Fields)
	return slices.DeleteFunc(fieldpath.Differences(old, next), func(path []string) bool { return fieldpath.At(next, path) != nil })
}

// apply does as a sync does with an object that exists.
func (s *sync) apply(p *pair) {
	if p.Fields != nil {
		p.Action = plan.Update
	}
	way := wayOf(s.after, p.New, p.Old)
	// "kubectl auth reconcile" runs before a client-side apply, and compares a roleRef without its default.
	isReconciled := way == update.ClientSide && p.next.Fields["roleRef"] != nil && strings.HasPrefix(string(p.Kind), rbacGroup)
	if isReconciled && !p.blocksDiff && p.next.Fields.Text("roleRef", "apiGroup") == "" {
		p.Action = plan.Recreate
		return
	}
	if p.blocksDiff || way != update.Replace && reflect.DeepEqual(p.old.Fields, p.next.Fields) {
		return
	}
	u := update.Update{From: p.old.Fields, To: p.next.Fields, Way: way, Untouched: s.varying(p)}
	if !s.removesDrops(p) {
		u.Untouched = slices.Concat(u.Untouched, p.drops())
	}
	if s.after.HasSyncOption(argocd.SyncOptionRespectIgnored) {
		u.Untouched = slices.Concat(u.Untouched, s.ignored(p))
	}
	refusals := p.refusalsIn(s.Apply(u))
	isForced := p.has(argocd.SyncOptionForce) && s.Version.Has(argocd.ForceOption)
	switch {
	case way == update.Replace && isForced && p.Kind != order.CRDKind && p.Kind != order.NamespaceKind,
		way == update.ClientSide && slices.ContainsFunc(refusals, isSure) && (isForced || isReconciled):
		p.Action, p.Kept = plan.Recreate, nil
	case way == update.ClientSide && isForced && p.Kind == jobKind && refusals != nil:
		p.Action = plan.Recreate
	case refusals != nil:
		p.Action, p.Refusals = plan.Update, s.unlessReverted(p, refusals)
	}
	p.Way = way
}

func wayOf(app State, next, live *order.Object) update.Way {
	switch {
	case next.HasOption(argocd.SyncOptionReplace, app.Application) || slices.Contains(live.Options, argocd.SyncOptionReplace):
		return update.Replace
	case next.IsAppliedOnServer(app.Application):
		return update.ServerSide
	}
	return update.ClientSide
}

// refusalsIn doubts those of a Job that may no longer be there.
func (p *pair) refusalsIn(result update.Result) []update.Refusal {
	p.MayBeGone = p.Kind == jobKind && p.old.Fields.Get("spec", "ttlSecondsAfterFinished") != nil
	return doubtIf(p.MayBeGone, result.Refusals, "its TTL has removed it by then")
}

func (s *sync) unlessReverted(p *pair, refusals []update.Refusal) []update.Refusal {
	return doubtIf(s.MayBeRevert(p.Name()), refusals, "the cluster never took the old manifest")
}

func doubtIf(isInDoubt bool, refusals []update.Refusal, unless string) []update.Refusal {
	for i := range refusals {
		if isInDoubt {
			refusals[i].Unless = unless
		}
	}
	return refusals
}

// varying returns the fields that get a new value at each render, on both sides.
func (s *sync) varying(p *pair) [][]string {
	if p.old.Again == nil || p.next.Again == nil {
		return nil
	}
	of := func(m *Manifest) [][]string {
		return fieldpath.Differences(map[string]any(s.Stored(m.Fields)), map[string]any(s.Stored(m.Again)))
	}
	earlier := of(p.old)
	return slices.DeleteFunc(of(p.next), func(path []string) bool { return len(fieldpath.Outside([][]string{path}, earlier)) > 0 })
}

func (s *sync) ignored(p *pair) [][]string {
	scope, live := ignore.Scope{Instance: s.Instance, Application: s.after.Application}, s.Stored(p.old.Fields)
	// A claim is given its volume once it is bound, and people ignore that so that it can be replaced.
	if p.Kind == claimKind && live.Get("spec", "volumeName") == nil {
		live = fieldpath.With(live, []string{"spec", "volumeName"}, "bound")
	}
	return slices.Concat(scope.Paths(p.ID, live), scope.Paths(p.ID, s.Stored(p.next.Fields)))
}

// leave works out what becomes of a live object that Argo CD no longer syncs as it did.
func (s *sync) leave(p *pair) {
	protection := p.Old.Protection("Prune=", s.after.Application)
	switch {
	case !p.Old.StaysAfterSync():
	case s.before.Cluster != s.after.Cluster:
		p.Stays = InOldCluster
	case p.Kind == order.NamespaceKind && p.ID.Name == s.after.Spec.Destination.Namespace &&
		s.after.Spec.SyncPolicy.ManagedNamespaceMetadata != nil:
		p.Stays = Managed
	case protection == argocd.SyncOptionNoPrune:
		p.Stays = Protected
	case p.Kind == order.CRDKind:
		p.Stays = Untracked
	case p.Old.IsHook:
		p.Stays = Leftover
	case !s.after.Prunes():
		p.Stays, p.Deleted = Unpruned, max(p.Deleted, OnRequest)
	default:
		p.Deleted, p.isPruned = Surely, true
		if p.New == nil || !p.New.Sync() {
			p.Action = plan.Prune
		}
	}
	if protection == argocd.SyncOptionConfirmPrune && p.isExtraneous() {
		p.NeedsConfirmation = protection
	}
}
