package admission

import (
	"k8s.io/api/admissionregistration/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/hookhealth/hookhealth/controller/workload"
)

// ProtectWorkflows returns a ValidatingAdmissionPolicy, and its binding, that
// stops a stale write from turning a Succeeded Workflow into a failed one. A
// retry still works because it goes by way of Running, and a resubmission is a
// new object.
func ProtectWorkflows(version string, namespaces *metav1.LabelSelector) []runtime.Object {
	const (
		hadNotSucceeded = `oldObject.?status.?phase.orValue("") != "Succeeded"`
		fails           = `object.?status.?phase.orValue("") in ["Error", "Failed"]`
	)
	return validating(version, Name+"-protect-workflows", v1beta1.ValidatingAdmissionPolicySpec{
		MatchConstraints: match(namespaces, updates(workload.Workflow.Resource.GroupResource())),
		FailurePolicy:    new(v1beta1.Ignore),
		Validations: []v1beta1.Validation{{
			Expression: hadNotSucceeded + " || !(" + fails + ")",
			Message:    "a Workflow that has Succeeded cannot become Error or Failed; this write was made from a stale copy",
		}},
	}, nil)
}
