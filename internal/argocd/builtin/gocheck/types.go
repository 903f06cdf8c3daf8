package gocheck

import (
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// These types give the shapes of the kinds that k8s.io/api does not have.

// workflowType is all that Argo CD converts of a Workflow.
type workflowType struct {
	Status struct {
		Phase   string `json:"phase"`
		Message string `json:"message"`
	} `json:"status"`
}

type apiServiceType struct {
	Metadata metav1.ObjectMeta `json:"metadata"`
	Spec     struct {
		Service struct {
			Namespace string `json:"namespace"`
			Name      string `json:"name"`
			Port      int32  `json:"port"`
		} `json:"service"`
		Group                 string `json:"group"`
		Version               string `json:"version"`
		InsecureSkipTLSVerify bool   `json:"insecureSkipTLSVerify"`
		CABundle              []byte `json:"caBundle"`
		GroupPriorityMinimum  int32  `json:"groupPriorityMinimum"`
		VersionPriority       int32  `json:"versionPriority"`
	} `json:"spec"`
	Status struct {
		Conditions []metav1.Condition `json:"conditions"`
	} `json:"status"`
}

type autoscalerV2beta1Type struct {
	Metadata metav1.ObjectMeta `json:"metadata"`
	Spec     struct {
		ScaleTargetRef autoscalingv2.CrossVersionObjectReference `json:"scaleTargetRef"`
		MinReplicas    int32                                     `json:"minReplicas"`
		MaxReplicas    int32                                     `json:"maxReplicas"`
		Metrics        []metricV2beta1                           `json:"metrics"`
	} `json:"spec"`
	Status struct {
		ObservedGeneration int64              `json:"observedGeneration"`
		LastScaleTime      metav1.Time        `json:"lastScaleTime"`
		CurrentReplicas    int32              `json:"currentReplicas"`
		DesiredReplicas    int32              `json:"desiredReplicas"`
		CurrentMetrics     []metricV2beta1    `json:"currentMetrics"`
		Conditions         []metav1.Condition `json:"conditions"`
	} `json:"status"`
}

type metricV2beta1 struct {
	Type              string        `json:"type"`
	Object            sourceV2beta1 `json:"object"`
	Pods              sourceV2beta1 `json:"pods"`
	Resource          sourceV2beta1 `json:"resource"`
	ContainerResource sourceV2beta1 `json:"containerResource"`
	External          sourceV2beta1 `json:"external"`
}

// sourceV2beta1 has the fields of every source of a metric, in spec and in status.
type sourceV2beta1 struct {
	Name                      string                                    `json:"name"`
	Container                 string                                    `json:"container"`
	MetricName                string                                    `json:"metricName"`
	Target                    autoscalingv2.CrossVersionObjectReference `json:"target"`
	Selector                  metav1.LabelSelector                      `json:"selector"`
	MetricSelector            metav1.LabelSelector                      `json:"metricSelector"`
	AverageValue              resource.Quantity                         `json:"averageValue"`
	TargetValue               resource.Quantity                         `json:"targetValue"`
	TargetAverageValue        resource.Quantity                         `json:"targetAverageValue"`
	TargetAverageUtilization  int32                                     `json:"targetAverageUtilization"`
	CurrentValue              resource.Quantity                         `json:"currentValue"`
	CurrentAverageValue       resource.Quantity                         `json:"currentAverageValue"`
	CurrentAverageUtilization int32                                     `json:"currentAverageUtilization"`
}
