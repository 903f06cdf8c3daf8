package manifest

import (
	"fmt"
	"slices"

	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/kube/kinds"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/plan/change"
)

var unknownKindRule = rule.Rule[Application]{
	ID:       "unknown-kind",
	Severity: finding.Error,
	Stop:     change.Rejection,
	Check:    checkUnknownKind,
	Doc: "No cluster has an object's kind in its group, so the sync fails before it starts. Among loose files, which may be " +
		"another program's, only a slip for one of Kubernetes' own kinds counts. A custom kind in the plural is a warning.",
}

func checkUnknownKind(app Application) (problems []rule.Problem) {
	for _, o := range app.Objects {
		meant, verdict := kinds.Guess(o.Kind)
		isDefined := func(other Summary) bool { return other.Defines == o.Kind }
		isManifest := app.IsWhole || o.Name != "" && kinds.IsBuiltin(meant)
		if verdict < kinds.Plural || len(o.Phases) == 0 || !isManifest || slices.ContainsFunc(app.Objects, isDefined) {
			continue
		}
		problem := rule.Problem{
			At:      o.needs.At,
			Message: fmt.Sprintf("%s is of the kind %s, which no cluster has, so the sync fails before it applies anything", o.Subject(), o.Kind),
			Fix:     "correct its apiVersion and kind, or if it is no manifest, take it out of the Application",
		}
		if apiVersion := kinds.APIVersionOf(meant); apiVersion != "" {
			_, kind := meant.Split()
			problem.Fix = fmt.Sprintf("write apiVersion: %s and kind: %s", apiVersion, kind)
		} else if verdict == kinds.Plural {
			problem.Severity = finding.Warning
			problem.Message = fmt.Sprintf("the kind of %s looks like the name of a resource, and if it is, the sync fails", o.Subject())
			problem.Fix = "write the kind as its CRD has it under spec.names.kind"
		}
		problems = append(problems, problem)
	}
	return problems
}
