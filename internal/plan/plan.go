// Package plan explains a sync or a deletion. To the order that package order
// gives, it adds what each object is waited for, and when each hook is deleted.
//
// The package is pure. Start with [Sync] or [Deletion], and then [Plan.Show] what lint found.
// Package change builds on it, for the sync that a change starts.
package plan

import (
	"cmp"
	"slices"
	"sort"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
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
	// LacksDestination is set if the steps may change once the Application's namespace is known.
	LacksDestination bool `json:"-"`
}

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
	ID kube.ID `json:"-"`
	// Object is Kind/namespace/name, as a finding has it.
	Object string `json:"object"`
	IsHook bool   `json:"hook"`
	File   string `json:"file"`
	Line   int    `json:"line"`
	// Action is set in the plan of a change, and for every prune.
	Action Action `json:"action,omitempty"`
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

	object *order.Object
}

// Planned returns the object that was given to the plan.
func (e Entry) Planned() *order.Object { return e.object }

// An Action is what a change has Argo CD do with an object. It is "" for one that stays as it is.
type Action string

// The actions.
const (
	Create Action = "create"
	Update Action = "update"
	// Recreate deletes an object and creates it anew.
	Recreate Action = "recreate"
	// Run is Create or Recreate for a hook.
	Run   Action = "run"
	Prune Action = "prune"
	// Delete is a part of an Application's own deletion.
	Delete Action = "delete"
)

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

// Sync explains the first sync of an Application's objects.
func Sync(instance argocd.Instance, app *argocd.Application, objects []*order.Object) Plan {
	return LaterSync(instance, app, objects, order.Gone{})
}

// LaterSync is [Sync] with some objects that have left Git.
func LaterSync(instance argocd.Instance, app *argocd.Application, objects []*order.Object, gone order.Gone) Plan {
	b := newBuilder(instance, app, objects)
	ordered := order.LaterSync(b.used, gone, b.destination)
	p := b.build(ordered)
	p.LacksDestination = b.lacksDestination(ordered)
	return p
}

// Deletion explains a cascading deletion, after one sync that succeeded.
func Deletion(instance argocd.Instance, app *argocd.Application, objects []*order.Object) Plan {
	objects = slices.Clone(objects)
	for i, o := range objects {
		if !o.OutlivesApp && o.Outlives(app) {
			objects[i] = new(*o)
			objects[i].OutlivesApp = true
		}
	}
	b := newBuilder(instance, app, objects)
	b.isDeletion = true
	return b.build(order.Deletion(b.used))
}

// A Check is what gives a kind its health. The zero value is none.
type Check struct {
	Source Source `json:"source"`
	// Key is where argocd-cm has the script, if it was read from there.
	Key string `json:"key,omitempty"`
}

// A Source is who wrote a check.
type Source string

// The sources.
const (
	User       Source = "user"
	Hookhealth Source = "hookhealth"
	BuiltinGo         = Source(argocd.Go)
	BuiltinLua        = Source(argocd.Lua)
)

// Show puts each finding at the first entry of the object that it is about. A deletion shows
// only those about delete hooks in place, since the others are about the sync.
func (p *Plan) Show(findings []finding.Finding) {
	type name struct{ file, object string }
	namesakes := map[name][]*Entry{}
	// What was rendered may have a finding in a patch, and so in another file than its object.
	inAnyFile := map[string]name{}
	add := func(phase argocd.Phase, entries []Entry) {
		for i, e := range entries {
			// A PostDelete hook that a sync left is first deleted, but its findings belong where it runs.
			if key := (name{e.File, e.Object}); phase != order.Delete || !e.object.RunsIn(argocd.PostDelete) {
				namesakes[key] = append(namesakes[key], &entries[i])
				inAnyFile[e.Object] = cmp.Or(inAnyFile[e.Object], key)
			}
		}
	}
	for _, step := range p.Steps {
		add(step.Phase, step.Entries)
	}
	add("", p.Untouched)
	for key, entries := range namesakes {
		slices.SortStableFunc(entries, func(a, b *Entry) int { return a.Line - b.Line })
		namesakes[key] = slices.CompactFunc(entries, func(a, b *Entry) bool { return a.object == b.object })
	}
	p.Findings = findings
	for _, f := range findings {
		entries := namesakes[name{f.File, f.Object}]
		if entries == nil && f.Application != "" {
			entries = namesakes[inAnyFile[f.Object]]
		}
		// A line before them all is in a YAML anchor, and is given to the first.
		i := max(sort.Search(len(entries), func(i int) bool { return entries[i].Line > f.Line })-1, 0)
		if entries == nil || p.IsDeletion && !entries[i].object.Declared.Delete() {
			p.Elsewhere = append(p.Elsewhere, f)
		} else {
			entries[i].Findings = append(entries[i].Findings, f)
		}
	}
}
