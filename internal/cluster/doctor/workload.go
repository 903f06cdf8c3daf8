package doctor

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/hookhealth/hookhealth/controller/lifecycle"
	"github.com/hookhealth/hookhealth/controller/workload"
)

// checkWorkloads looks at every Job and Workflow.
func (e *exam) checkWorkloads(ctx context.Context) error {
	renewed, err := e.live.LastRenewal(ctx)
	e.controllerIsAbsent = err == nil && time.Since(renewed) > time.Minute
	e.controllerIsRunning = err == nil && !e.controllerIsAbsent
	e.leaseError = err

	return e.live.EachWorkload(ctx, func(kind *workload.Kind, u *unstructured.Unstructured) {
		w := workload.Read(kind, u)
		e.workloads[w.Key.Resource()] = true
		if w.Terminating {
			return
		}
		facts := e.factsFor(w)
		if w.TTL.Parked || w.Spent == lifecycle.MarkedWithoutPolicy {
			e.checkUntended(w, facts)
		}

		app := e.byKey[e.settings.OwnerOf(w)]
		if facts.Presence != lifecycle.Found || app == nil || e.placeOf(app) == elsewhere {
			return
		}
		if facts.Refused {
			e.refused[app.Key()] = append(e.refused[app.Key()], refusedJob{w, facts})
		}
		listed, isListed := app.Listing(w.Key.Resource())
		isInGit := isListed && !listed.RequiresPruning && !w.Hook.IsHook
		switch {
		case isInGit && w.IsJob:
			e.checkJobTTL(w, facts)
		case isInGit:
			e.checkWorkflowTTL(w, u)
		}
		// A CronJob's Job or a Helm release's may carry the label, and no sync waits for those.
		if isListed || w.Tracked != "" || (w.Hook.IsHook && !w.Exempt) {
			e.checkPods(ctx, w, u)
		}
	})
}

// factsFor returns what the controller would know of an object's Application.
func (e *exam) factsFor(w *workload.Workload) lifecycle.Application {
	find := func(name string) ([]*workload.App, error) { return e.apps[name], nil }
	facts, _ := e.settings.ApplicationOf(w, find) // find cannot fail.
	return facts
}

func (e *exam) policyWith(keep lifecycle.KeepJobs) lifecycle.Policy {
	policy := e.Policy
	policy.KeepJobs = keep
	return policy
}
