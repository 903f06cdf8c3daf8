package script

import (
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

var ignoresSyncRule = rule.Rule[sampled]{
	ID: "ignores-sync",
	// Argo CD's manual has such a script.
	Severity: finding.Note,
	Check:    checkIgnoresSync,
	Doc: "A script or a rule file calls an Application Healthy while it is still OutOfSync, so its parent starts " +
		"the next wave too soon.",
}

func checkIgnoresSync(c sampled) []rule.Problem {
	// A check that does not wait for Pods either is not meant to hold up a wave.
	if c.statusOf(outOfSyncApp) != health.Healthy || c.statusOf(progressingApp) == health.Healthy {
		return nil
	}
	fix := `return {status = "Progressing"} in place of Healthy while status.sync.status is not "Synced"`
	if c.isRuleFile {
		fix = `put this rule just before the one that answers Healthy: {when: "status.sync.status != 'Synced'", status: Progressing}`
	}
	return c.problem(outOfSyncApp, "its parent's next wave can start before its sync has ended",
		fix+"; a child that stays OutOfSync then holds up its parent")
}
