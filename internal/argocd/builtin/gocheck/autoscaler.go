package gocheck

import (
	"cmp"
	"encoding/json"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube"
)

// conditionsAnnotation holds the conditions in autoscaling/v1, which has no field for them.
const conditionsAnnotation = "autoscaling.alpha.kubernetes.io/conditions"

// metricGrace is the time that [argocd.AutoscalerMetricGrace] allows.
const metricGrace = 2 * time.Minute

func autoscaler(in input) health.Result {
	conditions := scalingConditions(in)
	if !in.argo.Has(argocd.AutoscalerFailuresFirst) {
		return firstConclusive(conditions)
	}
	if i := slices.IndexFunc(conditions, scalingCondition.cannotScale); i >= 0 {
		return conditions[i].result(health.Degraded)
	}
	if i := slices.IndexFunc(conditions, scalingCondition.lacksMetric); i >= 0 {
		isRecent := in.now.Sub(conditions[i].LastTransitionTime.Time) < metricGrace
		if isRecent && in.argo.Has(argocd.AutoscalerMetricGrace) {
			return conditions[i].result(health.Progressing)
		}
		return conditions[i].result(health.Degraded)
	}
	if i := slices.IndexFunc(conditions, scalingCondition.canScale); i >= 0 {
		return conditions[i].result(health.Healthy)
	}
	return notScalingYet
}

var notScalingYet = health.Result{Status: health.Progressing, Message: "Waiting for the autoscaler to be able to scale"}

// firstConclusive is the check before [argocd.AutoscalerFailuresFirst], which knows fewer failures.
func firstConclusive(conditions []scalingCondition) health.Result {
	for _, c := range conditions {
		switch {
		case c.cannotUseScale(), c.is("ScalingActive", "InvalidSelector", "FailedGetResourceMetric"):
			return c.result(health.Degraded)
		case c.canScale():
			return c.result(health.Healthy)
		}
	}
	return notScalingYet
}

type scalingCondition struct {
	Type, Status, Reason, Message string
	LastTransitionTime            metav1.Time
}

func (c scalingCondition) is(conditionType string, reasons ...string) bool {
	return c.Type == conditionType && slices.Contains(reasons, c.Reason)
}

func (c scalingCondition) cannotUseScale() bool {
	return c.is("AbleToScale", "FailedGetScale", "FailedUpdateScale")
}

func (c scalingCondition) cannotScale() bool {
	return c.cannotUseScale() || c.is("ScalingActive", "InvalidSelector", "FailedComputeMetricsReplicas")
}

func (c scalingCondition) lacksMetric() bool {
	return c.is("ScalingActive",
		"FailedGetResourceMetric", "FailedGetObjectMetric", "FailedGetPodsMetric", "FailedGetExternalMetric")
}

func (c scalingCondition) canScale() bool {
	return c.Status == "True" && (c.Type == "AbleToScale" || c.Type == "ScalingLimited")
}

func (c scalingCondition) result(status health.Status) health.Result {
	return explained(status, c.Type+" is "+cmp.Or(c.Status, "not set"), c.Reason, c.Message)
}

// scalingConditions drops errors, which the object's shape has ruled out.
func scalingConditions(in input) []scalingCondition {
	if in.Text("apiVersion") == "autoscaling/v1" {
		conditions, _ := annotatedConditions(in.Fields)
		return conditions
	}
	var conditions []scalingCondition
	for _, c := range in.At("status").List("conditions") {
		conditions = append(conditions, scalingCondition{
			Type: c.Text("type"), Status: c.Text("status"), Reason: c.Text("reason"), Message: c.Text("message"),
			LastTransitionTime: metav1.NewTime(c.Time("lastTransitionTime")),
		})
	}
	return conditions
}

func annotatedConditions(obj kube.Fields) ([]scalingCondition, error) {
	annotations := obj.At("metadata", "annotations")
	if _, found := annotations[conditionsAnnotation]; !found {
		return nil, nil
	}
	var conditions []scalingCondition
	err := json.Unmarshal([]byte(annotations.Text(conditionsAnnotation)), &conditions)
	return conditions, err
}

// withConditionsAnnotation adds to a shape that the annotation must be readable.
func withConditionsAnnotation(fits shape) shape {
	return func(value any) *misfit {
		obj, _ := value.(map[string]any)
		if _, err := annotatedConditions(obj); err != nil {
			return &misfit{path: "the annotation " + conditionsAnnotation, want: "a list of conditions in JSON"}
		}
		return fits(value)
	}
}
