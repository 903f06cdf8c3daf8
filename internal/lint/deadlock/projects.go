package deadlock

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

func (r reader) readApplication(root *yamlfile.Node) {
	isArgoCDs := func(name *yamlfile.Node) bool { return strings.Contains(name.Text(), "-finalizer.argocd.argoproj.io") }
	r.hasFinalizer = slices.ContainsFunc(root.Get("metadata", "finalizers").Items(), isArgoCDs)
	// An Application in another namespace still has its project in Argo CD's own.
	r.needIn(anyNamespace, noRule, argocd.ProjectKind, root.Get("spec", "project"))
}

func (r reader) readApplicationSet(root *yamlfile.Node) {
	r.readApplication(root.Get("spec", "template"))
	// The set adds the resources finalizer only to a template that lists none.
	if len(root.Get("spec", "template", "metadata", "finalizers").Items()) == 0 {
		r.hasFinalizer = root.Get("spec", "syncPolicy", "preserveResourcesOnDeletion").Decode() != true
	}
}

func (r reader) readProject(root *yamlfile.Node) {
	r.hasFinalizer = hasAny(root.Get("metadata", "finalizers"), argocd.ResourcesFinalizer)
}

// findGoneProjects reports each AppProject that a cascade deletes while an Application still needs it for its own deletion.
func (g *graph) findGoneProjects(found problems) {
	isDeleted := func(o *Object) bool { return !g.IsRoot && o.StaysAfterSync() && !o.Outlives(g.Owner) }
	var projects []*Object
	// last has, for each project, the one of its Applications that is deleted last.
	last := map[*Object]*Object{}
	for _, app := range g.Objects {
		i := slices.IndexFunc(app.wants, func(n need) bool { return n.kind == argocd.ProjectKind })
		if i < 0 || !app.hasFinalizer || !isDeleted(app) {
			continue
		}
		for _, offered := range g.offers[app.wants[i].ref] {
			project := offered.provider
			if last[project] == nil {
				projects = append(projects, project)
			}
			if last[project] == nil || app.Wave < last[project].Wave {
				last[project] = app
			}
		}
	}
	for _, project := range projects {
		app := last[project]
		// The finalizer keeps a project for an Application of its own wave. A later wave then waits for that project for ever.
		if !isDeleted(project) || project.Wave < app.Wave || project.Wave == app.Wave && project.hasFinalizer {
			continue
		}
		when := "together with"
		if project.Wave > app.Wave {
			when = "before"
		}
		message := fmt.Sprintf("deleting their parent deletes %s %s %s, which needs its project to finish deleting, so the deletion can hang",
			project, when, app)
		found.add(projectDeletedFirst, newProblem(project.At, message, annotate(project, inWave(app.Wave-1)),
			joinDoubts(g.fileDoubts(project, app), g.cascadeDoubts())))
	}
}

func (g *graph) cascadeDoubts() []doubt {
	switch {
	case g.Owner == nil:
		return []doubt{{condition: "one Application syncs both"}}
	case !g.Owner.Cascades():
		return []doubt{{condition: "the parent, which has no finalizer, is deleted with a cascade", isWeak: true}}
	}
	return nil
}
