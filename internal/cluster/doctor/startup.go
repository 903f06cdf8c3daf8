package doctor

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// This file finds why a Pod that exists has not started.

const (
	fixImage  = "push the image or supply its pull Secret; or correct its name, and " + syncAfresh
	fixConfig = "create the Secret, ConfigMap or volume that it lacks, and it starts by itself; " +
		"in Git, what a hook needs must be in an earlier phase or wave than the hook"
	fixNode      = "add or free a node that fits; or change its requests, selectors or tolerations, and " + syncAfresh
	fixContainer = "read the Pod's log and Events; correct the manifest, and " + syncAfresh
)

// containerFixes has each reason for which a container waits in vain.
var containerFixes = map[string]string{
	"ErrImagePull":               fixImage,
	"ImagePullBackOff":           fixImage,
	"ErrImageNeverPull":          fixImage,
	"InvalidImageName":           fixImage,
	"CreateContainerConfigError": fixConfig,
	"CreateContainerError":       fixContainer,
	"RunContainerError":          fixContainer,
	"CrashLoopBackOff":           fixContainer,
}

// eventFixes has the obstacles that the kubelet reports only in Events.
var eventFixes = map[string]string{
	"FailedMount":            fixConfig,
	"FailedAttachVolume":     "free the volume, or repair its driver",
	"FailedCreatePodSandBox": "repair the node's network or container runtime",
}

// whyNotStarted returns nothing for a Pod that is running well. Its error is that of reading Events.
func (e *exam) whyNotStarted(ctx context.Context, pod *corev1.Pod, siblingRuns bool) (cause, error) {
	subject := "its Pod " + pod.Name
	containers := slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses)
	for _, container := range containers {
		waiting := container.State.Waiting
		if waiting != nil && containerFixes[waiting.Reason] != "" {
			why := fmt.Sprintf("%s cannot start the container %s: %s", subject, container.Name, waiting.Reason)
			if waiting.Message != "" {
				why += ": " + quote(waiting.Message)
			}
			return cause{why: why, fix: containerFixes[waiting.Reason], isFault: true}, nil
		}
	}
	if pod.Status.Phase == corev1.PodRunning {
		return cause{}, nil
	}

	look := fmt.Sprintf("if that lasts, run kubectl describe -n %s pod/%s", pod.Namespace, pod.Name)
	for _, condition := range pod.Status.Conditions {
		if condition.Type == corev1.PodScheduled && condition.Status == corev1.ConditionFalse {
			// The Pods of a large Job take turns, and a gate is there on purpose.
			isFault := condition.Reason == corev1.PodReasonUnschedulable && !siblingRuns
			if isFault {
				look = fixNode
			}
			why := subject + " is not scheduled: " + quote(cmp.Or(condition.Message, condition.Reason))
			return cause{why: why, fix: look, isFault: isFault}, nil
		}
	}

	hasBegun := slices.ContainsFunc(containers, func(c corev1.ContainerStatus) bool {
		return c.State.Running != nil || c.State.Terminated != nil
	})
	if hasBegun {
		return cause{why: subject + " is running its init containers", fix: look}, nil
	}
	events, err := e.eventsOf(ctx, pod)
	for _, event := range events {
		if fix := eventFixes[event.Reason]; fix != "" && !hasSandbox(pod) {
			return cause{why: subject + " cannot start: " + quote(event.Message), fix: fix, isFault: true}, nil
		}
	}
	return cause{why: subject + " is Pending", fix: look}, err
}

// hasSandbox reports whether the Pod's volumes and network are ready, whatever older Events say.
func hasSandbox(pod *corev1.Pod) bool {
	return slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == corev1.PodReadyToStartContainers && c.Status == corev1.ConditionTrue
	})
}
