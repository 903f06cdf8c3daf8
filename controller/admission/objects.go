package admission

import (
	v1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/api/admissionregistration/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/hookhealth/hookhealth/internal/tend"
)

// ProtectWorkflows returns a ValidatingAdmissionPolicy, and its binding, that
// stops a stale write from turning a Succeeded Workflow into a failed one. A
// retry goes by way of Running, and a resubmission is a new object.
func ProtectWorkflows(version string, namespaces *metav1.LabelSelector) []runtime.Object {
	return validating(version, Name+"-protect-workflows", v1beta1.ValidatingAdmissionPolicySpec{
		MatchConstraints: match(namespaces, updates(tend.Workflow.Resource.GroupResource())),
		FailurePolicy:    new(v1beta1.Ignore),
		Validations: []v1beta1.Validation{{
			Expression: `oldObject.?status.?phase.orValue("") != "Succeeded" || !(object.?status.?phase.orValue("") in ["Error", "Failed"])`,
			Message:    "a Workflow that has Succeeded cannot become Error or Failed; this write was made from a stale copy",
		}},
	})
}

// WebhookConfiguration sends requests to the Service in the controller's
// namespace. It has no CA: the controller adds that.
func WebhookConfiguration(namespace string, namespaces *metav1.LabelSelector) runtime.Object {
	webhook := v1.MutatingWebhook{
		Name:                    "park.hookhealth.io",
		ClientConfig:            v1.WebhookClientConfig{Service: &v1.ServiceReference{Namespace: namespace, Name: Name, Path: new(Path), Port: new(int32(443))}},
		NamespaceSelector:       namespaces,
		FailurePolicy:           new(v1.Ignore),
		TimeoutSeconds:          new(int32(2)),
		ReinvocationPolicy:      new(v1.IfNeededReinvocationPolicy),
		SideEffects:             new(v1.SideEffectClassNone),
		AdmissionReviewVersions: []string{"v1"},
	}
	for _, kind := range tend.Kinds {
		webhook.Rules = append(webhook.Rules, rule(kind))
	}
	return &v1.MutatingWebhookConfiguration{
		TypeMeta: typeMeta("v1", "MutatingWebhookConfiguration"), ObjectMeta: metav1.ObjectMeta{Name: Name},
		Webhooks: []v1.MutatingWebhook{webhook},
	}
}

// Fields that have a default are written out, so that Argo CD sees no drift.

func rule(kind *tend.Kind) v1.RuleWithOperations {
	operations := []v1.OperationType{v1.Create}
	if kind.ParkOrdinary {
		operations = append(operations, v1.Update)
	}
	return v1.RuleWithOperations{Operations: operations, Rule: v1.Rule{
		APIGroups: []string{kind.Resource.Group}, APIVersions: []string{kind.Resource.Version},
		Resources: []string{kind.Resource.Resource}, Scope: new(v1.NamespacedScope),
	}}
}

func match(namespaces *metav1.LabelSelector, r v1.RuleWithOperations) *v1beta1.MatchResources {
	if namespaces == nil {
		namespaces = &metav1.LabelSelector{}
	}
	return &v1beta1.MatchResources{
		NamespaceSelector: namespaces, ObjectSelector: &metav1.LabelSelector{}, MatchPolicy: new(v1beta1.Equivalent),
		ResourceRules: []v1beta1.NamedRuleWithOperations{{RuleWithOperations: r}},
	}
}

func typeMeta(version, kind string) metav1.TypeMeta {
	return metav1.TypeMeta{APIVersion: v1.GroupName + "/" + version, Kind: kind}
}
