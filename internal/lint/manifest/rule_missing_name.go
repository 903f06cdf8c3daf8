package manifest

import (
	"strings"

	"github.com/hookhealth/hookhealth/internal/kube/kinds"
	"github.com/hookhealth/hookhealth/internal/yamlfile"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/plan/change"
)

var missingNameRule = rule.Rule[*Object]{
	ID:       "missing-name",
	Severity: finding.Error,
	Stop:     change.Rejection,
	If:       isApplied,
	Check:    checkMissingName,
	Doc: "An object has no `name`, so Argo CD cannot apply it. A `generateName` will do only for a hook, or with `Replace=true`. " +
		"It is a note for a custom kind in a folder, such as a Workflow that is submitted by hand.",
}

func checkMissingName(o *Object) []rule.Problem {
	metadata := o.root.Get("metadata")
	prefix := metadata.Get("generateName")
	switch {
	case metadata.Get("name").Exists() || !metadata.IsMap() || o.Use == kube.Unlisted:
	case !prefix.Exists() && hasBody(o.root):
		return []rule.Problem{{
			At:      o.At(metadata),
			Message: "this " + o.root.Get("kind").Text() + " has no name, so Argo CD cannot apply it",
			Fix:     "add a name under metadata",
		}}
	// Under Replace, an object that is not there is created, and Kubernetes names it.
	case prefix.Exists() && !o.declared.IsHook && !o.isReplaced():
		return []rule.Problem{o.onlyGenerated(prefix)}
	}
	return nil
}

func (o *Object) onlyGenerated(prefix *yamlfile.Node) rule.Problem {
	problem := rule.Problem{
		At:      o.At(prefix),
		Message: o.subject() + " has only a generateName, and Argo CD makes up names only for hooks, so every sync fails",
		Fix:     "write name: " + strings.TrimRight(prefix.Text(), "-.") + " in its place",
	}
	if o.runs() {
		problem.Fix += ", to run it once; or to run it at every sync, annotate it with " + argocd.HookAnnotation + ": Sync"
	}
	// Repositories keep such Workflows and pipeline runs for people to submit.
	if o.IsLoose && !kinds.IsBuiltin(o.planned.Kind) {
		problem.Severity, problem.Message = finding.Note, problem.Message+"; this holds if an Application syncs this file"
	}
	return problem
}
