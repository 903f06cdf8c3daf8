package gocheck

import "github.com/hookhealth/hookhealth/health"

func deployment(in input) health.Result {
	spec, status := in.At("spec"), in.At("status")
	progress := status.Condition("Progressing")
	total, updated := status.Int("replicas"), status.Int("updatedReplicas")
	available := status.Int("availableReplicas")
	switch {
	case spec.Get("paused") == true:
		return result(health.Suspended, "The rollout is paused")
	case isUnobserved(in):
		return unobserved(in)
	case progress.Text("reason") == "ProgressDeadlineExceeded":
		return explained(health.Degraded, "The rollout passed its deadline", progress.Text("message"))
	case spec.Get("replicas") != nil && updated < spec.Int("replicas"):
		return tooFew("updated", updated, spec.Int("replicas"))
	case updated < total:
		return result(health.Progressing, "Old Pods still to stop: %d", total-updated)
	case available < updated:
		return tooFew("available", available, updated)
	}
	return enough("available", available)
}

func replicaSet(in input) health.Result {
	spec, status := in.At("spec"), in.At("status")
	failure := status.Condition("ReplicaFailure")
	available := status.Int("availableReplicas")
	switch {
	case isUnobserved(in):
		return unobserved(in)
	case holds(failure):
		return because(health.Degraded, "Pods cannot be created or deleted", failure)
	case spec.Get("replicas") != nil && available < spec.Int("replicas"):
		return tooFew("available", available, spec.Int("replicas"))
	}
	return enough("available", available)
}

func daemonSet(in input) health.Result {
	status := in.At("status")
	wanted := status.Int("desiredNumberScheduled")
	updated, available := status.Int("updatedNumberScheduled"), status.Int("numberAvailable")
	switch {
	case isUnobserved(in):
		return unobserved(in)
	case in.At("spec", "updateStrategy").Text("type") == "OnDelete":
		return result(health.Healthy, "Pods are updated only when deleted: %d of %d so far", updated, wanted)
	case updated < wanted:
		return tooFew("updated", updated, wanted)
	case available < wanted:
		return tooFew("available", available, wanted)
	}
	return enough("available", available)
}

func statefulSet(in input) health.Result {
	spec, status := in.At("spec"), in.At("status")
	strategy, rolling := spec.At("updateStrategy").Text("type"), spec.At("updateStrategy", "rollingUpdate")
	ready, updated := status.Int("readyReplicas"), status.Int("updatedReplicas")
	switch {
	case status.Int("observedGeneration") == 0 || isUnobserved(in):
		return unobserved(in)
	case spec.Get("replicas") != nil && ready < spec.Int("replicas"):
		return tooFew("ready", ready, spec.Int("replicas"))
	case strategy == "RollingUpdate" && rolling != nil:
		// Here Argo CD counts the Pods above the partition, and does not compare revisions.
		wanted := spec.Int("replicas") - rolling.Int("partition")
		if spec.Get("replicas") != nil && rolling.Get("partition") != nil && updated < wanted {
			return tooFew("updated", updated, wanted)
		}
	case strategy != "OnDelete" && status.Text("currentRevision") != status.Text("updateRevision"):
		return result(health.Progressing, "Pods updated to revision %q: %d", status.Text("updateRevision"), updated)
	}
	return enough("ready", ready)
}

func isUnobserved(in input) bool {
	return in.At("status").Int("observedGeneration") < in.At("metadata").Int("generation")
}

func unobserved(in input) health.Result {
	// A manifest that has not been applied has no generation, and will get the first.
	generation := max(in.At("metadata").Int("generation"), 1)
	return result(health.Progressing, "Waiting for the controller to observe generation %d", generation)
}

func tooFew(state string, count, wanted int64) health.Result {
	return result(health.Progressing, "Pods %s: %d of %d", state, count, wanted)
}

func enough(state string, count int64) health.Result {
	return result(health.Healthy, "Pods %s: %d", state, count)
}
