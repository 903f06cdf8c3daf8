package manifest

import (
	"fmt"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

var unsupportedHookRule = rule.Rule[*Object]{
	ID:       "unsupported-hook",
	Severity: finding.Error,
	If:       isApplied,
	Check:    checkUnsupportedHook,
	Doc: "This version does not run a hook in a phase that it names. PostDelete needs 2.10, PreDelete 3.3, " +
		"either of them in a list 3.3.3, and a list with a sync phase too 3.3.5. It is a warning for Helm's " +
		"annotation.",
}

// The first versions that run a delete hook in a list of phases, and also in syncs.
const (
	listsSince = "3.3.3"
	syncsSince = "3.3.5"
)

func checkUnsupportedHook(o *Object) []rule.Problem {
	var problems []rule.Problem
	report := func(annotation *yamlfile.Node, message, fix string) {
		problem := rule.Problem{At: o.At(annotation), Message: message, Fix: fix}
		if annotation.Key() == argocd.HelmHookAnnotation {
			problem.Severity = finding.Warning
		}
		problems = append(problems, problem)
	}
	const makeACopy = "move that phase to a copy of the object with another name, or upgrade to "

	for _, phase := range o.unsupported() {
		if o.Version.Has(phase.needs) {
			const message = "Argo CD %s never runs a %s hook that names other phases too, as %s does"
			report(phase.annotation, fmt.Sprintf(message, o.Version.Full(), phase.name, o.subject()), makeACopy+o.runsFrom(phase))
		} else {
			report(phase.annotation, fmt.Sprintf("Argo CD %s never runs %s hooks, such as %s", o.Version, phase.name, o.subject()),
				"upgrade to "+o.runsFrom(phase)+", or do this work another way")
		}
	}
	if o.declared.Sync() && !o.hook.Sync() {
		const message = "Argo CD %s never runs %s in a sync, because it names %s too"
		phase := o.lastDeletePhase()
		report(o.phaseAnnotation(phase), fmt.Sprintf(message, o.Version.Full(), o.subject(), phase.name), makeACopy+syncsSince)
	}
	return problems
}

// runsFrom returns the first version that runs a phase as the object names it, and
// does not then leave the object out of syncs.
func (o *Object) runsFrom(phase unsupportedPhase) string {
	needs33 := phase.isInList || phase.deletePhase == preDelete
	switch {
	case needs33 && o.declared.Sync():
		return syncsSince
	case phase.isInList:
		return listsSince
	}
	return phase.since
}
