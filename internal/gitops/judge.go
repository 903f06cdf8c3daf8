package gitops

import (
	"cmp"
	"slices"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/kube/redact"
	"github.com/hookhealth/hookhealth/internal/lint"
	"github.com/hookhealth/hookhealth/internal/lint/repository"
)

// judge runs every rule on what the walk has found.
func (w *walk) judge() *Repository {
	repo, report := &Repository{Kinds: w.kinds(), Files: w.renderedFiles()}, w.newReport()
	repo.Search, repo.Skips, repo.Unmatched = w.search(), w.skips(), redact.Text(w.store.Unmatched())
	repo.DependsOnVersion = w.addFindings(report, repo.Kinds)
	for _, n := range w.nodes {
		repo.Applications = append(repo.Applications, w.entry(n, n))
	}
	repo.Findings, repo.Notes = report.findings(), append(w.allNotes(w.nodes), report.notes...)
	return repo
}

// addFindings reports whether the oldest Argo CD would give others.
func (w *walk) addFindings(report *report, kinds lint.Kinds) (dependsOnVersion bool) {
	across := w.compare(kinds)
	for _, root := range w.roots {
		if root.State == Rendered {
			report.addOwn(root, kinds)
		}
	}
	for _, n := range w.nodes {
		if !n.isRepeat {
			dependsOnVersion = report.addOwn(n, kinds) || dependsOnVersion
		}
		report.add(n, n.holder, across[n])
	}
	return dependsOnVersion
}

func (w *walk) renderedFiles() (files []string) {
	for _, n := range w.nodes {
		if n.State == Rendered {
			files = append(files, n.files...)
		}
	}
	return files
}

func (w *walk) kinds() lint.Kinds {
	facts := make([]lint.Facts, len(w.nodes))
	for i, n := range w.nodes {
		facts[i] = n.facts
	}
	return lint.KindsOf(facts...)
}

// compare runs the rules about several Applications, in each installation by itself.
func (w *walk) compare(kinds lint.Kinds) map[*node][]finding.Finding {
	groups := map[string][]*node{}
	for _, n := range slices.Concat(w.roots, w.nodes) {
		groups[n.group] = append(groups[n.group], n)
	}
	findings := map[*node][]finding.Finding{}
	for _, nodes := range groups {
		projects, views := w.projects(nodes), map[*node]*repository.Application{}
		var apps []*repository.Application
		for _, n := range slices.DeleteFunc(nodes, func(n *node) bool { return n.app == nil || n.Name == "" }) {
			views[n] = &repository.Application{
				Context: n.definition.Context, Application: n.app, Manifest: n.manifest(), DefinedBy: n.DefinedBy, Area: n.root().area,
				Host: n.host, Target: w.target(n), Destination: w.destination(n), Objects: n.objects,
				Projects: projects[projectKey{n.host, cmp.Or(n.app.Spec.Project, "default")}],
			}
			if apps = append(apps, views[n]); n.definition.Kind == argocd.ApplicationKind {
				views[n].Parent = views[n.parent]
			}
		}
		found := repository.Check(apps, kinds.Scope)
		for n, view := range views {
			findings[n] = found[view]
		}
	}
	return findings
}

type projectKey struct{ host, name string }

// projects returns each definition of each AppProject, with the repositories and clusters that Secrets give it.
func (w *walk) projects(nodes []*node) map[projectKey][]argocd.Project {
	projects, repositories := map[projectKey][]argocd.Project{}, map[string][]string{}
	// A project then inherits from others, by labels.
	if w.Rendering.Config["globalProjects"] != "" {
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
