// Package gitops reads a whole repository as Argo CD does. It starts from some roots, renders each
// Application, and goes on with the Applications and ApplicationSets that come out.
//
// Start with [Open], and then [Reader.Read], or [Reader.Compare] for a change. Below this package, source gets
// the files, render turns them into manifests, and appset expands ApplicationSets. The rules are lint's.
package gitops

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/gitops/render"
	"github.com/hookhealth/hookhealth/internal/gitops/source"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/kube/redact"
	"github.com/hookhealth/hookhealth/internal/lint"
	"github.com/hookhealth/hookhealth/internal/machine/parallel"
	"github.com/hookhealth/hookhealth/internal/suggest"
)

// Options say what to read, and for which Argo CD.
type Options struct {
	Sources    source.Options
	Rendering  render.Options
	Lint       lint.Options
	Exclusions argocd.Exclusions
	// Roots are the files, charts or kustomizations that hold the first Applications.
	// Without any, the checkout is searched.
	Roots    []string
	Clusters []argocd.Cluster
	// Skip has globs for the names of Applications and sets that are knowingly left out.
	Skip []string
	// ExcusesSkipped takes Skip to have what init would list there: in a comparison, what it would have listed in the base.
	ExcusesSkipped bool
	// Progress is told, from any goroutine, how many of the Applications found so far are done.
	Progress func(done, total int)
}

// A State is what came of an Application.
type State string

// The states.
const (
	Rendered State = "rendered"
	// Failed means that Argo CD would fail too.
	Failed State = "failed"
	// Skipped means that there is no telling what Argo CD would get.
	Skipped State = "skipped"
)

// A Kind says what an [Entry] is.
type Kind string

// The kinds.
const (
	ApplicationKind Kind = "Application"
	SetKind         Kind = "ApplicationSet"
	RootKind        Kind = "root"
)

// An Entry is an Application. It is an ApplicationSet or a root if that did not give all of its Applications.
type Entry struct {
	Kind      Kind   `json:"kind"`
	Name      string `json:"name"`
	Namespace string `json:"namespace"`
	// DefinedBy is a file, or the Application or ApplicationSet that makes it, as Kind/name.
	DefinedBy string `json:"definedBy"`
	State     State  `json:"state"`
	Reason    string `json:"reason"`
	Objects   int    `json:"objects"`
	// IsExcused is set if the user knows that it is skipped.
	IsExcused bool `json:"-"`
}

// A Repository is all the Applications that some roots lead to.
type Repository struct {
	Applications []Entry           `json:"applications"`
	Findings     []finding.Finding `json:"findings"`
	Search       `json:"-"`
	// Skips has what apps.skip lacks, and Unmatched is as in [source.Store.Unmatched].
	Skips     []Skip `json:"-"`
	Unmatched string `json:"-"`
	// Notes say what was assumed or left out.
	Notes []string `json:"-"`
	// Files has those whose manifests have been judged as a part of an Application.
	Files []string   `json:"-"`
	Kinds lint.Kinds `json:"-"`
	// DependsOnVersion is set if Argo CD's version is only assumed, and an older one would give other findings.
	DependsOnVersion bool `json:"-"`
}

// Count returns how many Applications are in a state.
func (r *Repository) Count(state State) (count int) {
	for _, entry := range r.Applications {
		if entry.State == state {
			count++
		}
	}
	return count
}

// Fails reports whether there is an error or a warning, or an Application that is neither checked nor knowingly left out.
func (r *Repository) Fails() bool {
	isUnchecked := func(e Entry) bool { return e.State != Rendered && !e.IsExcused }
	return finding.Report{Findings: r.Findings}.Fails() || slices.ContainsFunc(r.Applications, isUnchecked)
}

// A Reader reads one checkout.
type Reader struct {
	Options
	ctx        context.Context
	store      *source.Store
	renderer   *render.Renderer
	renderings *parallel.Memo[string, *rendering]
	inputs     parallel.Memo[string, inputs]

	// keepsOutput is set if the manifests will be needed, and defers if only those that may hold Applications are rendered at first.
	keepsOutput, defers bool
	// borrowsRoots is set for a base that takes the files of its roots from the working tree.
	borrowsRoots bool
}

// Open returns a reader, which the caller must close. Once ctx is done, its programs are ended.
func Open(ctx context.Context, o Options) (*Reader, error) {
	store, err := source.Open(ctx, o.Sources)
	if err != nil {
		return nil, err
	}
	return newReader(ctx, store, o), nil
}

func newReader(ctx context.Context, store *source.Store, o Options) *Reader {
	renderings := &parallel.Memo[string, *rendering]{}
	return &Reader{Options: o, ctx: ctx, store: store, renderer: render.New(store, o.Rendering), renderings: renderings}
}

// Close removes every scratch file.
func (r *Reader) Close() error { return r.store.Close() }

// Read renders and judges every Application. A source that fails is a finding, and no error.
func (r *Reader) Read() (*Repository, error) {
	w, err := r.walkAll("")
	if err != nil {
		return nil, err
	}
	if err := checkPrograms(w.nodes); err != nil {
		return nil, err
	}
	if len(w.nodes) == 0 {
		return nil, w.whyNone()
	}
	return w.judge(), nil
}

// allNotes says what the walk has assumed or left out, as a whole and of some nodes.
func (w *walk) allNotes(nodes []*node) []string {
	notes := slices.Clone(w.notes)
	var leftOut []string
	for _, root := range w.leftOut {
		leftOut = append(leftOut, root.Name)
	}
	if leftOut != nil {
		notes = append(notes, "no Application renders these templates, which need values and are left out: "+suggest.Some(leftOut, 5))
	}
	notes = append(notes, w.rootNotes()...)
	if len(w.idle) > 0 {
		notes = append(notes, "these ApplicationSets generate nothing: "+suggest.Some(distinct(w.idle), 5))
	}
	for _, glob := range w.Skip {
		isNamed := func(n *node) bool { return n.matches(glob) || matches(glob, w.withKind(n)) }
		if !slices.ContainsFunc(w.nodes, isNamed) && !slices.ContainsFunc(w.sets, isNamed) {
			notes = append(notes, fmt.Sprintf("apps.skip has %q, which names no Application", glob))
		}
	}
	if url := w.store.Unmatched(); url != "" {
		notes = append(notes, fmt.Sprintf("no source is this checkout, going by its remotes; "+
			"if one is, say so in the project file, as in: apps: {repositories: {%q: .}}", redact.Text(url)))
	}
	var empty []string
	for _, n := range slices.Concat(w.roots, nodes) {
		isIdle := n.isRoot() && len(w.Roots) > 0 && len(n.all) == 0 || n.app != nil && n.Objects == 0
		if notes = append(notes, n.notes...); n.State == Rendered && isIdle {
			empty = append(empty, n.subject())
		}
	}
	if empty != nil {
		notes = append(notes, "these render nothing for Argo CD: "+suggest.Some(distinct(empty), 5))
	}
	return distinct(notes)
}

func distinct(texts []string) []string { return slices.Compact(slices.Sorted(slices.Values(texts))) }

// One of these is returned, with the reasons, if a walk finds nothing.
var (
	ErrNoApplications = errors.New("there is no Application or ApplicationSet")
	ErrNeedsValues    = errors.New("gives no Application with its default values")
)

func (w *walk) whyNone() error {
	notes := strings.Join(append(w.allNotes(nil), ""), "\n")
	if len(w.Roots) > 0 {
		return fmt.Errorf("%s%w in %s; list the file that Argo CD starts from under apps.roots",
			notes, ErrNoApplications, suggest.Some(w.Roots, 3))
	}
	for _, root := range slices.Concat(w.roots, w.leftOut) {
		if root.isGuess {
			return fmt.Errorf("%s%s %w; %s", notes, root.Name, ErrNeedsValues, giveValues)
		}
	}
	return fmt.Errorf("%s%w in the repository; write the one that Argo CD starts from to a file", notes, ErrNoApplications)
}
