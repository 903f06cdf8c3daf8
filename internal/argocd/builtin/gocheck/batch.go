package gocheck

import (
	"slices"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
)

// job goes by which conditions are present. Argo CD reads the status of none but Suspended.
func job(in input) health.Result {
	status := in.at("status")
	failed := status.condition("Failed")
	suspends := func(c fields) bool { return c.text("type") == "Suspended" && c.holds() }
	switch {
	case failed != nil:
		return because(health.Degraded, "The Job failed", failed)
	case slices.ContainsFunc(status.list("conditions"), suspends):
		return result(health.Suspended, "The Job is suspended")
	case status.condition("Complete") != nil:
		return result(health.Healthy, "The Job is complete")
	case status.condition("Suspended") != nil && in.argo.Has(argocd.ResumedJobsPass):
		return result(health.Healthy, "The Job was resumed, which Argo CD %s takes for complete", in.argo)
	}
	const counts = "The Job has not finished: %d active, %d succeeded, %d failed"
	return result(health.Progressing, counts, status.number("active"), status.number("succeeded"), status.number("failed"))
}

func workflow(in input) health.Result {
	status := in.at("status")
	switch phase := status.text("phase"); phase {
	case "", "Pending":
		return because(health.Progressing, "The Workflow has not started", status)
	case "Running":
		return because(health.Progressing, "The Workflow is running", status)
	case "Succeeded":
		return because(health.Healthy, "The Workflow succeeded", status)
	case "Failed", "Error":
		return because(health.Degraded, "The Workflow failed", status)
	default:
		return unknownPhase(phase)
	}
}
