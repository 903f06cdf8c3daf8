package gocheck

import (
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
)

var noon = time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)

type testCase struct {
	Want    health.Status
	Message string
	Older   map[string]health.Status
	Object  map[string]any
}

func cases(t *testing.T) []testCase {
	content, err := os.ReadFile("testdata/cases.yaml")
	require.NoError(t, err)
	var all []testCase
	require.NoError(t, yaml.UnmarshalStrict(content, &all))
	require.NotEmpty(t, all)
	return all
}

func object(t *testing.T, text string) map[string]any {
	var obj map[string]any
	require.NoError(t, yaml.Unmarshal([]byte(text), &obj))
	return obj
}

func TestAnswers(t *testing.T) {
	for _, c := range cases(t) {
		got, err := Health(argocd.Version{}, c.Object, noon)
		assert.Equal(t, health.Result{Status: c.Want, Message: c.Message}, got, c.Object)
		if err != nil {
			require.ErrorIs(t, err, ErrCheckFails, c.Object)
			assert.Equal(t, health.Result{Status: health.Unknown, Message: err.Error()}, got)
		}
		for text, want := range c.Older {
			v, err := argocd.ParseVersion(text)
			require.NoError(t, err)
			got, _ := Health(v, c.Object, noon)
			assert.Equal(t, want, got.Status, "%s on %v", text, c.Object)
		}
	}
}

func TestEveryKindIsKnownAndHasACase(t *testing.T) {
	tested := map[health.GroupKind]bool{}
	for _, c := range cases(t) {
		tested[health.GroupKindOf(c.Object)] = true
	}
	for kind := range checks {
		gk := health.NewGroupKind(kind.Group, kind.Kind)
		assert.True(t, argocd.HasGoCheck(gk), gk)
		assert.True(t, tested[gk], gk)
	}
}

func TestAnAPIVersionThatIsNotTakenFailsTheCheck(t *testing.T) {
	_, err := Health(argocd.Version{}, object(t, "{apiVersion: batch/v2, kind: Job}"), noon)
	assert.ErrorIs(t, err, ErrCheckFails)
}

func TestOtherKindsHaveNoHealth(t *testing.T) {
	for _, text := range []string{
		"{apiVersion: v1, kind: ConfigMap}",
		"{apiVersion: extensions/v1beta1, kind: Deployment}",
		"{apiVersion: serving.knative.dev/v1, kind: Service}",
		"{apiVersion: a/b/c, kind: Pod}",
		"{}",
	} {
		got, err := Health(argocd.Version{}, object(t, text), noon)
		require.ErrorIs(t, err, ErrNoHealth, text)
		assert.Zero(t, got)
	}
}

func TestAMistypedFieldIsNamedAndGetsNoAnswer(t *testing.T) {
	const deployment = "{apiVersion: apps/v1, kind: Deployment, %s}"
	const pod = "{apiVersion: v1, kind: Pod, %s}"
	for _, row := range []struct{ template, fields, want string }{
		{deployment, `spec: {replicas: "3"}`, "spec.replicas is not a whole number in range"},
		{deployment, `spec: {replicas: 1.5}`, "spec.replicas is not a whole number in range"},
		{deployment, `spec: {replicas: 4294967296}`, "spec.replicas is not a whole number in range"},
		{deployment, `metadata: {generation: 9007199254740993}`, "metadata.generation is not a whole number in range"},
		{deployment, `spec: {paused: "true"}`, "spec.paused is not true or false"},
		{deployment, `status: []`, "status is not a mapping"},
		{deployment, `status: {conditions: {}}`, "status.conditions is not a list"},
		{deployment, `metadata: {labels: {c: 3, a: 1, b: 2}}`, "metadata.labels.a is not a string"},
		{pod, `status: {startTime: yesterday}`, "status.startTime is not a valid Time"},
		{pod, `spec: {overhead: {cpu: lots}}`, "spec.overhead.cpu is not a valid Quantity"},
		{pod, `spec: {volumes: [{}, {emptyDir: true}]}`, "spec.volumes[1].emptyDir is not a mapping"},
		{"{apiVersion: argoproj.io/v1alpha1, kind: Workflow, %s}", `status: {phase: 1}`, "status.phase is not a string"},
		{"{apiVersion: apiregistration.k8s.io/v1, kind: APIService, %s}", `spec: {caBundle: "?"}`, "spec.caBundle is not base64"},
		{
			"{apiVersion: autoscaling/v1, kind: HorizontalPodAutoscaler, %s}",
			`metadata: {annotations: {` + conditionsAnnotation + `: "["}}`,
			"the annotation " + conditionsAnnotation + " is not a list of conditions in JSON",
		},
	} {
		got, err := Health(argocd.Version{}, object(t, fmt.Sprintf(row.template, row.fields)), noon)
		require.ErrorIs(t, err, ErrUnsure, row.fields)
		require.EqualError(t, err, ErrUnsure.Error()+": "+row.want)
		assert.Zero(t, got)
	}
}

func TestNullsUnknownFieldsAndEveryTypeOfNumberAreRead(t *testing.T) {
	obj := object(t, "{apiVersion: apps/v1, kind: Deployment, metadata: null, spec: {replicas: 3, future: [1]}}")
	obj["status"] = map[string]any{"replicas": 3, "updatedReplicas": int64(3), "availableReplicas": 2.0, "conditions": []any{nil}}
	got, err := Health(argocd.Version{}, obj, noon)
	require.NoError(t, err)
	assert.Equal(t, health.Result{Status: health.Progressing, Message: "Pods available: 2 of 3"}, got)
}
