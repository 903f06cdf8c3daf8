package change

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/internal/plan"
	"github.com/hookhealth/hookhealth/internal/suggest"
)

// An Effect is a plan as lists of names. None is nil, so that JSON shows an empty one as [].
type Effect struct {
	// Syncs says whether a sync starts by itself.
	Syncs bool `json:"syncs"`
	// Outcome is how the next sync or the deletion ends, whoever starts it. It is "" if none is due.
	Outcome End `json:"outcome,omitempty"`
	// Verdict completes a sentence about the Application, such as "syncs, and fails". Detail says why, or what it does.
	Verdict string `json:"verdict"`
	Detail  string `json:"detail"`
	// Created and Updated are what the next sync is to do. Undone has what it never gets to, hooks and prunes included.
	Created []string `json:"created"`
	Updated []string `json:"updated"`
	Undone  []string `json:"undone"`
	// Pruned and Hooks are what Argo CD will really delete and run, with nobody's help.
	Pruned []string `json:"pruned"`
	Hooks  []string `json:"hooks"`
	// Kept has the objects that have left Git, and stay.
	Kept []string `json:"kept"`
	// DeletesData has those that take data with them, unless somebody stops that.
	DeletesData []string `json:"deletesData"`
	// Fields has the paths that change in each object.
	Fields map[string][]string `json:"fields"`
	Steps  []plan.Step         `json:"steps"`
}

// Unknown returns the effect on an Application of which there is no plan.
func Unknown(verdict, detail string) Effect {
	e := (&Plan{Start: InSync}).Effect()
	e.Verdict, e.Detail = verdict, detail
	return e
}

// Effect words the plan.
func (p *Plan) Effect() Effect {
	e := Effect{
		Syncs: p.Start == Syncs, Fields: map[string][]string{}, Steps: []plan.Step{},
		Created:     p.names(func(o *Object) bool { return p.IsDue() && o.Action == plan.Create }),
		Updated:     p.names(func(o *Object) bool { return p.IsDue() && o.isUpdated() }),
		Pruned:      p.names(func(o *Object) bool { return p.Acts() && p.prunes(o) }),
		Hooks:       p.names(func(o *Object) bool { return p.Acts() && o.Action == plan.Run && p.Reaches(o) }),
		Kept:        p.names((*Object).stays),
		DeletesData: p.names(func(o *Object) bool { return o.LosesData() && !o.Data.IsRetained || o.DropsClaims }),
		Undone:      p.names(func(o *Object) bool { return p.IsDue() && p.leavesUndone(o) }),
	}
	for _, o := range p.Objects {
		if o.Fields != nil {
			e.Fields[o.Name()] = o.Fields
		}
	}
	if p.IsDue() {
		e.Outcome = p.End
	}
	if p.IsDue() && p.Start != Blocked {
		e.Steps = append(e.Steps, p.Steps...)
	}
	e.Verdict, e.Detail = p.words()
	return e
}

func (o *Object) isUpdated() bool { return o.Action == plan.Update || o.Action == plan.Recreate }

func (p *Plan) prunes(o *Object) bool {
	isCleared := o.becomesHook() && p.clears(o) && (o.Action != plan.Run || !p.Reaches(o))
	return isCleared || o.isPruned && p.reachesPrunes(o.pruneStep) || o.Action == plan.Delete && p.Reaches(o)
}

func (p *Plan) leavesUndone(o *Object) bool {
	isForFailure := o.New != nil && !o.New.IsSynced()
	return o.Action != "" && !isForFailure && (p.Start == Blocked || !p.Reaches(o))
}

// names lists the objects that pass a test, in the order of their steps.
func (p *Plan) names(passes func(*Object) bool) []string {
	objects := slices.DeleteFunc(slices.Clone(p.Objects), func(o *Object) bool { return !passes(o) })
	slices.SortStableFunc(objects, func(a, b *Object) int { return a.step - b.step })
	names := make([]string, len(objects))
	for i, o := range objects {
		names[i] = o.Name()
	}
	return names
}

func (p *Plan) words() (verdict, detail string) {
	const noSync = "does not sync"
	ending := map[End]string{Fails: ", and fails", Hangs: ", and hangs", AwaitsConfirmation: ", and waits for confirmation"}[p.End]
	switch p.Start {
	case InSync:
		return noSync, p.whyInSync()
	case OnlyPrunes:
		return noSync, "pruning is off, so it stays OutOfSync for " + p.some((*Object).stays)
	case WouldEmpty:
		return noSync, "every object would be pruned, and allowEmpty is off"
	case SameRevision:
		return noSync, "its sources and their revisions are those of the last sync, and selfHeal is off"
	case Blocked:
		return "cannot sync", "server-side diff fails, since " + p.obstacle()
	case NeverDeleted:
		return "stays", "it has left Git, and nothing deletes it"
	case Manual:
		verdict = "needs a sync by hand"
	case AwaitsParent:
		verdict = "syncs once its parent has"
	case Deleted:
		verdict = "is deleted"
	case DeletedOnRequest:
		verdict = "is deleted once its parent prunes it"
	case Syncs:
		verdict = "syncs"
	}
	if p.End == Succeeds {
		return verdict, strings.Join(append(p.deeds(), p.leaves()...), "; ")
	}
	return verdict + ending, p.obstacle()
}

func (p *Plan) whyInSync() string {
	hooks := p.some(func(o *Object) bool { return o.IsChanged() && o.New != nil && o.New.IsHook })
	others := p.some(func(o *Object) bool { return o.IsChanged() && (o.New == nil || !o.New.IsHook) })
	switch {
	case others != "":
		return "Argo CD sees no difference in " + others
	case hooks != "":
		return "only hooks have changed: " + hooks
	}
	return "no object differs"
}

func (p *Plan) obstacle() string {
	o := p.Obstacle
	switch {
	case o == nil:
		return "Kubernetes refuses an update"
	case p.End == AwaitsConfirmation:
		return o.Name() + " has " + o.NeedsConfirmation
	case o.IsRefused():
		return fmt.Sprintf("%s %s, which Kubernetes refuses", o.Name(), o.Refusals[slices.IndexFunc(o.Refusals, isSure)].Does)
	case o.MountedBy != nil:
		return fmt.Sprintf("%s cannot be deleted while %s mounts it", o.Name(), o.MountedBy.Name())
	}
	return o.Name() + " " + o.stop.Cause
}

// deeds says what the plan does before it ends.
func (p *Plan) deeds() (deeds []string) {
	for _, deed := range []struct {
		verb   string
		action plan.Action
	}{
		{"runs", plan.Run},
		{"creates", plan.Create},
		{"updates", plan.Update},
		{"recreates", plan.Recreate},
		{"prunes", plan.Prune},
		{"deletes", plan.Delete},
	} {
		isDone := func(o *Object) bool { return o.Action == deed.action && p.Reaches(o) }
		if deed.action == plan.Prune && !p.IsDeletion() {
			isDone = p.prunes
		}
		if names := p.some(isDone); names != "" {
			deeds = append(deeds, deed.verb+" "+names)
		}
	}
	return deeds
}

func (p *Plan) leaves() []string {
	if kept := p.some((*Object).stays); kept != "" {
		return []string{"leaves " + kept}
	}
	return nil
}

func (o *Object) stays() bool { return o.Stays != 0 }

// HalfDone says what a sync that stops has done by then, and what it has not. It is "" for any other.
func (p *Plan) HalfDone() string {
	if p.End == Succeeds || !p.IsDue() || p.Start == Blocked {
		return ""
	}
	undone := p.some(func(o *Object) bool { return p.leavesUndone(o) && o != p.Obstacle && !o.IsRefused() })
	var parts []string
	if done := p.deeds(); done != nil {
		parts = append(parts, "before it stops, it "+strings.Join(done, "; "))
	}
	if undone != "" {
		parts = append(parts, "it never gets to "+undone)
	}
	return strings.Join(parts, "; ")
}

func (p *Plan) some(passes func(*Object) bool) string { return suggest.Some(p.names(passes), 3) }
