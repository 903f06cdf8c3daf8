package plan

import (
	"strings"

	"github.com/hookhealth/hookhealth/generator"
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/plan/order"
)

type builder struct {
	argocd.Instance
	destination string
	isDeletion  bool
	// objects has them all, and used those that no later one of the same name replaces.
	objects, used []*order.Object
	replacedBy    map[*order.Object]*order.Object
	// checks keeps each kind's check, as matching globs is slow.
	checks map[health.GroupKind]Check
}

func newBuilder(instance argocd.Instance, app *argocd.Application, objects []*order.Object) *builder {
	b := &builder{Instance: instance, destination: app.Spec.Destination.Namespace, objects: objects, checks: map[health.GroupKind]Check{}}
	b.used, b.replacedBy = order.Distinct(objects, b.destination)
	return b
}

func (b *builder) build(ordered order.Plan) Plan {
	// No list is nil, so that JSON shows an empty one as [].
	p := Plan{
		IsDeletion: b.isDeletion, ArgoCDVersion: b.Version.Full(),
		SeesConfig: b.Config != nil, AssumesBundle: b.HasBundle,
		Steps: []Step{}, Untouched: []Entry{}, Findings: []finding.Finding{},
	}

	for _, step := range ordered.Steps {
		entries := make([]Entry, len(step.Tasks))
		for i, task := range step.Tasks {
			entries[i] = b.taskEntry(step.Phase, task)
		}
		p.Steps = append(p.Steps, Step{Name: step.String(), Phase: step.Phase, Wave: step.Wave, Entries: entries})
	}
	namespaces := deletedNamespaces(ordered)
	for _, o := range ordered.Untouched {
		p.Untouched = append(p.Untouched, newEntry(o, b.whyUntouched(o, namespaces)))
	}
	for _, o := range b.objects {
		if last, isReplaced := b.replacedBy[o]; isReplaced {
			p.Untouched = append(p.Untouched, newEntry(o, whyReplaced(o.Pos, last.Pos)))
		}
	}
	return p
}

func newEntry(o *order.Object, notes ...string) Entry {
	return Entry{ID: o.ID, Object: o.String(), IsHook: o.IsHook, File: o.Pos.File, Line: o.Pos.Line, Notes: notes, object: o}
}

func (b *builder) taskEntry(phase argocd.Phase, task order.Task) Entry {
	if task.IsPrune {
		e := newEntry(task.Object)
		if e.Action, e.Wait = Prune, ForDeletion; !task.Awaited {
			e.Wait = LastStep
		}
		return e
	}
	e := newEntry(task.Object, b.notesOn(phase, task)...)
	e.Wait = b.wait(phase, task)
	if e.Wait == ForHealth {
		e.Check = b.checkFor(task.Kind)
	}
	if task.IsHook && phase != order.Delete {
		e.Deleted = whenDeleted(phase, task.Object)
	}
	if task.MovedFor != nil {
		e.MovedFor = task.MovedFor.String()
	}
	return e
}

func (b *builder) wait(phase argocd.Phase, task order.Task) Wait {
	hasCheck := b.checkFor(task.Kind) != Check{}
	switch {
	case phase == order.Delete:
		return ForDeletion
	case !hasCheck && b.isDeletion && b.Version.Has(argocd.NilHealthPanic):
		return Crash
	case !hasCheck:
		return NoCheck
	case !task.Awaited:
		return LastStep
	}
	return ForHealth
}

func (b *builder) checkFor(kind health.GroupKind) Check {
	check, isKnown := b.checks[kind]
	if !isKnown {
		check = b.describe(b.Check(kind))
		b.checks[kind] = check
	}
	return check
}

// describe names every wildcard that matches, since Argo CD picks among them at random.
func (b *builder) describe(check argocd.Check) Check {
	if check.Builtin.Language != "" || !check.Exists() {
		return Check{Source: Source(check.Builtin.Language)}
	}
	source := Hookhealth
	var keys []string
	for _, gk := range check.Scripts {
		keys = append(keys, b.Config.Origin(gk))
		if !generator.IsGenerated(b.Config[gk].Health) {
			source = User
		}
	}
	return Check{Source: source, Key: strings.Join(keys, " or ")}
}

// lacksDestination reports whether no destination was given, and one of the Namespaces
// would be applied in an earlier step if it were the one.
func (b *builder) lacksDestination(ordered order.Plan) bool {
	isNeeded := false
	for _, step := range ordered.Steps {
		neededEarlier := isNeeded
		for _, task := range step.Tasks {
			if task.Kind == order.NamespaceKind && neededEarlier {
				return b.destination == ""
			}
			isNeeded = isNeeded || task.NamespaceIn("") == "" || b.Version.Has(argocd.DestinationFirst)
		}
	}
	return false
}
