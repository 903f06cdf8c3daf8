package admission

import (
	"fmt"
	"strconv"

	v1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/api/admissionregistration/v1beta1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/hookhealth/hookhealth/controller/workload"
	"github.com/hookhealth/hookhealth/internal/argocd"
)

// Confine returns a ValidatingAdmissionPolicy, and its binding, that lets a user
// change the hook finalizer, hookhealth's annotations and a Job's TTL, and
// nothing else. RBAC cannot draw that line, and whoever can patch a Job freely
// can run anything.
func Confine(user string, others []schema.GroupResource) []runtime.Object {
	rules := []v1.RuleWithOperations{
		updates(workload.Job.Resource.GroupResource()),
		updates(workload.Workflow.Resource.GroupResource()),
	}
	for _, resource := range others {
		rules = append(rules, updates(resource))
	}

	return confine("confine", user, rules,
		"hookhealth may change only the hook finalizer, hookhealth.io/ annotations and the TTL",
		unchanged("", keyIn("metadata", "spec")),
		unchanged(".?spec.orValue({})", keyIn(workload.JobTTL.Field())),
		unchanged(".metadata", keyIn("annotations", "finalizers", "generation", "managedFields", "resourceVersion")),
		unchanged(".metadata.?annotations.orValue({})", `k.startsWith("hookhealth.io/")`),
		lines(otherFinalizers("object")+" ==", otherFinalizers("oldObject")),
	)
}

// ConfineWebhook is [Confine] for the webhook's configuration, in which the user may
// change the CA. Whoever can change its rules can read and alter any write to the cluster.
func ConfineWebhook(user string) []runtime.Object {
	configurations := updates(v1.Resource("mutatingwebhookconfigurations"))
	return confine("confine-webhook", user, []v1.RuleWithOperations{configurations},
		"hookhealth may change only the CA of its webhook",
		"size(object.webhooks) == 1 && size(oldObject.webhooks) == 1",
		unchanged(".metadata", keyIn("generation", "managedFields", "resourceVersion")),
		unchanged(".webhooks[0]", keyIn("clientConfig")),
		unchanged(".webhooks[0].clientConfig", keyIn("caBundle")),
	)
}

// confine refuses a write of the user's of which one of the expressions is not true.
func confine(name, user string, rules []v1.RuleWithOperations, message string, expressions ...string) []runtime.Object {
	var validations []v1beta1.Validation
	for _, expression := range expressions {
		validations = append(validations, v1beta1.Validation{Expression: expression, Message: message})
	}
	isUser := v1beta1.MatchCondition{Name: "hookhealth", Expression: "request.userInfo.username == " + strconv.Quote(user)}
	return validating("v1", Name+"-"+name, v1beta1.ValidatingAdmissionPolicySpec{
		MatchConstraints: match(nil, rules...),
		MatchConditions:  []v1beta1.MatchCondition{isUser},
		FailurePolicy:    new(v1beta1.Fail),
		Validations:      validations,
	}, nil)
}

// unchanged says that the map at path is the same in the old and the new object,
// except for each key k of which mayChange is true.
func unchanged(path, mayChange string) string {
	return lines(
		fmt.Sprintf("[[dyn(object%[1]s), dyn(oldObject%[1]s)], [dyn(oldObject%[1]s), dyn(object%[1]s)]].all(m,", path),
		fmt.Sprintf("  m[0].all(k, %s || k in m[1] && m[0][k] == m[1][k]))", mayChange),
	)
}

func keyIn(keys ...string) string { return "k in " + list(keys...) }

func otherFinalizers(object string) string {
	return fmt.Sprintf("%s.metadata.?finalizers.orValue([]).filter(f, f != %q)", object, argocd.HookFinalizer)
}
