package gitops

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint"
	"github.com/hookhealth/hookhealth/internal/plan/order"
	"github.com/hookhealth/hookhealth/internal/suggest"
)

// An Application is one that the user has asked for by itself.
type Application struct {
	Entry
	// Manifest is nil if it cannot be read.
	Manifest *argocd.Application
	// Manifests are the objects that Argo CD holds, before it marks them as the Application's.
	Manifests []map[string]any
	// Planned has every object, at the place where it is written.
	Planned []*order.Object
	// Instance has any argocd-cm among its objects too.
	Instance         argocd.Instance
	Findings         []finding.Finding
	Notes            []string
	DependsOnVersion bool
}

// Build renders a chart or a kustomization of the checkout, as an Application with a destination and no other settings.
func (r *Reader) Build(dir, namespace string) (*Application, error) {
	app, out, err := r.renderFolder(dir, namespace)
	n := &node{Entry: Entry{Kind: RootKind, Name: dir}, app: app}
	n.rendering, err = r.read(out, err, reading{app: app})
	n.setState(err)
	report := r.newReport()
	return r.planned(n, report, report.addOwn(n, lint.Kinds{}))
}

// Render returns the Application with a name, or with a namespace/name. It renders no more than it
// takes to find that one, and so has only the findings of a failure.
func (r *Reader) Render(name string) (*Application, error) {
	w, n, err := r.find(name, name)
	if err != nil {
		return nil, err
	}
	if r.keepsOutput = true; n.app != nil {
		w.render(n)
	}
	report := r.newReport()
	report.addFailure(n)
	a, err := r.single(n, report)
	for _, m := range n.manifests() {
		a.Manifests = append(a.Manifests, m.Node.Exact().(map[string]any))
	}
	return a, err
}

// Judge is [Reader.Render] with all of an Application's findings in place of its manifests. Those depend on the others too.
func (r *Reader) Judge(name string) (*Application, error) {
	w, n, err := r.find(name, "")
	if err != nil {
		return nil, err
	}
	kinds, report := w.kinds(), r.newReport()
	dependsOnVersion := report.addOwn(n, kinds)
	report.add(n, n.holder, w.compare(kinds)[n])
	return r.planned(n, report, dependsOnVersion)
}

func (r *Reader) find(name, until string) (*walk, *node, error) {
	// To ask for one by name is to want it.
	r.Skip = slices.DeleteFunc(slices.Clone(r.Skip), func(glob string) bool { return matches(glob, path.Base(name), name) })
	w, err := r.walkAll(until)
	if err != nil {
		return nil, nil, err
	}
	found := slices.DeleteFunc(slices.Clone(w.nodes), func(n *node) bool { return !n.isCalled(name) })
	switch {
	case len(found) == 0:
		return nil, nil, cmp.Or(checkPrograms(w.nodes), w.whyNotFound(name))
	case len(found) == 1:
		return w, found[0], nil
	case found[0].Namespace != found[1].Namespace:
		return nil, nil, fmt.Errorf("several namespaces have an Application %s; write it as %s/%[1]s", name, found[0].Namespace)
	case found[0].group != found[1].group:
		return nil, nil, fmt.Errorf("both %s and %s lead to an Application %s; choose one in the project file, as in: apps: {roots: [%[1]s]}",
			found[0].root().Name, found[1].root().Name, name)
	}
	return nil, nil, fmt.Errorf("both %s and %s define an Application %s; rename one", found[0].DefinedBy, found[1].DefinedBy, name)
}

func (w *walk) whyNotFound(name string) error {
	var names, generated, unread []string
	for _, n := range w.nodes {
		if n.Kind == ApplicationKind {
			names = append(names, n.Name)
		}
		if n.DefinedBy == string(SetKind)+"/"+name {
			generated = append(generated, n.Name)
		}
		if n.State != Rendered {
			unread = append(unread, n.subject())
		}
	}
	advice := `"hookhealth apps" lists them`
	switch meant, isNear := suggest.Closest(name, names); {
	case generated != nil:
		advice = "that is an ApplicationSet, which generates " + suggest.Some(generated, 3)
	case isNear:
		advice = "did you mean " + meant + "?"
	case unread != nil:
		advice = "it may come from " + suggest.Some(unread, 3) + `, which could not be rendered; "hookhealth apps" says why`
	}
	return fmt.Errorf("there is no Application %q; %s", name, advice)
}

func (r *Reader) single(n *node, report *report) (*Application, error) {
	a := &Application{Entry: n.Entry, Manifest: n.app, Findings: report.findings(), Notes: n.notes}
	return a, cmp.Or(context.Cause(r.ctx), checkPrograms([]*node{n}))
}

// planned adds what only a plan needs, since the search for each object's place reads files.
func (r *Reader) planned(n *node, report *report, dependsOnVersion bool) (*Application, error) {
	a, err := r.single(n, report)
	a.Instance, a.DependsOnVersion = r.Lint.Instance, dependsOnVersion
	a.Instance.Config = argocd.Join(r.Lint.Config, n.facts.Config())
	for _, o := range n.all {
		placed := *o
		placed.Pos = report.places.of(o, n)
		a.Planned = append(a.Planned, &placed)
	}
	return a, err
}
