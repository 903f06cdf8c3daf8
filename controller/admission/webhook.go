package admission

import (
	"fmt"

	v1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/hookhealth/hookhealth/controller/workload"
	"github.com/hookhealth/hookhealth/internal/argocd"
)

// WebhookConfiguration sends requests to the Service in the controller's
// namespace. It has no CA: the controller adds that.
func (s Scope) WebhookConfiguration(namespace string, namespaces *metav1.LabelSelector) *v1.MutatingWebhookConfiguration {
	service := &v1.ServiceReference{Namespace: namespace, Name: Name, Path: new(Path), Port: new(int32(443))}
	webhook := v1.MutatingWebhook{
		Name:                    "park.hookhealth.io",
		ClientConfig:            v1.WebhookClientConfig{Service: service},
		NamespaceSelector:       namespaces,
		MatchConditions:         []v1.MatchCondition{{Name: "argocd", Expression: s.mayManage()}},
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

// mayManage is true wherever [Scope.manages] is. Other writes, such as a CronJob's, then never
// wait for a webhook that is slow or behind a firewall.
func (s Scope) mayManage() string {
	return lines(
		hasNoOwner+" &&",
		fmt.Sprintf("(%q in object.metadata.?annotations.orValue({}) ||", argocd.TrackingAnnotation),
		" request.userInfo.username in "+list(s.Users...)+")",
	)
}
