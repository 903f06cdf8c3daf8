package review

import (
	"fmt"

	"github.com/hookhealth/hookhealth/internal/kube/fieldpath"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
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
		return problems
	},
	Doc: "A field is dropped, and Kubernetes keeps its value. A Service that loses `clusterIP: None` stays headless.",
}
