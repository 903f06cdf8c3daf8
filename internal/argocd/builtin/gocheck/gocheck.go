// Package gocheck answers as the health checks that Argo CD has in Go do. The
// status is Argo CD's, version by version, and the messages are our own.
//
// Start at [Health]. It covers only the check of the object's kind: scripts and
// terminating objects are left to the caller.
package gocheck

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube"
)

// The errors that [Health] wraps.
var (
	// ErrNoHealth means that the object's kind has no Go check.
	ErrNoHealth = errors.New("no health check in Go")
	// ErrCheckFails means that Argo CD's check ends with an error, as it does on an
	// apiVersion that it does not take. Argo CD shows Unknown, as for a script's error.
	ErrCheckFails = errors.New("the built-in check fails")
	// ErrUnsure means that the object is malformed, so that Argo CD's answer depends
	// on the Kubernetes types that it was built with.
	ErrUnsure = errors.New("cannot tell what the built-in check answers")
)

// Health returns what the Go check of Argo CD v answers for obj at the time now.
// With [ErrCheckFails] the result is Unknown, and with any other error it is empty.
func Health(v argocd.Version, obj map[string]any, now time.Time) (health.Result, error) {
	in := input{Fields: obj, argo: v, now: now}
	gvk := (&unstructured.Unstructured{Object: obj}).GroupVersionKind()
	c, found := checks[gvk.GroupKind()]
	if !found {
		return health.Result{}, fmt.Errorf("%w for %s", ErrNoHealth, health.GroupKindOf(obj))
	}
	fits, taken := c.expects(v, gvk.Version)
	if !taken {
		err := fmt.Errorf("%w: Argo CD %s does not take the apiVersion %q", ErrCheckFails, v, gvk.GroupVersion())
		return health.Result{Status: health.Unknown, Message: err.Error()}, err
	}
	if wrong := fits(obj); wrong != nil {
		return health.Result{}, fmt.Errorf("%w: %s", ErrUnsure, wrong)
	}
	return c.answer(in), nil
}

// An input is an object, and what else a check's answer depends on.
type input struct {
	kube.Fields
	argo argocd.Version
	now  time.Time
}

// A check is what Argo CD does with one kind.
type check struct {
	// answer may assume that the object has its shape.
	answer func(input) health.Result
	// shapes holds what Argo CD expects of each API version that it takes.
	shapes byVersion
}

type byVersion map[string]shape

const anyVersion = "*"

var checks = map[schema.GroupKind]check{
	{Kind: "Pod"}:                   {pod, byVersion{"v1": shapeOf[corev1.Pod]()}},
	{Kind: "Service"}:               {service, byVersion{"v1": shapeOf[corev1.Service]()}},
	{Kind: "PersistentVolumeClaim"}: {claim, byVersion{"v1": shapeOf[corev1.PersistentVolumeClaim]()}},

	{Group: "apps", Kind: "Deployment"}:  {deployment, byVersion{"v1": shapeOf[appsv1.Deployment]()}},
	{Group: "apps", Kind: "StatefulSet"}: {statefulSet, byVersion{"v1": shapeOf[appsv1.StatefulSet]()}},
	{Group: "apps", Kind: "ReplicaSet"}:  {replicaSet, byVersion{"v1": shapeOf[appsv1.ReplicaSet]()}},
	{Group: "apps", Kind: "DaemonSet"}:   {daemonSet, byVersion{"v1": shapeOf[appsv1.DaemonSet]()}},
	{Group: "batch", Kind: "Job"}:        {job, byVersion{"v1": shapeOf[batchv1.Job]()}},

	{Group: "argoproj.io", Kind: "Workflow"}:      {workflow, byVersion{anyVersion: shapeOf[workflowType]()}},
	{Group: "extensions", Kind: "Ingress"}:        {ingress, byVersion{anyVersion: anything}},
	{Group: "networking.k8s.io", Kind: "Ingress"}: {ingress, byVersion{anyVersion: anything}},

	{Group: "apiregistration.k8s.io", Kind: "APIService"}: {apiService, byVersion{
		"v1":      shapeOf[apiServiceType](),
		"v1beta1": shapeOf[apiServiceType](),
	}},
	{Group: "autoscaling", Kind: "HorizontalPodAutoscaler"}: {autoscaler, byVersion{
		"v1":      withConditionsAnnotation(shapeOf[autoscalingv1.HorizontalPodAutoscaler]()),
		"v2":      shapeOf[autoscalingv2.HorizontalPodAutoscaler](),
		"v2beta1": shapeOf[autoscalerV2beta1Type](),
		"v2beta2": shapeOf[autoscalingv2.HorizontalPodAutoscaler](),
	}},
}

// expects returns the shape of an API version, or false if Argo CD v does not take it.
func (c check) expects(v argocd.Version, version string) (shape, bool) {
	if s, ok := c.shapes[anyVersion]; ok {
		return s, true
	}
	isBetaAutoscaler := version == "v2beta1" || version == "v2beta2"
	if isBetaAutoscaler && !v.Has(argocd.BetaAutoscalers) {
		return nil, false
	}
	s, ok := c.shapes[version]
	return s, ok
}

func result(status health.Status, format string, args ...any) health.Result {
	return health.Result{Status: status, Message: fmt.Sprintf(format, args...)}
}

// explained gives a summary, followed by whichever details are not empty.
func explained(status health.Status, summary string, details ...string) health.Result {
	parts := append([]string{summary}, details...)
	parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" })
	return health.Result{Status: status, Message: strings.Join(parts, ": ")}
}

// because gives a summary, followed by the reason and message of a condition or the like.
func because(status health.Status, summary string, cause kube.Fields) health.Result {
	return explained(status, summary, cause.Text("reason"), cause.Text("message"))
}

func holds(condition kube.Fields) bool { return condition.Text("status") == "True" }

func unknownPhase(phase string) health.Result {
	if phase == "" {
		return result(health.Unknown, "No phase is reported")
	}
	return result(health.Unknown, "The phase is %q", phase)
}
