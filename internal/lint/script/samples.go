package script

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/kube/fieldpath"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

const (
	job         health.GroupKind = "batch/Job"
	workflow    health.GroupKind = "argoproj.io/Workflow"
	application                  = argocd.ApplicationKind
)

// A sample is an object of a well-known kind, with the status that its controller writes at
// one point of its life.
type sample struct {
	kind health.GroupKind
	// what describes it in a finding.
	what   string
	status tree
}

type tree = map[string]any

const (
	sampleTime         = "2026-01-01T00:00:00Z"
	sampleBackoffLimit = 6
)

var (
	runningJob   = jobSample("a Job that runs", tree{"active": 1})
	retryingJob  = jobSample("a Job that tries again after one Pod has failed", tree{"active": 1, "failed": 1})
	completeJob  = jobSample("a Job that has completed", tree{"succeeded": 1, "completionTime": sampleTime}, completion...)
	recoveredJob = jobSample("a Job that has completed at its second try",
		tree{"succeeded": 1, "failed": 1, "completionTime": sampleTime}, completion...)
	completion = jobConditions("CompletionsReached", "SuccessCriteriaMet", "Complete")

	failures = []sample{
		jobSample("a Job that has failed at its backoffLimit", tree{"failed": sampleBackoffLimit + 1},
			jobConditions("BackoffLimitExceeded", "FailureTarget", "Failed")...),
		jobSample("a Job that has failed at its activeDeadlineSeconds", tree{"failed": 1},
			jobConditions("DeadlineExceeded", "FailureTarget", "Failed")...),
		workflowSample("Failed"), workflowSample("Error"),
	}

	progressingApp = appSample("an Application whose Pods are starting", "Progressing", "Synced", "Succeeded")
	// It is in the middle of a sync, so a check may wait on either sign.
	outOfSyncApp = appSample("an Application that is still OutOfSync", "Healthy", "OutOfSync", "Running")

	samples = slices.Concat(failures, []sample{
		runningJob, retryingJob, completeJob, recoveredJob,
		workflowSample("Running"), workflowSample("Succeeded"),
		progressingApp, outOfSyncApp, appSample("an Application that is ready", "Healthy", "Synced", "Succeeded"),
	})
)

func jobSample(what string, counts tree, conditions ...any) sample {
	status := tree{"startTime": sampleTime, "ready": 0, "terminating": 0, "uncountedTerminatedPods": tree{}}
	maps.Copy(status, counts)
	if conditions != nil {
		status["conditions"] = conditions
	}
	return sample{kind: job, what: what, status: status}
}

func jobConditions(reason string, types ...string) []any {
	var conditions []any
	for _, t := range types {
		conditions = append(conditions, tree{
			"type": t, "status": "True", "reason": reason, "message": plainText, "lastTransitionTime": sampleTime,
		})
	}
	return conditions
}

func workflowSample(phase string) sample {
	status := tree{"phase": phase, "message": plainText, "startedAt": sampleTime, "progress": "0/1"}
	if phase != "Running" {
		status["finishedAt"] = sampleTime
		status["conditions"] = []any{tree{"type": "PodRunning", "status": "False"}, tree{"type": "Completed", "status": "True"}}
	}
	return sample{kind: workflow, what: "a Workflow in the phase " + phase, status: status}
}

func appSample(what, healthStatus, syncStatus, phase string) sample {
	return sample{kind: application, what: what, status: tree{
		"health": tree{"status": healthStatus}, "sync": tree{"status": syncStatus},
		"operationState": tree{"phase": phase, "message": plainText}, "reconciledAt": sampleTime,
	}}
}

// object is a hook if its kind runs to completion, since a check may be only for those.
func (s sample) object() map[string]any {
	object := newObject(s.kind, nil, nil)
	object["status"] = s.status
	switch s.kind {
	case job:
		object["spec"] = tree{"backoffLimit": sampleBackoffLimit, "completions": 1, "parallelism": 1, "suspend": false}
	case application:
		object["spec"] = tree{"project": "default", "source": tree{}, "syncPolicy": tree{"automated": tree{}}}
		return object
	}
	return fieldpath.With(object, []string{"metadata", "annotations", "argocd.argoproj.io/hook"}, "PreSync")
}

// A sampled is what a check, from a script or a rule file, makes of the samples.
type sampled struct {
	kind       health.GroupKind
	at         func(line int) rule.Place
	isRuleFile bool
	// runs is by each sample's description. It leaves out a kind that the check only exempts, and
	// a run with no valid status, which other rules report.
	runs map[string]run
}

func runSamples(script *argocdcm.Script, answersFor func(health.GroupKind) bool) map[string]run {
	runs := map[string]run{}
	for _, kind := range []health.GroupKind{job, workflow, application} {
		if !answersFor(kind) {
			continue
		}
		ofKind, statuses, readsStatus := map[string]run{}, map[health.Status]bool{}, false
		for _, s := range samples {
			if s.kind != kind {
				continue
			}
			r := runOn(script, s.object())
			if r.wasStopped() {
				return runs
			}
			if isSound(r) {
				ofKind[s.what], statuses[r.result.Status] = r, true
				readsStatus = readsStatus || slices.ContainsFunc(r.reads, isBelowStatus)
			}
		}
		// One answer for all is an exemption, unless the check looks for this kind's failure in vain.
		if len(statuses) > 1 || (kind == script.GroupKind && readsStatus && strings.Contains(script.Source, string(health.Degraded))) {
			maps.Copy(runs, ofKind)
		}
	}
	return runs
}

func isBelowStatus(path []string) bool { return len(path) > 1 && path[0] == "status" }

// statusOf is "" if there is no answer to judge.
func (c sampled) statusOf(s sample) health.Status { return c.runs[s.what].result.Status }

// problem is at the line that answers for a sample, and says what that answer leads to.
func (c sampled) problem(s sample, consequence, fix string) []rule.Problem {
	return []rule.Problem{{
		At:      c.at(c.runs[s.what].lastLine),
		Message: fmt.Sprintf("in the check for %s, %s is %s, so %s", c.kind, s.what, c.statusOf(s), consequence),
		Fix:     fix,
	}}
}
