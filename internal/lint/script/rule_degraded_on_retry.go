package script

import (
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

var degradedOnRetryRule = rule.Rule[sampled]{
	ID:       "degraded-on-retry",
	Severity: finding.Warning,
	Check:    checkDegradedOnRetry,
	Doc: "A script or a rule file calls a Job Degraded when one Pod has failed, although the Job tries again. " +
		"A sync then fails on a Job that succeeds.",
}

func checkDegradedOnRetry(c sampled) []rule.Problem {
	fix := `test whether the condition Failed is "True" in place of status.failed, which counts Pods`
	if c.isRuleFile {
		fix = "write conditions.Failed.status == 'True' in place of the test of status.failed, which counts Pods"
	}
	// The two of a pair differ only in status.failed.
	for _, pair := range [][2]sample{{runningJob, retryingJob}, {completeJob, recoveredJob}} {
		if c.statusOf(pair[0]) != health.Degraded && c.statusOf(pair[1]) == health.Degraded {
			return c.problem(pair[1], "a sync fails although the Job has not", fix)
		}
	}
	return nil
}
