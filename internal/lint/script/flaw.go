package script

import (
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/flow"
	"github.com/hookhealth/hookhealth/internal/suggest"
)

// A flaw is something wrong with what one path through a script returns.
type flaw struct {
	kind flawKind
	line int
	// status is set for an unknownStatus.
	status health.Status
	// mayBeReplaced is set if the value may be only a placeholder.
	mayBeReplaced bool
	// isMeant is set for a returnsNothing that is written out as such.
	isMeant bool
}

type flawKind int

const (
	unknownStatus flawKind = iota
	statusUnset
	statusNotString
	messageNotString
	deletionMessageNotString
	returnsNothing
	returnsNoTable
)

func findFlaws(returns []flow.Return) []flaw {
	var flaws []flaw
	for _, r := range returns {
		if r.InFunction {
			flaws = append(flaws, flawsInFunction(r)...)
		} else {
			flaws = append(flaws, flawsInResult(r)...)
		}
	}
	return flaws
}

// flawsInFunction finds only what looks like a misspelt status. The function may
// be a helper that returns anything, and its caller may change what it returns.
func flawsInFunction(r flow.Return) []flaw {
	var flaws []flaw
	for _, v := range r.Status {
		status := health.Status(v.Text)
		_, isNear := suggest.Closest(status, health.Statuses())
		if v.Kind == flow.String && !status.Valid() && isNear {
			flaws = append(flaws, flaw{kind: unknownStatus, line: v.Line, status: status, mayBeReplaced: true})
		}
	}
	return flaws
}

func flawsInResult(r flow.Return) []flaw {
	var flaws []flaw
	for _, v := range r.Status {
		status := health.Status(v.Text)
		switch {
		case v.Kind == flow.String && !status.Valid():
			flaws = append(flaws, flaw{kind: unknownStatus, line: v.Line, status: status, mayBeReplaced: v.Overwritten})
		case v.Kind == flow.Nil:
			flaws = append(flaws, flaw{kind: statusUnset, line: r.Line})
		case v.Kind == flow.Other || v.Kind == flow.Table:
			flaws = append(flaws, flaw{kind: statusNotString, line: v.Line, mayBeReplaced: v.Overwritten})
		}
	}
	for _, v := range r.Message {
		if v.Kind == flow.Other || v.Kind == flow.Table {
			flaws = append(flaws, flaw{kind: messageNotString, line: v.Line, mayBeReplaced: v.Overwritten})
		}
	}
	for _, v := range r.DeletionMessage {
		if v.Kind == flow.Other || v.Kind == flow.Table {
			flaws = append(flaws, flaw{kind: deletionMessageNotString, line: v.Line, mayBeReplaced: v.Overwritten})
		}
	}
	for _, v := range r.Value {
		switch v.Kind {
		case flow.Nil:
			flaws = append(flaws, flaw{kind: returnsNothing, line: r.Line, isMeant: r.IsPlainNil})
		case flow.String, flow.Other:
			flaws = append(flaws, flaw{kind: returnsNoTable, line: r.Line})
		case flow.Table, flow.Unknown:
		}
	}
	return flaws
}

// isHarmless reports whether this version of Argo CD does well in spite of a flaw.
func (p *program) isHarmless(f flaw) bool {
	switch f.kind {
	case deletionMessageNotString:
		return !p.Version.Has(argocd.DeletionMessages)
	case returnsNothing:
		return nilGoesToGoCheck(p.Script)
	default:
		return false
	}
}

func nilGoesToGoCheck(s *argocdcm.Script) bool {
	return s.Options.Version.Has(argocd.NilFallsThrough) && argocd.HasGoCheck(s.GroupKind)
}

// severityOfValue says how sure it is that a wrong value reaches Argo CD.
func (p *program) severityOfValue(f flaw) finding.Severity {
	switch {
	case f.mayBeReplaced && p.hasDeadPaths:
		return finding.Note
	case f.mayBeReplaced:
		return finding.Warning
	}
	return finding.Error
}
