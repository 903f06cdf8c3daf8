package gitops

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint"
	"github.com/hookhealth/hookhealth/internal/lint/repository"
	"github.com/hookhealth/hookhealth/internal/lint/review"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/plan"
	"github.com/hookhealth/hookhealth/internal/plan/change"
	"github.com/hookhealth/hookhealth/internal/plan/order"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// A judgement is the findings that a change adds.
type judgement struct {
	*comparison
	before, after *report
	// heldBefore and heldAfter have the Applications that hold each object.
	heldBefore, heldAfter map[located][]*node
	// reviewed has the findings about the plans, before any are accepted or gathered.
	reviewed []finding.Finding
	old      int
}

// located names an object among those of every cluster.
type located struct {
	group, cluster string
	kube.ID
}

func (c *comparison) newJudgement() *judgement {
	holders := func(w *walk) map[located][]*node {
		held := map[located][]*node{}
		for _, n := range w.nodes {
			for _, o := range n.objects {
				if key := (located{n.group, w.target(n), c.world.ID(n.app, o)}); o.IsSynced() && !o.IsHook {
					held[key] = append(held[key], n)
				}
			}
		}
		return held
	}
	return &judgement{
		comparison: c, before: c.base.newReport(), after: c.head.newReport(),
		heldBefore: holders(c.base), heldAfter: holders(c.head),
	}
}

// other returns the first Application that holds an object of a node's, besides that one and its other side.
func (j *judgement) other(held map[located][]*node, w *walk, n *node, o *change.Object) string {
	for _, holder := range held[located{n.group, w.target(n), o.ID}] {
		if j.pairOf[holder] != j.pairOf[n] {
			return holder.subject()
		}
	}
	return ""
}

func (j *judgement) findings(baseKinds, kinds lint.Kinds) []finding.Finding {
	j.noteWhatIsLive()
	had := finding.Tally{}
	j.before.admit = func(n *node, f *finding.Finding) bool {
		had.Add(j.gistOf(n, *f))
		return false
	}
	j.base.addFindings(j.before, baseKinds)
	j.after.admit = func(n *node, f *finding.Finding) bool { return j.admit(had, n, f) }
	j.head.addFindings(j.after, kinds)

	for _, p := range j.pairs {
		if j.isWanted(p.either()) && !p.either().isRepeat && j.isChanged(p) {
			j.reviewed = append(j.reviewed, slices.Concat(j.review(p, p.plan), j.review(p, p.handover))...)
		}
	}
	all := append(j.after.findings(), review.Gather(j.reviewed, j.Accepted)...)
	slices.SortStableFunc(all, finding.Compare)
	return all
}

// noteWhatIsLive has each side judged as a later sync, so that the base's findings have the same words.
func (j *judgement) noteWhatIsLive() {
	for _, p := range j.pairs {
		if p.old == nil || p.old.app == nil {
			continue
		}
		p.old.live = p.old.facts
		if p.next == nil || p.next.app == nil {
			continue
		}
		isInPlace := p.old.app.Spec.Destination.Namespace == p.next.app.Spec.Destination.Namespace
		p.next.pruned = map[kube.ID]bool{}
		for _, o := range cmp.Or(p.plan, &change.Plan{}).Objects {
			isInPlace = isInPlace && o.Stays != change.InOldCluster
			if o.Action == plan.Prune && j.other(j.heldAfter, j.base, p.old, o) == "" {
				p.next.pruned[o.Old.ID] = true
			}
		}
		if isInPlace {
			p.next.live = p.old.facts
		}
	}
}

// gistOf is the same for any failure to render, since a change that leaves a source broken has not broken it.
// It leaves out a name that only one side has, since some objects get a new one with each release.
func (j *judgement) gistOf(n *node, f finding.Finding) finding.Finding {
	if n.State == Failed && repository.IsFailure(f) {
		return finding.Finding{Application: n.subject()}
	}
	has := func(side *node) bool {
		return slices.ContainsFunc(side.all, func(o *order.Object) bool { return o.String() == f.Object })
	}
	if p := j.pairOf[n]; p != nil && has(p.sides()[0]) != has(p.sides()[1]) {
		kind, name := path.Split(f.Object)
		f.Object, f.Message = kind, strings.ReplaceAll(f.Message, "/"+name, "")
	}
	return f
}

// admit turns away what the base had, and notes where a sync stops.
func (j *judgement) admit(had finding.Tally, n *node, f *finding.Finding) bool {
	p := j.pairOf[n]
	switch {
	case !j.isWanted(n) && n.State != Failed:
		return false
	case had.Take(j.gistOf(n, *f)) && !p.stopsItsOwnEdit(*f):
		// How many there are of the others depends on what else is rendered.
		if p != nil && j.isChanged(p) && !repository.IsAboutSeveral(*f) {
			j.old++
		}
		return false
	case p == nil:
	case n.State == Rendered && j.isBaseUnknown(p):
		f.Severity, f.Message = finding.Note, f.Message+"; the base may have had this too"
	case p.plan != nil:
		p.plan.Stop(f.Object, lint.StopOf(*f))
	}
	return true
}

// stopsItsOwnEdit reports whether a finding keeps the change to its object from being applied, which is news even if the fault is old.
func (p *pair) stopsItsOwnEdit(f finding.Finding) bool {
	if at := lint.StopOf(f).At; p == nil || p.plan == nil || at != change.BeforeSync && at != change.OnApply {
		return false
	}
	o := p.plan.Find(f.Object)
	return o != nil && o.Fields != nil
}

// review runs the rules about one of a pair's plans, if it has that.
func (j *judgement) review(p *pair, planned *change.Plan) (findings []finding.Finding) {
	if planned == nil {
		return nil
	}
	n, w := p.next, j.head
	if planned.IsDeletion() {
		n, w = p.old, j.base
	}
	app := review.Application{
		Subject: n.subject(), At: n.definition.At(n.manifest().Get("metadata", "name")), Instance: j.world.Instance,
		Manifest: n.app, Plan: planned, Unknown: n.Reason, IsGenerated: n.definition.Kind == argocd.ApplicationSetKind,
		Heir:   func(o *change.Object) string { return j.other(j.heldAfter, j.base, p.sides()[0], o) },
		Holder: func(o *change.Object) string { return j.other(j.heldBefore, w, n, o) },
	}
	if planned == p.handover {
		app.Handover = p.handoverWords()
	}
	findings = j.place(rule.Check(review.Family, app), n.subject(), p, planned.IsDeletion(), n.holder)
	// Few objects have a finding, and only those need their manifests read again.
	sides := p.sides()
	oldManifests, newManifests := sync.OnceValue(sides[0].manifests), sync.OnceValue(sides[1].manifests)
	for _, o := range planned.Objects {
		subject, holder := review.Object{Object: o, App: app}, sides[1]
		switch {
		case planned.IsDeletion():
			subject.At, holder = func(...string) rule.Place { return app.At }, n.holder
		case o.New == nil:
			subject.At, holder = func(path ...string) rule.Place { return placeIn(oldManifests(), o.Old, path) }, sides[0]
		default:
			subject.At = func(path ...string) rule.Place { return placeIn(newManifests(), o.New, path) }
		}
		findings = append(findings, j.place(rule.Check(review.Family, subject), o.Name(), p, o.New == nil, holder)...)
	}
	return findings
}

func placeIn(manifests []manifest, o *order.Object, path []string) rule.Place {
	m := manifests[slices.IndexFunc(manifests, func(m manifest) bool { return m.planned == o })]
	if len(path) == 0 {
		path = []string{"metadata", "name"}
	}
	// No value is shown, since it may be a Secret's.
	return m.AtPos(m.Field(path).Pos())
}

// place moves findings from the rendering of holder to the user's files. One in the base has no line, since that has gone.
func (j *judgement) place(found []finding.Finding, object string, p *pair, isOld bool, holder *node) (findings []finding.Finding) {
	places := j.after.places
	if isOld {
		places = j.before.places
	}
	for _, f := range found {
		placed, _, isOn := places.place(f, holder)
		if isOld {
			placed = rule.Place{Pos: yamlfile.Pos{File: placed.File}}.Put(placed)
		}
		placed.Object, placed.Application, placed.Message, placed.Fix = object, p.either().Name, f.Message, f.Fix
		if isOn && !slices.Contains(j.head.Lint.Disabled, f.Rule) {
			findings = append(findings, placed)
		}
	}
	return findings
}

func (j *judgement) placeSteps(p *pair, steps []plan.Step) {
	for _, step := range steps {
		for i, e := range step.Entries {
			at := j.before.places.of
			holder := p.old
			if p.next != nil && slices.Contains(p.next.objects, e.Planned()) {
				at, holder = j.after.places.of, p.next
			}
			pos := at(e.Planned(), holder)
			step.Entries[i].File, step.Entries[i].Line = pos.File, pos.Line
		}
	}
}

func (j *judgement) notes() []string {
	notes := j.after.notes
	for _, glob := range j.Accepted.Unused(j.reviewed) {
		if j.Application == "" {
			notes = append(notes, fmt.Sprintf("%q is accepted, and names no finding; use a name that a finding's fix gives", glob))
		}
	}
	return notes
}
