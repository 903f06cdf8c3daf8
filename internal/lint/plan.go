package lint

import (
	"slices"

	"github.com/hookhealth/hookhealth/internal/lint/finding"
	"github.com/hookhealth/hookhealth/internal/lint/manifest"
	"github.com/hookhealth/hookhealth/internal/plan"
	"github.com/hookhealth/hookhealth/internal/plan/order"
)

// PlanInput returns the objects that were read, with the findings of the linter's
// report. It is for a linter with [Options.OneApplication].
func (l *Linter) PlanInput(report finding.Report) plan.Input {
	return plan.Input{
		Manifests:     l.manifests,
		Destination:   l.options.Destination,
		Findings:      report.Findings,
		Version:       l.cluster.Version,
		Builtin:       l.cluster.Builtin(),
		Configs:       l.customizations,
		AssumesBundle: l.cluster.Admission,
	}
}

// withoutReplaced leaves out the manifests that Argo CD drops for a later one of the same name.
func withoutReplaced(summaries []manifest.Summary, destination string) []manifest.Summary {
	objects := make([]*order.Object, len(summaries))
	for i, summary := range summaries {
		objects[i] = summary.Object
	}
	_, replacedBy := order.Distinct(objects, destination)
	return slices.DeleteFunc(slices.Clone(summaries), func(s manifest.Summary) bool { return replacedBy[s.Object] != nil })
}
