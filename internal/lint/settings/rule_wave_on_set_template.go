package settings

import (
	"fmt"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

var waveOnSetTemplateRule = rule.Rule[object]{
	ID:       "wave-on-set-template",
	Severity: finding.Note,
	If:       object.isSet,
	Check:    checkWaveOnSetTemplate,
	Doc:      "An ApplicationSet's template has a sync wave. No sync creates or deletes its Applications, so nothing reads it.",
}

func checkWaveOnSetTemplate(o object) (problems []rule.Problem) {
	fix := "remove it; to order the set's Applications, use strategy.type: RollingSync or make them plain child Applications"
	switch {
	case o.Node.Get("spec", "strategy", "type").Text() == "RollingSync":
		fix = "remove it: the steps of RollingSync order the syncs, and with strategy.deletionOrder: Reverse the deletions too"
	case !annotationsOf(o.Node).Get(argocd.SyncWaveAnnotation).Exists():
		fix += "; to have a parent create the whole set in a wave, move it to the set's own metadata.annotations"
	}
	for _, template := range o.applications {
		if wave := annotationsOf(template).Get(argocd.SyncWaveAnnotation); wave.Exists() {
			problems = append(problems, rule.Problem{
				At: o.At(wave),
				Message: fmt.Sprintf("nothing reads the sync wave in the template of %s: its controller creates and deletes "+
					"the Applications itself, in no sync", o.Subject()),
				Fix: fix,
			})
		}
	}
	return problems
}
