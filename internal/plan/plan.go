// Package plan explains a sync or a deletion. To the order that package order
// gives, it adds what each object is waited for, when each hook is deleted, and the
// findings about each.
//
// Start with [Sync] or [Deletion]. Package lint reads the [Input], and package report
// prints the [Plan].
package plan

import (
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/lint/finding"
	"github.com/hookhealth/hookhealth/internal/plan/order"
)

// A Plan is a first sync or a deletion.
type Plan struct {
	IsDeletion    bool   `json:"delete"`
	ArgoCDVersion string `json:"argocdVersion"`
	// SeesConfig is set if an argocd-cm was given, and so the user's scripts are known.
	SeesConfig    bool   `json:"seesConfig"`
	AssumesBundle bool   `json:"assumesBundle"`
	Steps         []Step `json:"steps"`
	// Untouched has the objects that are in no step. Each has a note that says why.
	Untouched []Entry `json:"untouched"`
	// Findings has every finding. Elsewhere has those of them that no entry has.
	Findings  []finding.Finding `json:"findings"`
	Elsewhere []finding.Finding `json:"-"`
}

// Fails reports whether any finding is more than a note.
func (p Plan) Fails() bool { return finding.Report{Findings: p.Findings}.Fails() }

// A Step is the objects that Argo CD applies, or deletes, before it next waits.
type Step struct {
	// Name is such as "PreSync wave -1".
	Name    string       `json:"-"`
	Phase   argocd.Phase `json:"phase"`
	Wave    int          `json:"wave"`
	Entries []Entry      `json:"objects"`
}

// An Entry is one object in one step, or in none.
type Entry struct {
	ID order.ID `json:"-"`
	// Object is Kind/namespace/name, as a finding has it.
	Object string `json:"object"`
	IsHook bool   `json:"hook"`
	File   string `json:"file"`
	Line   int    `json:"line"`
	// Wait is "" for an object that is in no step.
	Wait Wait `json:"wait,omitempty"`
	// Check is set if Wait is [ForHealth].
	Check Check `json:"check,omitzero"`
	// Deleted says when a hook is deleted.
	Deleted string `json:"deleted,omitempty"`
	// MovedFor is the object for which this Namespace or CRD is applied earlier.
	MovedFor string            `json:"movedFor,omitempty"`
	Notes    []string          `json:"notes,omitempty"`
	Findings []finding.Finding `json:"-"`
}

// A Wait is what Argo CD needs of an object before it goes on.
type Wait string

// The waits.
const (
	ForHealth   Wait = "health"
	ForDeletion Wait = "deletion"
	// NoCheck passes at once, since the kind has no health.
	NoCheck Wait = "no-check"
	// LastStep passes at once, since the sync ends when the object is applied.
	LastStep Wait = "last-step"
	// Crash is a delete hook without health, under [argocd.NilHealthPanic].
	Crash Wait = "crash"
)

// Sync explains a first sync.
func Sync(in Input) Plan {
	b := newBuilder(in)
	return b.build(order.Sync(b.used, in.Destination))
}

// Deletion explains a cascading deletion, after one sync that succeeded.
func Deletion(in Input) Plan {
	b := newBuilder(in)
	b.isDeletion = true
	return b.build(order.Deletion(b.used))
}
