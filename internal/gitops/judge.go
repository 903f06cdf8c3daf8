package gitops

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/gitops/render"
	"github.com/hookhealth/hookhealth/internal/gitops/source"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/kube/redact"
	"github.com/hookhealth/hookhealth/internal/lint"
	"github.com/hookhealth/hookhealth/internal/lint/repository"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/suggest"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
	"github.com/hookhealth/hookhealth/internal/yamlfile/input"
)

// judge runs every rule on what the walk has found.
func (w *walk) judge() *Repository {
	repo := &Repository{}
	var facts []lint.Facts
	for _, n := range w.nodes {
		repo.Applications, facts = append(repo.Applications, n.Entry), append(facts, n.facts)
		if n.State == Rendered {
			repo.Files = append(repo.Files, n.files...)
		}
	}
	repo.Kinds = lint.KindsOf(facts...)
	report := w.newReport()
	for _, n := range slices.Concat(slices.DeleteFunc(slices.Clone(w.roots), func(root *node) bool { return root.State != Rendered }), w.nodes) {
		if !n.isRepeat {
			repo.DependsOnVersion = report.addOwn(n, repo.Kinds) || repo.DependsOnVersion
		}
	}
	for _, group := range w.groups() {
		w.compare(group, repo.Kinds, report)
	}
	repo.Findings, repo.Notes = report.findings(), w.allNotes()
	return repo
}

func (w *walk) groups() [][]*node {
	byGroup := map[string][]*node{}
	for _, n := range slices.Concat(w.roots, w.nodes) {
		byGroup[n.group] = append(byGroup[n.group], n)
	}
	var groups [][]*node
	for _, group := range slices.Sorted(maps.Keys(byGroup)) {
		groups = append(groups, byGroup[group])
	}
	return groups
}

// compare runs the rules about several Applications.
func (w *walk) compare(nodes []*node, kinds lint.Kinds, report *report) {
	projects, views := w.projects(nodes), map[*node]*repository.Application{}
	nodes = slices.DeleteFunc(slices.Clone(nodes), func(n *node) bool { return n.app == nil })
	apps := make([]*repository.Application, len(nodes))
	for i, n := range nodes {
		apps[i] = &repository.Application{
			Context: n.definition.Context, Application: n.app, Manifest: n.manifest(), DefinedBy: n.DefinedBy,
			Host: n.host, Target: w.target(n), Destination: w.destination(n), Objects: n.objects,
			Projects: projects[projectKey{n.host, cmp.Or(n.app.Spec.Project, "default")}],
		}
		if views[n] = apps[i]; n.definition.Kind == argocd.ApplicationKind {
			apps[i].Parent = views[n.parent]
		}
	}
	found := repository.Check(apps, kinds.Scope)
	for i, n := range nodes {
		report.add(n, n.holder, found[apps[i]])
	}
}

type projectKey struct{ host, name string }

// projects returns each definition of each AppProject, with the repositories and clusters that Secrets give it.
func (w *walk) projects(nodes []*node) map[projectKey][]argocd.Project {
	projects, repositories := map[projectKey][]argocd.Project{}, map[string][]string{}
	// A project then inherits from others, by labels.
	if w.Render.Config["globalProjects"] != "" {
		w.notes = append(w.notes, "AppProjects are not checked, since argocd-cm has globalProjects")
		return nil
	}
	for _, n := range nodes {
		for name, urls := range n.repositories {
			repositories[name] = append(repositories[name], urls...)
		}
	}
	for _, n := range nodes {
		for name, project := range n.projects {
			project.SourceRepos = slices.Concat(project.SourceRepos, repositories[name])
			for _, c := range w.clusters {
				if c.Project == name {
					project.Destinations = append(slices.Clip(project.Destinations), argocd.Destination{Server: c.Server, Namespace: "*"})
				}
			}
			key := projectKey{w.target(n), name}
			projects[key] = append(projects[key], project)
		}
	}
	return projects
}

// A report gathers findings, and makes one of a fault that several Applications share.
type report struct {
	lint.Options
	places *places
	faults []*fault
	known  map[string]*fault
	// count has how often each Application has had a finding at each place.
	count map[countKey]int
}

type fault struct {
	finding.Finding
	others []string
}

type countKey struct {
	*node
	place string
}

func (r *Reader) newReport() *report {
	return &report{Options: r.Lint, places: newPlaces(), known: map[string]*fault{}, count: map[countKey]int{}}
}

// addOwn adds what a node shows by itself, and reports whether the oldest Argo CD would differ.
func (r *report) addOwn(n *node, elsewhere lint.Kinds) (dependsOnVersion bool) {
	if n.State == Failed {
		failure, holder := failureOf(n)
		r.add(n, holder, rule.Check(repository.Family, failure))
	}
	options := r.Options
	options.Application, options.Elsewhere = n.app, elsewhere
	findings := options.Findings(n.facts)
	r.add(n, n, slices.Concat(findings, n.findings))
	return options.Version.IsAssumed() && !lint.FailAlike(findings, onOldest(options).Findings(n.onOldest))
}

// failureOf places a node's error in a file that it names, or else in the manifest that holder has for the node.
func failureOf(n *node) (failure repository.Failure, holder *node) {
	failure = repository.Failure{Subject: n.subject(), Cause: n.Reason, IsMissing: source.IsMissing(n.err)}
	var in yamlfile.Error
	if placed, isPlaced := errors.AsType[render.PlacedError](n.err); isPlaced {
		in = yamlfile.Error{Pos: placed.Pos, Problem: placed.Err.Error()}
	} else if fault, isInFile := errors.AsType[*yamlfile.Error](n.err); isInFile {
		in = *fault
	}
	switch {
	case input.IsRegular(in.Pos.File) || input.IsLink(in.Pos.File):
		failure.At, failure.Cause, failure.Fix = rule.Place{Pos: in.Pos}, redact.Text(in.Problem), in.Fix
		return failure, nil
	case n.isRoot():
		failure.At.File = n.Name
		return failure, nil
	}
	field := n.manifest().Get("metadata", "name")
	if fault, isInField := errors.AsType[render.FieldError](n.err); isInField && fault.Written != "" {
		field = cmp.Or(withText(n.manifest().Get("spec"), fault.Written), field)
	}
	failure.At = n.definition.At(field)
	return failure, n.holder
}

// withText returns the last scalar of an Application's sources that has some text, or nil.
func withText(n *yamlfile.Node, text string) (found *yamlfile.Node) {
	if n.Text() == text {
		return n
	}
	for _, child := range slices.Concat(n.Fields(), n.Items()) {
		if n.Key() != "spec" || strings.HasPrefix(child.Key(), "source") {
			found = cmp.Or(withText(child, text), found)
		}
	}
	return found
}

// add takes the findings of a node, which point into the rendering of holder.
func (r *report) add(n, holder *node, findings []finding.Finding) {
	for _, f := range findings {
		placed, where, isOn := r.places.place(f, holder)
		if !isOn || slices.Contains(r.Disabled, f.Rule) {
			continue
		}
		if !n.isRoot() {
			placed.Application = n.Name
		}
		where = fmt.Sprint(f.Rule, f.Severity, where)
		// The line of a template gives each Application its own names, but the same fault.
		if holder != n {
			where += strings.ReplaceAll(f.Message, n.subject(), "")
		}
		r.count[countKey{n, where}]++
		key := fmt.Sprint(where, " ", r.count[countKey{n, where}])
		if first := r.known[key]; first == nil {
			r.known[key] = &fault{Finding: placed}
			r.faults = append(r.faults, r.known[key])
		} else if first.Application == "" {
			first.Application = placed.Application
		} else if placed.Application != "" {
			first.others = append(first.others, n.Name)
		}
	}
}

// findings is never nil, so that JSON shows none as [].
func (r *report) findings() []finding.Finding {
	findings := make([]finding.Finding, len(r.faults))
	for i, f := range r.faults {
		findings[i] = f.Finding
		if all := distinct(append(f.others, f.Application)); len(all) > 1 {
			findings[i].Message += fmt.Sprintf(" (in %d Applications: %s)", len(all), suggest.Some(all, 3))
		}
	}
	slices.SortStableFunc(findings, finding.Compare)
	return findings
}
