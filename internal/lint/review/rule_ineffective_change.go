package review

import (
	"fmt"

	"github.com/hookhealth/hookhealth/internal/kube/fieldpath"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/suggest"
)

var ineffectiveChangeRule = rule.Rule[Object]{
	ID:       "ineffective-change",
	Severity: finding.Warning,
	Check: func(o Object) (problems []rule.Problem) {
		for _, kept := range o.Kept {
			message := fmt.Sprintf("%s keeps its old %s in the cluster, although its manifest does not give it that",
				o.Name(), fieldpath.Spell(kept.Path))
			problems = append(problems, problem(o.At(kept.Path...), message, kept.Cure)...)
		}
		if o.Unseen != nil && problems == nil {
			message := fmt.Sprintf("%s keeps %s in the cluster, since with its mix of apply and diff options "+
				"Argo CD does not notice that a field is dropped", o.Name(), suggest.Some(o.Unseen, 3))
			problems = problem(o.At(), message, "write the value that it is to have, or remove the field from the live object by hand")
		}
		return problems
	},
	Doc: "A field is dropped, and keeps its value. A Service that loses `clusterIP: None` stays headless. Argo CD notices " +
		"no dropped field under `Replace=true`, or if only one of the apply and the diff is server-side.",
}
