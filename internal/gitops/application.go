package gitops

import (
	"slices"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/gitops/render"
	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint"
	"github.com/hookhealth/hookhealth/internal/plan/order"
)

// An Application is one that the user has asked for by itself.
type Application struct {
	Entry
	// Manifest is nil if it cannot be read.
	Manifest *argocd.Application
	// Planned has every object, at the place where it is written.
	Planned []*order.Object
	// Instance has any argocd-cm among its objects too.
	Instance         argocd.Instance
	Findings         []finding.Finding
	Notes            []string
	DependsOnVersion bool

	held []kube.Object
}

// Manifests returns the objects that Argo CD holds, before it marks them as the Application's.
func (a *Application) Manifests() []map[string]any {
	manifests := make([]map[string]any, len(a.held))
	for i, o := range a.held {
		manifests[i] = o.Node.Exact().(map[string]any)
	}
	return manifests
}

// Build renders a chart or a kustomization of the checkout, as an Application with a destination and no other settings.
func (r *Reader) Build(dir, namespace string) (*Application, error) {
	app, out, err := r.renderFolder(dir, namespace)
	return r.single(&node{Entry: Entry{Kind: rootKind, Name: dir}, app: app}, out, err, "")
}

func (w *walk) application(n *node) (*Application, error) {
	if n.app == nil {
		return w.single(n, render.Output{}, n.err, "")
	}
	out, err := w.renderer.Application(w.ctx, n.app, n.instanceName())
	return w.single(n, out, err, w.destination(n).Server)
}

func (r *Reader) single(n *node, out render.Output, err error, server string) (*Application, error) {
	n.Reason, n.IsExcused = "", false
	n.rendering, err = r.read(out, err, n.app, server)
	n.setState(err)
	report := r.newReport()
	a := &Application{Entry: n.Entry, Manifest: n.app, Instance: r.Lint.Instance, Notes: n.notes}
	a.Instance.Config = argocd.Join(r.Lint.Config, n.facts.Config())
	a.DependsOnVersion = report.addOwn(n, lint.Kinds{})
	a.Findings = report.findings()
	for _, o := range n.all {
		placed := *o
		at, _, _ := report.places.place(finding.Finding{File: o.Pos.File, Line: o.Pos.Line, Column: o.Pos.Column, Object: o.String()}, n)
		placed.Pos = at.Pos()
		a.Planned = append(a.Planned, &placed)
	}
	if n.State == Rendered {
		a.held = r.held(n, out, server)
	}
	return a, r.checkFatal([]*node{n})
}

// held reads the manifests again, to keep them this time.
func (r *Reader) held(n *node, out render.Output, server string) (objects []kube.Object) {
	for doc := range documents(out.Parts, n.origins) {
		objects = append(objects, slices.DeleteFunc(doc.Objects, func(o kube.Object) bool { return r.Exclusions.Has(o.Kind, server) })...)
	}
	_, replacedBy := order.Distinct(n.all, n.app.Spec.Destination.Namespace)
	var held []kube.Object
	for i, o := range objects {
		if replacedBy[n.all[i]] == nil {
			held = append(held, o)
		}
	}
	return held
}
