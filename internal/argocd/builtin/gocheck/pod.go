package gocheck

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube"
)

func pod(in input) health.Result {
	status := in.At("status")
	policy := in.At("spec").Text("restartPolicy")
	isLongRunning := policy == "Always" || ignoresRestartPolicy(in)
	// Argo CD does not look at init containers here.
	for _, container := range status.List("containerStatuses") {
		waiting := container.At("state", "waiting")
		if isLongRunning && isFailure(waiting.Text("reason")) {
			return because(health.Degraded, nameOf(container)+" cannot start", waiting)
		}
	}

	phase := status.Text("phase")
	switch {
	case phase == "Pending":
		return pendingPod(status)
	case phase == "Succeeded":
		return result(health.Healthy, "The Pod succeeded")
	case phase == "Failed":
		return failedPod(status)
	case phase != "Running":
		return unknownPhase(phase)
	case isLongRunning:
		return longRunningPod(status)
	case policy == "OnFailure" || policy == "Never":
		return result(health.Progressing, "Waiting for the Pod to finish, as its restartPolicy is %s", policy)
	}
	return result(health.Unknown, "The Pod is running, and its restartPolicy is %q", policy)
}

func isFailure(reason string) bool {
	return strings.HasPrefix(reason, "Err") || strings.HasSuffix(reason, "Error") || strings.HasSuffix(reason, "BackOff")
}

func pendingPod(status kube.Fields) health.Result {
	scheduled := status.Condition("PodScheduled")
	if scheduled.Text("status") == "False" {
		return because(health.Progressing, "The Pod is not scheduled", scheduled)
	}
	for _, container := range allContainers(status) {
		waiting := container.At("state", "waiting")
		if waiting != nil {
			return because(health.Progressing, nameOf(container)+" is waiting", waiting)
		}
	}
	return because(health.Progressing, "The Pod is pending", status)
}

func failedPod(status kube.Fields) health.Result {
	for _, container := range allContainers(status) {
		end := container.At("state", "terminated")
		if end.Int("exitCode") != 0 && status.Text("message") == "" {
			return because(health.Degraded, exitOf(container, end), end)
		}
	}
	return because(health.Degraded, "The Pod failed", status)
}

func longRunningPod(status kube.Fields) health.Result {
	ready := status.Condition("Ready")
	if holds(ready) {
		return result(health.Healthy, "The Pod is ready")
	}
	for _, container := range status.List("containerStatuses") {
		end := container.At("lastState", "terminated")
		if end != nil {
			return because(health.Degraded, exitOf(container, end)+" earlier, and the Pod is not ready", end)
		}
	}
	return because(health.Progressing, "The Pod is not ready", ready)
}

func allContainers(status kube.Fields) []kube.Fields {
	return slices.Concat(status.List("initContainerStatuses"), status.List("containerStatuses"))
}

func nameOf(container kube.Fields) string { return fmt.Sprintf("Container %q", container.Text("name")) }

func exitOf(container, end kube.Fields) string {
	return fmt.Sprintf("%s exited with code %d", nameOf(container), end.Int("exitCode"))
}

func ignoresRestartPolicy(in input) bool {
	annotations := (&unstructured.Unstructured{Object: in.Fields}).GetAnnotations()
	isAsked := annotations["argocd.argoproj.io/ignore-restart-policy"] == "true"
	return isAsked && in.argo.Has(argocd.RestartPolicyIgnorable) && !isHook(annotations)
}

// isHook differs from [argocd.Hook] in that Skip outweighs all but a sync phase.
func isHook(annotations map[string]string) bool {
	hook := argocd.Version{}.Hook(annotations)
	if argocd.HasWord(annotations[argocd.HookAnnotation], "Skip") {
		return hook.Sync()
	}
	return hook.IsHook
}
