package admission

import (
	v1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/hookhealth/hookhealth/controller/workload"
)

// WebhookConfiguration sends requests to the Service in the controller's
// namespace. It has no CA: the controller adds that.
func WebhookConfiguration(namespace string, namespaces *metav1.LabelSelector) runtime.Object {
	service := &v1.ServiceReference{Namespace: namespace, Name: Name, Path: new(Path), Port: new(int32(443))}
	webhook := v1.MutatingWebhook{
		Name:                    "park.hookhealth.io",
		ClientConfig:            v1.WebhookClientConfig{Service: service},
		NamespaceSelector:       namespaces,
		FailurePolicy:           new(v1.Ignore),
		TimeoutSeconds:          new(int32(2)),
		ReinvocationPolicy:      new(v1.IfNeededReinvocationPolicy),
		SideEffects:             new(v1.SideEffectClassNone),
		AdmissionReviewVersions: []string{"v1"},
	}
	for _, kind := range workload.Kinds {
		webhook.Rules = append(webhook.Rules, parkingRule(kind))
	}
	return &v1.MutatingWebhookConfiguration{
		TypeMeta:   typeMeta("v1", "MutatingWebhookConfiguration"),
		ObjectMeta: metav1.ObjectMeta{Name: Name},
		Webhooks:   []v1.MutatingWebhook{webhook},
	}
}
