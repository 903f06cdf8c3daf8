package manifest

import (
	"strings"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/kube/kinds"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/plan/change"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

var missingNameRule = rule.Rule[*Object]{
	ID:       "missing-name",
	Severity: finding.Error,
	Stop:     change.Stop{At: change.BeforeSync, Cause: "has no name"},
	If:       isApplied,
	Check:    checkMissingName,
	Doc:      "An object has no `name`, so Argo CD cannot apply it. A `generateName` will do only for a hook, or with `Replace=true`.",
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
		Fix:     "change it to name: " + strings.TrimRight(prefix.Text(), "-."),
	}
	if o.runs() {
		problem.Fix += ", to run it once; or to run it at every sync, annotate it with " + argocd.HookAnnotation + ": Sync"
	}
	if o.IsLoose {
		problem.Severity, problem.Message = finding.Warning, problem.Message+"; this holds if an Application syncs this file"
	}
	// Repositories keep such Workflows and pipeline runs for people to submit.
	if o.IsLoose && !kinds.IsBuiltin(o.planned.Kind) {
		problem.Severity = finding.Note
	}
	return problem
}
