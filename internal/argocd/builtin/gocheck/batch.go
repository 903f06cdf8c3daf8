package gocheck

import (
	"slices"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube"
)

// job goes by which conditions are present. Argo CD reads the status of none but Suspended.
func job(in input) health.Result {
	status := in.At("status")
	failed := status.Condition("Failed")
	suspends := func(c kube.Fields) bool { return c.Text("type") == "Suspended" && holds(c) }
	switch {
	case failed != nil:
		return because(health.Degraded, "The Job failed", failed)
	case slices.ContainsFunc(status.List("conditions"), suspends):
		return result(health.Suspended, "The Job is suspended")
	case status.Condition("Complete") != nil:
		return result(health.Healthy, "The Job is complete")
	case status.Condition("Suspended") != nil && in.argo.Has(argocd.ResumedJobsPass):
		return result(health.Healthy, "The Job was resumed, which Argo CD %s takes for complete", in.argo)
	}
	const counts = "The Job has not finished: %d active, %d succeeded, %d failed"
	return result(health.Progressing, counts, status.Int("active"), status.Int("succeeded"), status.Int("failed"))
}

func workflow(in input) health.Result {
	status := in.At("status")
	switch phase := status.Text("phase"); phase {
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
