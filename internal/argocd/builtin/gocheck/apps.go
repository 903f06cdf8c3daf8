package gocheck

import "github.com/hookhealth/hookhealth/health"

func deployment(in input) health.Result {
	spec, status := in.at("spec"), in.at("status")
	progress := status.condition("Progressing")
	total, updated := status.number("replicas"), status.number("updatedReplicas")
	available := status.number("availableReplicas")
	switch {
	case spec.isTrue("paused"):
		return result(health.Suspended, "The rollout is paused")
	case isUnobserved(in):
		return unobserved(in)
	case progress.text("reason") == "ProgressDeadlineExceeded":
		return explained(health.Degraded, "The rollout passed its deadline", progress.text("message"))
	case spec.has("replicas") && updated < spec.number("replicas"):
		return tooFew("updated", updated, spec.number("replicas"))
	case updated < total:
		return result(health.Progressing, "Old Pods still to stop: %d", total-updated)
	case available < updated:
		return tooFew("available", available, updated)
	}
	return enough("available", available)
}

func replicaSet(in input) health.Result {
	spec, status := in.at("spec"), in.at("status")
	failure := status.condition("ReplicaFailure")
	available := status.number("availableReplicas")
	switch {
	case isUnobserved(in):
		return unobserved(in)
	case failure.holds():
		return because(health.Degraded, "Pods cannot be created or deleted", failure)
	case spec.has("replicas") && available < spec.number("replicas"):
		return tooFew("available", available, spec.number("replicas"))
	}
	return enough("available", available)
}

func daemonSet(in input) health.Result {
	status := in.at("status")
	wanted := status.number("desiredNumberScheduled")
	updated, available := status.number("updatedNumberScheduled"), status.number("numberAvailable")
	switch {
	case isUnobserved(in):
		return unobserved(in)
	case in.at("spec", "updateStrategy").text("type") == "OnDelete":
		return result(health.Healthy, "Pods are updated only when deleted: %d of %d so far", updated, wanted)
	case updated < wanted:
		return tooFew("updated", updated, wanted)
	case available < wanted:
		return tooFew("available", available, wanted)
	}
	return enough("available", available)
}

func statefulSet(in input) health.Result {
	spec, status := in.at("spec"), in.at("status")
	strategy, rolling := spec.at("updateStrategy").text("type"), spec.at("updateStrategy", "rollingUpdate")
	ready, updated := status.number("readyReplicas"), status.number("updatedReplicas")
	switch {
	case status.number("observedGeneration") == 0 || isUnobserved(in):
		return unobserved(in)
	case spec.has("replicas") && ready < spec.number("replicas"):
		return tooFew("ready", ready, spec.number("replicas"))
	case strategy == "RollingUpdate" && rolling != nil:
		// Here Argo CD counts the Pods above the partition, and does not compare revisions.
		wanted := spec.number("replicas") - rolling.number("partition")
		if spec.has("replicas") && rolling.has("partition") && updated < wanted {
			return tooFew("updated", updated, wanted)
		}
	case strategy != "OnDelete" && status.text("currentRevision") != status.text("updateRevision"):
		return result(health.Progressing, "Pods updated to revision %q: %d", status.text("updateRevision"), updated)
	}
	return enough("ready", ready)
}

func isUnobserved(in input) bool {
	return in.at("status").number("observedGeneration") < in.at("metadata").number("generation")
}

func unobserved(in input) health.Result {
	// A manifest that has not been applied has no generation, and will get the first.
	generation := max(in.at("metadata").number("generation"), 1)
	return result(health.Progressing, "Waiting for the controller to observe generation %d", generation)
}

func tooFew(state string, count, wanted int64) health.Result {
	return result(health.Progressing, "Pods %s: %d of %d", state, count, wanted)
}

func enough(state string, count int64) health.Result {
	return result(health.Healthy, "Pods %s: %d", state, count)
}
