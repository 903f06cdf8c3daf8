package doctor

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/hookhealth/hookhealth/controller/workload"
	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
)

// A podReport says how an object's Pods are doing. It is zero if there is nothing to say.
type podReport struct {
	cause
	// isUnread is set if the Pods, or the Events that would explain them, could not be read.
	isUnread bool
	// isRefused is set if a Pod could not even be created.
	isRefused bool
}

// checkPods looks at an Application's Job or Workflow that should be running.
func (e *exam) checkPods(ctx context.Context, w *workload.Workload, u *unstructured.Unstructured) {
	if !w.Finished.IsZero() || isSuspended(u) || !e.isOverdue(w.Created) {
		return
	}
	pods := e.examinePods(ctx, w.Key, u)
	switch {
	case pods.isUnread:
		e.report("not-examined", finding.Note, w.String(), "it has not finished, and "+pods.why, pods.fix)
	case pods.isRefused:
		e.report("pod-not-created", finding.Error, w.String(), pods.why, pods.fix)
	case pods.isFault:
		e.report("pod-not-starting", finding.Warning, w.String(), pods.why, pods.fix)
	}
}

func (e *exam) examinePods(ctx context.Context, key workload.Key, u *unstructured.Unstructured) podReport {
	pods, err := e.podsOf(ctx, key, u)
	if err != nil {
		return unread("Pods", key, err)
	}
	unfinished := slices.DeleteFunc(slices.Clone(pods), func(pod corev1.Pod) bool {
		hasEnded := pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed
		return hasEnded || pod.DeletionTimestamp != nil
	})
	if len(unfinished) == 0 {
		return e.whyNoPod(ctx, key, u, pods)
	}

	isRunning := func(pod corev1.Pod) bool { return pod.Status.Phase == corev1.PodRunning }
	running := slices.IndexFunc(unfinished, isRunning)
	var report podReport
	for _, pod := range unfinished {
		obstacle, err := e.whyNotStarted(ctx, &pod, running >= 0)
		if err != nil {
			report = unread("Events", key, err)
			continue
		}
		obstacle.isFault = obstacle.isFault && e.isOverdue(pod.CreationTimestamp.Time)
		if obstacle.isFault {
			return podReport{cause: obstacle}
		}
		report = cmp.Or(report, podReport{cause: obstacle})
	}
	if report.why == "" && running >= 0 {
		name := unfinished[running].Name
		report.why = "its Pod " + name + " is running"
		report.fix = "wait, or follow it with kubectl logs -f --all-containers -n " + key.Namespace + " " + name
	}
	return report
}

func unread(what string, key workload.Key, err error) podReport {
	failure := whyUnread(err, "list "+what+" in "+key.Namespace)
	failure.why = "its " + what + " could not be read, since " + failure.why
	return podReport{isUnread: true, cause: failure}
}

// podsOf returns nothing for a kind that selects no Pods.
func (e *exam) podsOf(ctx context.Context, key workload.Key, u *unstructured.Unstructured) ([]corev1.Pod, error) {
	client := e.typed.CoreV1().Pods(key.Namespace)
	if key.Kind.GroupKind() == "Pod" {
		pod, err := client.Get(ctx, key.Name, metav1.GetOptions{})
		if err != nil {
			return nil, err
		}
		return []corev1.Pod{*pod}, nil
	}

	selector, _, _ := unstructured.NestedStringMap(u.Object, "spec", "selector", "matchLabels")
	if key.Kind == workload.Workflow {
		selector = map[string]string{"workflows.argoproj.io/workflow": key.Name}
	}
	if len(selector) == 0 {
		return nil, nil
	}
	list, err := client.List(ctx, metav1.ListOptions{LabelSelector: labels.FormatLabels(selector)})
	if err != nil {
		return nil, err
	}
	return list.Items, nil
}

// whyNoPod explains an object whose Pods, if it has had any, have all ended.
func (e *exam) whyNoPod(
	ctx context.Context, key workload.Key, u *unstructured.Unstructured, ended []corev1.Pod,
) podReport {
	if refusal := refusalInStatus(u); refusal != "" {
		return refused(refusal)
	}
	if key.Kind == workload.Workflow {
		return podReport{}
	}
	events, err := e.eventsOf(ctx, u)
	if err != nil {
		return unread("Events", key, err)
	}
	for _, event := range events {
		// An Event outlasts its cause, and a Pod that was created since shows that the cause has gone.
		isPast := slices.ContainsFunc(ended, func(pod corev1.Pod) bool {
			return !pod.CreationTimestamp.Time.Before(lastSeen(event))
		})
		if event.Reason == "FailedCreate" && !isPast {
			return refused(event.Message)
		}
	}

	hasFailed := func(pod corev1.Pod) bool { return pod.Status.Phase == corev1.PodFailed }
	if i := slices.IndexFunc(ended, hasFailed); i >= 0 {
		return podReport{cause: cause{
			why: "its Pod " + ended[i].Name + " failed, and it has yet to try again",
			fix: fmt.Sprintf("read kubectl logs --all-containers -n %s %s", key.Namespace, ended[i].Name),
		}}
	}
	return podReport{}
}

// refusalInStatus reads the kinds that record a refused Pod in their status, and not in an Event of their own.
func refusalInStatus(u *unstructured.Unstructured) string {
	var refusals []string
	status := kube.Fields(u.Object).At("status")
	for _, condition := range status.List("conditions") {
		if condition["reason"] == "FailedCreate" && condition["status"] == "True" {
			refusals = append(refusals, fmt.Sprint(condition["message"]))
		}
	}
	for name := range status.At("nodes") {
		message := status.Text("nodes", name, "message")
		if status.Text("nodes", name, "phase") == "Pending" && strings.Contains(message, "is forbidden") {
			refusals = append(refusals, message)
		}
	}
	if refusals == nil {
		return ""
	}
	return slices.Min(refusals)
}

func refused(message string) podReport {
	fix := "change what refuses the Pod, and it is tried again; or change the manifest, and " + syncAfresh
	switch {
	case strings.Contains(message, "error looking up service account"):
		fix = "create the ServiceAccount, and the Pod is tried again; " +
			"in Git, a hook's account must be in an earlier phase or wave than the hook"
	case strings.Contains(message, "exceeded quota"):
		fix = "raise the quota or free some of it, and the Pod is tried again"
	case strings.Contains(message, "failed quota"):
		fix = "set the requests and limits that the quota asks for, and " + syncAfresh
	}
	return podReport{
		isRefused: true,
		cause:     cause{why: "it cannot create its Pod: " + quote(message), fix: fix, isFault: true},
	}
}

// syncAfresh ends the advice to change a manifest. A sync in flight keeps its
// revision, and a Job's template cannot be updated.
const syncAfresh = "sync afresh (terminate any sync in flight; an ordinary Job or Workflow must be deleted too)"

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
