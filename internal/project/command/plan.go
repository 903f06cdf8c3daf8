package command

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/plan"
	"github.com/hookhealth/hookhealth/internal/plan/order"
	"github.com/hookhealth/hookhealth/internal/report"
)

// PlanOptions say what to plan.
type PlanOptions struct {
	// Destination is the Application's namespace, or "" if that is not known.
	Destination       string
	Deletion, ListAll bool
}

// Plan shows a first sync or a deletion of the objects in some paths, as one Application.
func (r Run) Plan(names []string, o PlanOptions) error {
	if problems := validation.IsDNS1123Label(o.Destination); o.Destination != "" && len(problems) > 0 {
		return fmt.Errorf("--namespace: %q is not a namespace's name: %s", o.Destination, problems[0])
	}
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
	instance, explain := options.Instance, plan.Sync
	instance.Config = argocd.Join(instance.Config, in.facts.Config())
	if o.Deletion {
		explain = plan.Deletion
	}
	result := explain(instance, app, in.objects)
	in.Findings = options.Findings(in.facts)
	result.Show(in.Findings)

	r.noteDoubts(in)
	if err := checkRendered(in.objects); err != nil {
		return err
	}
	if err := report.Plan(r.Stdout, result, r.Format, o.ListAll); err != nil {
		return err
	}
	if result.LacksDestination {
		r.Notef("if a Namespace here is the Application's destination, it may come earlier; name it with --namespace")
	}
	return findingsIf(in.Fails())
}

// checkRendered refuses objects that are not what Argo CD would apply.
func checkRendered(objects []*order.Object) error {
	if len(objects) == 0 {
		return errors.New("the input has no Kubernetes object; give rendered manifests, such as those of helm template")
	}
	for _, o := range objects {
		if group, _ := o.Kind.Split(); group == "kustomize.config.k8s.io" {
			return fmt.Errorf("%s is a kustomization, so render it first: kustomize build %s | hookhealth plan -",
				o.Pos.File, filepath.Dir(o.Pos.File))
		}
	}
	return nil
}
