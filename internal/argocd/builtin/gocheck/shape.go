package gocheck

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"strings"
	"sync"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/hookhealth/hookhealth/internal/kube"
)

// A shape returns nil if a value would convert to some Go type. Argo CD converts a
// whole object before it checks it, so a mistyped field matters even if no check
// reads it. A shape finds such a field at a fraction of a conversion's cost.
type shape func(value any) *misfit

// A misfit is a field whose value is not of its type.
type misfit struct{ path, want string }

func (m *misfit) String() string { return strings.TrimPrefix(m.path, ".") + " is not " + m.want }

func (m *misfit) under(step string) *misfit { return &misfit{step + m.path, m.want} }

func anything(any) *misfit { return nil }

// shapeOf returns the shape of T, which it works out when it is first needed.
func shapeOf[T any]() shape {
	build := sync.OnceValue(func() shape { return newShape(reflect.TypeFor[T]()) })
	return func(value any) *misfit { return build()(value) }
}

func newShape(t reflect.Type) shape {
	if t == reflect.TypeFor[metav1.FieldsV1]() {
		return anything
	}
	if t == reflect.TypeFor[[]byte]() {
		return scalar("base64", func(value any) bool { return unmarshals(value, t) })
	}
	if reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]()) {
		return scalar("a valid "+t.Name(), func(value any) bool { return unmarshals(value, t) })
	}
	switch t.Kind() {
	case reflect.Pointer:
		return newShape(t.Elem())
	case reflect.Struct:
		known := fieldShapes(t)
		return mapping(func(name string) shape { return known[name] })
	case reflect.Map:
		each := newShape(t.Elem())
		return mapping(func(string) shape { return each })
	case reflect.Slice:
		return list(newShape(t.Elem()))
	case reflect.String:
		return scalar("a string", is[string])
	case reflect.Bool:
		return scalar("true or false", is[bool])
	case reflect.Int32, reflect.Int64:
		return scalar("a whole number in range", func(value any) bool {
			number, ok := kube.WholeNumber(value)
			return ok && !t.OverflowInt(number)
		})
	default:
		return scalar("of a type that hookhealth knows", func(any) bool { return false })
	}
}

// fieldShapes returns the shapes of a struct's kube.Fields, by their names in JSON.
func fieldShapes(t reflect.Type) map[string]shape {
	shapes := map[string]shape{}
	for field := range t.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "" {
			maps.Copy(shapes, fieldShapes(field.Type))
		} else {
			shapes[name] = newShape(field.Type)
		}
	}
	return shapes
}

func is[T any](value any) bool {
	_, ok := value.(T)
	return ok
}

// unmarshals is for the types that parse themselves, such as times and quantities.
func unmarshals(value any, t reflect.Type) bool {
	text, err := json.Marshal(value)
	return err == nil && json.Unmarshal(text, reflect.New(t).Interface()) == nil
}

func scalar(want string, fits func(any) bool) shape {
	return func(value any) *misfit {
		if value == nil || fits(value) {
			return nil
		}
		return &misfit{want: want}
	}
}

// mapping passes the fields for which shapeOf gives nil: the conversion drops them.
func mapping(shapeOf func(name string) shape) shape {
	return func(value any) *misfit {
		entries, ok := value.(map[string]any)
		if !ok && value != nil {
			return &misfit{want: "a mapping"}
		}
		// Of several misfits, the first by name is reported, so that runs agree.
		var first *misfit
		var firstName string
		for name, entry := range entries {
			fits := shapeOf(name)
			if fits == nil || (first != nil && firstName < name) {
				continue
			}
			if wrong := fits(entry); wrong != nil {
				first, firstName = wrong.under("."+name), name
			}
		}
		return first
	}
}

func list(fits shape) shape {
	return func(value any) *misfit {
		items, ok := value.([]any)
		if !ok && value != nil {
			return &misfit{want: "a list"}
		}
		for i, item := range items {
			if wrong := fits(item); wrong != nil {
				return wrong.under(fmt.Sprintf("[%d]", i))
			}
		}
		return nil
	}
}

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
