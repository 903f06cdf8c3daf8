package manifest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/plan/order"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

var hookOnTemplateRule = rule.Rule[*Object]{
	ID:       "hook-on-template",
	Severity: finding.Warning,
	If:       isApplied,
	Check:    checkHookOnTemplate,
	Doc:      "A hook's phase, delete policy or wave is on a Pod template or a CronJob's Job template, where Argo CD does not read it.",
}

func checkHookOnTemplate(o *Object) []rule.Problem {
	var problems []rule.Problem
	for _, template := range o.templates() {
		misplaced := o.misplaced(template, phaseAnnotations, policyAnnotations, waveAnnotations)
		if misplaced == nil {
			continue
		}
		problem := rule.Problem{
			At: o.At(template.Get("metadata", "annotations", misplaced[0])),
			Message: fmt.Sprintf("Argo CD does not read %s on a template in %s", strings.Join(misplaced, " or "),
				o.subject()),
			Fix: fmt.Sprintf("move %s to the metadata.annotations of %s itself", strings.Join(misplaced, " and "),
				o.subject()),
		}
		isOwn := func(name string) bool { return strings.HasPrefix(name, "argocd.argoproj.io/") }
		switch {
		case slices.Contains(phaseAnnotations, misplaced[0]):
			problem.Message += ", and syncs it as an ordinary object"
		case !slices.ContainsFunc(misplaced, isOwn):
			problem.Severity = finding.Note
		}
		isLonePolicy := slices.Contains(policyAnnotations, misplaced[0]) && !o.declared.IsHook
		if isLonePolicy {
			problem.Fix = "remove " + misplaced[0] + ", which only a hook can use"
		}
		problems = append(problems, problem)
	}
	return problems
}

func (o *Object) hasPhaseOnTemplate() bool {
	hasPhase := func(template *yamlfile.Node) bool { return o.misplaced(template, phaseAnnotations) != nil }
	return slices.ContainsFunc(o.templates(), hasPhase)
}

// misplaced returns a template's annotations from each group of which the object has
// none. Charts often put one set of annotations in both places, which does no harm.
func (o *Object) misplaced(template *yamlfile.Node, groups ...[]string) []string {
	annotations := template.Get("metadata", "annotations")
	var names []string
	for _, group := range groups {
		if !annotations.IsMap() || o.written(group...) != nil {
			continue
		}
		for _, name := range group {
			if annotations.Get(name).Exists() {
				names = append(names, name)
			}
		}
	}
	return names
}

// templates returns the object's templates for Pods and for Jobs, whatever its kind.
func (o *Object) templates() []*yamlfile.Node {
	// A CRD is large, and only describes templates.
	if o.planned.Kind == order.CRDKind {
		return nil
	}
	return templatesIn(slices.Concat(o.root.Get("spec").Fields(), []*yamlfile.Node{o.root.Get("template")}))
}

func templatesIn(nodes []*yamlfile.Node) []*yamlfile.Node {
	var templates []*yamlfile.Node
	for _, node := range nodes {
		switch {
		case node.Get("apiVersion").Exists():
			// This is a whole object, which another controller applies.
		case node.Get("spec", "containers").Exists():
			templates = append(templates, node)
		case node.Key() == "jobTemplate":
			templates = slices.Concat(templates, []*yamlfile.Node{node}, templatesIn(node.Fields()))
		default:
			templates = append(templates, templatesIn(slices.Concat(node.Fields(), node.Items()))...)
		}
	}
	return templates
}
