package plan

import (
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/lint/finding"
	"github.com/hookhealth/hookhealth/internal/plan/order"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

type builder struct {
	Input
	isDeletion bool
	used       []*order.Object
	replacedBy map[*order.Object]*order.Object
	positions  map[*order.Object]yamlfile.Pos
	// checks keeps each kind's check, as matching globs is slow.
	checks map[health.GroupKind]Check
	// unshown has each object's findings, until its first entry takes them.
	unshown map[*order.Object][]finding.Finding
}

func newBuilder(in Input) *builder {
	b := &builder{Input: in, positions: map[*order.Object]yamlfile.Pos{}, checks: map[health.GroupKind]Check{}}
	objects := make([]*order.Object, len(in.Manifests))
	for i, m := range in.Manifests {
		objects[i] = m.Object
		b.positions[m.Object] = m.Pos
	}
	b.used, b.replacedBy = order.Distinct(objects, in.Destination)
	return b
}

func (b *builder) build(ordered order.Plan) Plan {
	// No list is nil, so that JSON shows an empty one as [].
	p := Plan{
		IsDeletion: b.isDeletion, ArgoCDVersion: b.Version.Full(),
		SeesConfig: len(b.Configs) > 0, AssumesBundle: b.AssumesBundle,
		Steps: []Step{}, Untouched: []Entry{}, Findings: append([]finding.Finding{}, b.Findings...),
	}
	b.unshown, p.Elsewhere = b.placeFindings()

	for _, step := range ordered.Steps {
		entries := make([]Entry, len(step.Tasks))
		for i, task := range step.Tasks {
			entries[i] = b.taskEntry(step.Phase, task)
		}
		p.Steps = append(p.Steps, Step{Name: step.String(), Phase: step.Phase, Wave: step.Wave, Entries: entries})
	}
	namespaces := deletedNamespaces(ordered)
	for _, o := range ordered.Untouched {
		p.Untouched = append(p.Untouched, b.untouchedEntry(o, b.whyUntouched(o, namespaces)))
	}
	for _, m := range b.Manifests {
		if last, isReplaced := b.replacedBy[m.Object]; isReplaced {
			p.Untouched = append(p.Untouched, b.untouchedEntry(m.Object, whyReplaced(m.Pos, b.positions[last])))
		}
	}
	return p
}

func (b *builder) entry(o *order.Object, notes ...string) Entry {
	pos := b.positions[o]
	return Entry{ID: o.ID, Object: o.String(), IsHook: o.Hook.IsHook, File: pos.File, Line: pos.Line, Notes: notes}
}

func (b *builder) untouchedEntry(o *order.Object, why string) Entry {
	e := b.entry(o, why)
	e.Findings = b.takeFindings(o)
	return e
}

func (b *builder) takeFindings(o *order.Object) []finding.Finding {
	findings := b.unshown[o]
	delete(b.unshown, o)
	return findings
}

func (b *builder) taskEntry(phase argocd.Phase, task order.Task) Entry {
	e := b.entry(task.Object, b.notesOn(phase, task)...)
	// A PostDelete hook that a sync left is first deleted, but its findings belong where it runs.
	if phase != order.Delete || !task.RunsIn(argocd.PostDelete) {
		e.Findings = b.takeFindings(task.Object)
	}
	e.Wait = b.wait(phase, task)
	if e.Wait == ForHealth {
		e.Check = b.check(task.Kind)
	}
	if task.Hook.IsHook && phase != order.Delete {
		e.Deleted = whenDeleted(phase, task.Object)
	}
	if task.MovedFor != nil {
		e.MovedFor = task.MovedFor.String()
	}
	return e
}

func (b *builder) wait(phase argocd.Phase, task order.Task) Wait {
	hasCheck := b.check(task.Kind) != Check{}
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
