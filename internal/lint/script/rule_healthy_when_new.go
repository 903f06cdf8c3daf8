package script

import (
	"slices"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/fieldpath"
	"github.com/hookhealth/hookhealth/internal/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/redact"
)

func init() {
	writtenRules.Add(rule.Rule[*program]{
		ID:       "healthy-when-new",
		Severity: finding.Warning,
		Order:    63,
		Check:    checkHealthyWhenNew,
		Doc: "A script answers Progressing for some statuses, but Healthy for an object that has no status yet. " +
			"A sync then goes on before the operator has seen the object.",
	})
}

func checkHealthyWhenNew(p *program) []rule.Problem {
	x := p.explored()
	status := []string{"status"}
	isInStatus := func(path []string) bool { return fieldpath.StartsWith(path, status) }
	// It asks anew, since the exploration may have been spent.
	asker := exploration{budget: budget{program: p}, hints: x.hints}
	for _, waiting := range x.runs {
		if waiting.result.Status != health.Progressing || !slices.ContainsFunc(waiting.reads, isInStatus) {
			continue
		}
		created, ok := asker.runWhole(fieldpath.With(waiting.object, status, x.bare["status"]))
		// A script that is Healthy only for some specs, such as a paused one, means that.
		if !ok || created.result.Status != health.Healthy || x.runs[0].result.Status != health.Healthy {
			continue
		}
		return []rule.Problem{{
			At: p.atLine(created.lastLine),
			Message: redact.Text(p.sayf("%s is Healthy, so a sync does not wait for it, although it waits for one like %s",
				p.aNewObject(), waiting.example())),
			Fix: `return {status = "Progressing"} until the status shows that the object is ready`,
		}}
	}
	return nil
}
