package argocdcm_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"
)

func TestOnlyValuesCountTowardsWhatIsStored(t *testing.T) {
	const binary = "binaryData: {b: eA==}\n" // one byte
	for size, isFatal := range map[int]bool{corev1.MaxSecretSize - 1: false, corev1.MaxSecretSize: true} {
		excess := one(t, parse(t, configMap+"  a-long-key: "+strings.Repeat("x", size)+"\n"+binary)).Excess()
		require.NotNil(t, excess)
		assert.Equal(t, isFatal, excess.IsFatal)
	}
}

// applied returns the annotations after a client-side apply, encoded as kubectl encodes them.
func applied(t *testing.T, text string) map[string]string {
	var object unstructured.Unstructured
	require.NoError(t, yaml.Unmarshal([]byte(text), &object))
	encoded, err := runtime.Encode(unstructured.UnstructuredJSONScheme, &object)
	require.NoError(t, err)
	annotations := object.GetAnnotations()
	annotations[corev1.LastAppliedConfigAnnotation] = string(encoded)
	return annotations
}

func TestTheWarningStartsWhereKubernetesRefuses(t *testing.T) {
	padded := func(size int) string {
		return "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: argocd-cm, annotations: {a: b}}\n" +
			"data:\n  a: |\n    if a < b then return \"é\" end\n  b: x" + strings.Repeat("x", size) + "\n"
	}
	room := validation.TotalAnnotationSizeLimitB
	for key, value := range applied(t, padded(0)) {
		room -= len(key) + len(value)
	}
	require.NoError(t, validation.ValidateAnnotationsSize(applied(t, padded(room))))
	assert.Nil(t, one(t, parse(t, padded(room))).Excess())
	require.Error(t, validation.ValidateAnnotationsSize(applied(t, padded(room+1))))
	assert.NotNil(t, one(t, parse(t, padded(room+1))).Excess())
}
