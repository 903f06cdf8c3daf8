package script

import (
	"slices"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/kube/redact"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

var healthyWhenNewRule = rule.Rule[*program]{
	ID:       "healthy-when-new",
	Severity: finding.Warning,
	If:       isWritten,
	Check:    checkHealthyWhenNew,
	Doc: "A script answers Progressing for some statuses, but Healthy for an object that has no status yet. " +
		"A sync then goes on before the operator has seen the object.",
}

func checkHealthyWhenNew(p *program) []rule.Problem {
	// Such a check mostly passes on the Application's health, so it need not name Progressing.
	if p.sampled.statusOf(progressingApp) == health.Progressing {
		created := progressingApp.object()
		delete(created, "status")
		if r := runOn(p.Script, created); r.result.Status == health.Healthy {
			return []rule.Problem{{
				At:      p.atLine(r.lastLine),
				Message: p.sayf("an Application that has no status yet is Healthy, so its parent's next wave can start as soon as it is created"),
				Fix:     `start from "Progressing" in place of "Healthy", and answer "Healthy" only when status.health.status says so`,
			}}
		}
	}
	x := p.explored()
	// A script that is Healthy only for some specs, such as a paused one, means that. And a
	// CronJob has nothing to show before its first run.
	if len(x.runs) == 0 || x.runs[0].result.Status != health.Healthy || p.GroupKind == "batch/CronJob" {
		return nil
	}
	isInStatus := func(path []string) bool { return path[0] == "status" }
	for _, waiting := range x.runs {
		if waiting.result.Status != health.Progressing || !slices.ContainsFunc(waiting.reads, isInStatus) {
			continue
		}
		created, ok := x.asNew(waiting)
		if !ok || created.result.Status != health.Healthy {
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
