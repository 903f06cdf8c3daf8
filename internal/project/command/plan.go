package command

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/gitops"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/plan"
	"github.com/hookhealth/hookhealth/internal/plan/order"
	"github.com/hookhealth/hookhealth/internal/report"
)

// PlanOptions say what to plan.
type PlanOptions struct {
	// Destination is the Application's namespace, or "" if that is not known.
	Destination string
	// App names the Application to plan, in place of any paths.
	App               string
	Deletion, ListAll bool
	ChangeOptions
}

// Plan shows a first sync or a deletion of the objects in some paths, as one Application, or of one that the repository has.
func (r Run) Plan(names []string, o PlanOptions) error {
	if err := CheckNamespace(o.Destination); o.Destination != "" && err != nil {
		return fmt.Errorf("--namespace: %w", err)
	}
	switch err := o.validate(); {
	case err != nil:
		return err
	case o.Base != "" && (len(names) > 0 || o.Destination != "" || o.Deletion || r.Format == report.Mermaid):
		return errors.New("--base plans the repository's own Applications, so give no PATH, --namespace, --delete or -o mermaid")
	case o.Base == "" && o.Summary != "":
		return errors.New("--summary is for a change, so give --base; or else use -o markdown")
	case o.Base != "":
		return r.planChange(o)
	case o.App != "" && (len(names) > 0 || o.Destination != ""):
		return errors.New("--app takes the manifests and the namespace from the Application, so give no PATH and no --namespace")
	case o.App != "":
		return r.planRendered(o, func() (*gitops.Application, error) { return r.findApp(o.App, (*gitops.Reader).Judge) })
	case len(names) == 0:
		names = []string{"."}
	}
	for _, name := range names {
		if dir, isBuilt := gitops.BuiltFolder(name); isBuilt && len(names) == 1 {
			return r.planRendered(o, func() (*gitops.Application, error) { return r.build(dir, o.Destination) })
		} else if isBuilt {
			return fmt.Errorf("%s must be built, so plan it by itself, or plan its Application with --app", name)
		}
	}
	return r.planFiles(names, o)
}

// CheckNamespace refuses what cannot be the name of a namespace.
func CheckNamespace(name string) error {
	if len(validation.IsDNS1123Label(name)) > 0 {
		return fmt.Errorf("%q is not a namespace's name; write up to 63 lower-case letters and digits, with - only between them", name)
	}
	return nil
}

func (r Run) planRendered(o PlanOptions, render func() (*gitops.Application, error)) error {
	app, err := render()
	if err = cmp.Or(err, r.checkState(app)); err != nil {
		return err
	}
	if len(app.Planned) == 0 {
		return fmt.Errorf("%s renders no Kubernetes object; check its path, and the values that switch its templates on", app.Name)
	}
	r.noteAssumedVersion(app.DependsOnVersion)
	return r.showPlan(o, app.Instance, app.Manifest, app.Planned, app.Findings)
}

func (r Run) planFiles(names []string, o PlanOptions) error {
	options, err := r.lintOptions()
	if err = cmp.Or(r.checkStdinIsFree(names, "manifests"), err); err != nil {
		return err
	}
	if options.Config, err = r.config(); err != nil {
		return err
	}
	app := &argocd.Application{Spec: argocd.ApplicationSpec{Destination: argocd.Destination{Namespace: o.Destination}}}
	options.Application = app

	in := r.readManifests(r.list(names, options.Version), options)
	if in.isUnreadable {
		// A plan of the rest would mislead.
		return errReported
	}
	instance := options.Instance
	instance.Config = argocd.Join(instance.Config, in.facts.Config())
	in.Findings = options.Findings(in.facts)
	r.noteDoubts(in)
	if err := checkRendered(in.objects); err != nil {
		return err
	}
	return r.showPlan(o, instance, app, in.objects, in.Findings)
}

func (r Run) showPlan(
	o PlanOptions, instance argocd.Instance, app *argocd.Application, objects []*order.Object, findings []finding.Finding,
) error {
	explain := plan.Sync
	if o.Deletion {
		explain = plan.Deletion
	}
	result := explain(instance, app, objects)
	result.Show(findings)
	if err := report.Plan(r.Stdout, result, r.Format, o.ListAll); err != nil {
		return err
	}
	if result.LacksDestination && o.App == "" {
		r.Notef("if a Namespace here is the Application's destination, it may come earlier; name it with --namespace")
	}
	return findingsIf(finding.Report{Findings: findings}.Fails())
}

// checkRendered refuses objects that are not what Argo CD would apply.
func checkRendered(objects []*order.Object) error {
	if len(objects) == 0 {
		return errors.New("the input has no Kubernetes object; give rendered manifests, such as those of helm template")
	}
	for _, o := range objects {
		if group, _ := o.Kind.Split(); group == "kustomize.config.k8s.io" {
			return fmt.Errorf("%s is a kustomization, so plan it by itself: hookhealth plan %s",
				o.Pos.File, filepath.Dir(o.Pos.File))
		}
	}
	return nil
}
