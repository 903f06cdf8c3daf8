package gitops

import (
	"reflect"
	"slices"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint"
	"github.com/hookhealth/hookhealth/internal/plan/change"
)

// A Change is what merging the working tree will do.
type Change struct {
	// Base is the commit that the cluster is taken to hold.
	Base         string    `json:"base"`
	Applications []Changed `json:"applications"`
	// Unchanged counts the others. Unchecked has those that could not be rendered, and show no sign of a change.
	Unchanged int     `json:"unchanged"`
	Unchecked []Entry `json:"unchecked"`
	// Findings are those that the change adds. OldFindings counts those of the changed Applications that the base had too.
	Findings    []finding.Finding `json:"findings"`
	OldFindings int               `json:"oldFindings"`

	Search `json:"-"`
	Notes  []string `json:"-"`
	// IsUnread is set if no source is this checkout, as in a fork.
	IsUnread bool `json:"-"`
	// Files has those that have been judged as a part of an Application, on either side.
	Files            []string   `json:"-"`
	Kinds, BaseKinds lint.Kinds `json:"-"`
	// DependsOnVersion is set if Argo CD's version is only assumed, and an older one would diff in another way.
	DependsOnVersion bool `json:"-"`
}

// A Delta is what a change does to an Application's manifest, or to those that it holds.
type Delta string

// The deltas.
const (
	Added   Delta = "added"
	Altered Delta = "changed"
	Removed Delta = "removed"
)

// A Changed is one Application of a change. Its entry is that of the base if it is removed.
type Changed struct {
	Entry
	Change Delta `json:"change"`
	change.Effect
	// HalfDone says what a sync that stops has done by then.
	HalfDone string `json:"halfDone,omitempty"`
	// IsChecked is set unless the objects of either side are unknown.
	IsChecked bool `json:"checked"`
}

// Fails reports whether the change adds an error or a warning, or alters what is neither checked nor knowingly left out.
func (c *Change) Fails() bool {
	return finding.Report{Findings: c.Findings}.Fails() || c.HasUnchecked()
}

// HasUnchecked reports the second of those.
func (c *Change) HasUnchecked() bool {
	return slices.ContainsFunc(c.Applications, func(a Changed) bool { return a.State == Skipped && !a.IsExcused && a.Change != Removed })
}

func (c *comparison) result() *Change {
	result := &Change{
		Base: c.base.store.Checkout.Revision, Applications: []Changed{}, Unchecked: []Entry{},
		Files: slices.Concat(c.base.renderedFiles(), c.head.renderedFiles()), Kinds: c.head.kinds(), BaseKinds: c.base.kinds(),
	}
	result.Search, result.IsUnread = c.head.search(), c.head.store.Unmatched() != ""
	j := c.newJudgement()
	result.Findings, result.OldFindings = j.findings(result.BaseKinds, result.Kinds), j.old
	var listed []*node
	for _, p := range c.pairs {
		switch n := p.either(); {
		case !c.isWanted(n) || n.isRepeat:
		case c.isChanged(p):
			result.Applications = append(result.Applications, j.describe(p))
			if p.plan != nil && p.plan.DependsOnDiff() {
				result.DependsOnVersion = c.world.Version.IsAssumed()
			}
			if p.next != nil && n.Objects > 0 {
				listed = append(listed, n)
			}
		// With all of its inputs as they were, one that holds no other is unchanged even if it fails.
		case n.State != Rendered && p.next != nil && (n.inputs.mayDefine || n.inputs.Digest == ""):
			result.Unchecked = append(result.Unchecked, c.head.entry(n, p.old))
		case p.next == nil && n.Kind == ApplicationKind:
			entry := n.Entry
			entry.State, entry.Reason, entry.IsExcused = Skipped, "what defines it is not rendered, or defines it twice", true
			result.Unchecked = append(result.Unchecked, entry)
		case p.next != nil:
			result.Unchanged++
		}
	}
	result.Notes = slices.Concat(c.head.allNotes(listed), j.notes())
	return result
}

func (c *comparison) isWanted(n *node) bool { return c.Application == "" || n.isCalled(c.Application) }

// isChanged is false if the two sides come to the same, as they do after a new comment.
func (c *comparison) isChanged(p *pair) bool {
	switch {
	case p.next == nil:
		return p.plan != nil
	case p.old == nil, p.handover != nil:
		return true
	case p.old.State != Rendered || p.next.State != Rendered:
		return p.isReached() || !p.next.isRoot() && !reflect.DeepEqual(p.old.definition.Node.Exact(), p.next.definition.Node.Exact())
	}
	settings := func(app *argocd.Application) []any {
		return []any{app.Spec, app.Cascades(), app.Annotations[argocd.CompareOptionsAnnotation]}
	}
	return !reflect.DeepEqual(settings(p.old.app), settings(p.next.app)) ||
		p.plan != nil && slices.ContainsFunc(p.plan.Objects, (*change.Object).IsChanged)
}

func (j *judgement) describe(p *pair) Changed {
	n := p.either()
	a := Changed{Entry: j.head.entry(n, p.old), Change: Altered}
	if p.next == nil {
		a.Change = Removed
	} else if p.old == nil && !j.isBaseUnknown(p) {
		a.Change = Added
	}
	switch {
	case p.plan != nil:
		a.Effect, a.HalfDone = p.plan.Effect(), p.plan.HalfDone()
		j.placeSteps(p, a.Steps)
		if n.State != Rendered {
			a.Detail = "its contents are unknown: " + n.Reason
		}
	case n.State == Failed:
		a.Effect = change.Unknown("cannot sync", "it cannot be rendered: "+n.Reason)
	case n.State == Skipped:
		a.Effect = change.Unknown("is not checked", n.Reason)
	default:
		a.Effect = change.Unknown("renders now", "what it changes in the cluster is unknown, since "+j.whyBaseIsUnknown(p))
		a.Syncs = n.app.IsAutomated()
	}
	if p.handover != nil {
		a.DeletesData = append(a.DeletesData, p.handover.Effect().DeletesData...)
		if p.plan == nil || !p.plan.IsDue() {
			a.Verdict, a.Detail = "may be deleted and made anew", "it "+p.handoverWords()
		}
	}
	a.IsChecked = n.State == Failed && p.next != nil || n.State == Rendered && p.plan != nil
	return a
}

func (c *comparison) whyBaseIsUnknown(p *pair) string {
	if p.old == nil {
		return "what defines it did not render in the base"
	}
	return "the base did not render: " + p.old.Reason
}
