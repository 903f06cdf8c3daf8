package manifest

import (
	"fmt"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

var repeatedObjectRule = rule.Rule[Application]{
	ID:       "repeated-object",
	Severity: finding.Warning,
	Check:    checkRepeatedObject,
	Doc:      "A file or an Application has two objects of one kind and name, and Argo CD drops all but the last.",
}

func checkRepeatedObject(app Application) (problems []rule.Problem) {
	for _, o := range app.Replaced {
		// In a repository, another rule speaks of two Applications of one name.
		if !o.IsSynced() || o.Kind == argocd.ApplicationKind && (app.IsRoot || app.Owner != nil) {
			continue
		}
		problem := rule.Problem{
			At:      o.needs.At,
			Message: fmt.Sprintf("a later manifest is %s too, and Argo CD uses only the last, so this one has no effect", o.Subject()),
			Fix:     "give each a name of its own, or remove all but one",
		}
		if app.Owner != nil && len(app.Owner.Sources()) > 1 {
			problem.Severity = finding.Note
		}
		problems = append(problems, problem)
	}
	return problems
}
