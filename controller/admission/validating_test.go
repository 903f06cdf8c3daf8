package admission_test

import (
	"strings"
	"testing"

	"github.com/google/cel-go/cel"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/api/admissionregistration/v1beta1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/hookhealth/hookhealth/controller/admission"
	"github.com/hookhealth/hookhealth/internal/testutil/fakecluster"
)

func holds(t *testing.T, expression string, input map[string]any) bool {
	env, err := cel.NewEnv(cel.OptionalTypes(),
		cel.Variable("object", cel.DynType), cel.Variable("oldObject", cel.DynType), cel.Variable("request", cel.DynType))
	require.NoError(t, err)
	ast, issues := env.Compile(expression)
	require.NoError(t, issues.Err())
	program, err := env.Program(ast)
	require.NoError(t, err)
	result, _, err := program.Eval(input)
	require.NoError(t, err)
	return result.Value() == true
}

// allows runs the validations of a policy in cel-go, on an update.
func allows(t *testing.T, objects []runtime.Object, before, after string) bool {
	input := map[string]any{
		"oldObject": fakecluster.Object(t, "{kind: Any, "+before+"}").Object,
		"object":    fakecluster.Object(t, "{kind: Any, "+after+"}").Object,
	}
	for _, validation := range objects[0].(*v1beta1.ValidatingAdmissionPolicy).Spec.Validations {
		if !holds(t, validation.Expression, input) {
			return false
		}
	}
	return true
}

func TestOnlyArgoCDsObjectsWaitForTheWebhook(t *testing.T) {
	webhook := admission.Scope{Users: []string{"argocd"}}.WebhookConfiguration("hookhealth", nil).Webhooks[0]
	for _, c := range []struct {
		user, metadata string
		want           bool
	}{
		{"argocd", "", true},
		{"me", "annotations: {argocd.argoproj.io/tracking-id: a}", true},
		{"me", "annotations: {a: b}", false},
		{"cron", "annotations: {argocd.argoproj.io/tracking-id: a}, ownerReferences: [{kind: CronJob}]", false},
	} {
		input := map[string]any{
			"object":  fakecluster.Object(t, "{kind: Job, metadata: {"+c.metadata+"}}").Object,
			"request": map[string]any{"userInfo": map[string]any{"username": c.user}},
		}
		assert.Equal(t, c.want, holds(t, webhook.MatchConditions[0].Expression, input), c)
	}
}

func TestConfine(t *testing.T) {
	const before = "metadata: {finalizers: [a, argocd.argoproj.io/hook-finalizer]}, spec: {parallelism: 1}"
	for after, want := range map[string]bool{
		"metadata: {finalizers: [a]}, spec: {parallelism: 1}":                                        true,
		"metadata: {finalizers: [a], annotations: {hookhealth.io/spent: a}}, spec: {parallelism: 1}": true,
		"metadata: {finalizers: [a]}, spec: {parallelism: 1, ttlSecondsAfterFinished: 1}":            true,
		"metadata: {}, spec: {parallelism: 1}":                                                       false,
		"metadata: {finalizers: [a], annotations: {other: a}}, spec: {parallelism: 1}":               false,
		"metadata: {finalizers: [a], labels: {a: b}}, spec: {parallelism: 1}":                        false,
		"metadata: {finalizers: [a]}, spec: {parallelism: 2}":                                        false,
		"metadata: {finalizers: [a]}, spec: {parallelism: 1}, status: {}":                            false,
	} {
		assert.Equal(t, want, allows(t, admission.Confine("user", nil), before, after), after)
	}
}

func TestConfineWebhook(t *testing.T) {
	const before = "metadata: {}, webhooks: [{rules: [jobs], clientConfig: {service: ours}}]"
	annotated := strings.Replace(before, "{}", "{annotations: {a: b}}", 1)
	assert.False(t, allows(t, admission.ConfineWebhook("user"), before, annotated))
	for after, want := range map[string]bool{
		"webhooks: [{rules: [jobs], clientConfig: {service: ours, caBundle: a}}]":        true,
		"webhooks: [{rules: [secrets], clientConfig: {service: ours}}]":                  false,
		"webhooks: [{rules: [jobs], clientConfig: {url: elsewhere}}]":                    false,
		"webhooks: [{rules: [jobs], clientConfig: {service: ours}}, {rules: [secrets]}]": false,
	} {
		assert.Equal(t, want, allows(t, admission.ConfineWebhook("user"), before, "metadata: {}, "+after), after)
	}
}

func TestProtectWorkflows(t *testing.T) {
	for phases, want := range map[[2]string]bool{
		{"Succeeded", "Error"}:   false,
		{"Succeeded", "Failed"}:  false,
		{"Succeeded", "Running"}: true,
		{"Running", "Failed"}:    true,
	} {
		got := allows(t, admission.ProtectWorkflows("v1", nil), "status: {phase: "+phases[0]+"}", "status: {phase: "+phases[1]+"}")
		assert.Equal(t, want, got, phases)
	}
}
