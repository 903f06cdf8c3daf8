package crd_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/hookhealth/hookhealth/internal/kube/crd"
)

// specOf returns the spec of a kind that has a served version for each schema.
func specOf(t *testing.T, schemas ...string) crd.Field {
	text := "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, spec: {group: a.com, names: {kind: B}, versions: ["
	for _, schema := range schemas {
		text += "{name: v1, served: true, schema: {openAPIV3Schema: {type: object, properties: {spec: " + schema + "}}}},"
	}
	var obj map[string]any
	require.NoError(t, yaml.Unmarshal([]byte(text+"]}}"), &obj))
	definition, ok := crd.Read(obj)
	require.True(t, ok)
	crds := crd.Set{}
	crds.Add(definition)
	root, err := crds.Root("a.com/B")
	require.NoError(t, err)
	return root.At("spec")
}

func TestWhichFieldsAnObjectMayBeBoundToHave(t *testing.T) {
	with := func(more string) string { return "{type: object, properties: {a: {type: string}}, " + more + "}" }
	for _, c := range []struct {
		schemas []string
		want    bool
	}{
		{[]string{with("")}, false},
		{[]string{with("required: [a]")}, true},
		{[]string{with("oneOf: [{required: [a]}, {required: [b]}]")}, true},
		{[]string{with("x-kubernetes-validations: [{rule: 'has(self.a) || has(self.b)'}]")}, true},
		{[]string{with("x-kubernetes-validations: [{rule: 'has(self.ab)'}]")}, false},
		{[]string{"{type: object, properties: {a: {type: string, default: x}}}"}, true},
		{[]string{with("required: [a]"), with("")}, false},
		{[]string{with("required: [a]"), "{type: object}"}, true},
	} {
		assert.Equal(t, c.want, specOf(t, c.schemas...).MayInsistOn("a"), c.schemas)
	}
}

func TestWhichNumbersAFieldAllows(t *testing.T) {
	for schema, want := range map[string][]float64{
		"{type: integer, minimum: 3}":                         {3, 4},
		"{type: number, minimum: 3, exclusiveMinimum: true}":  {4},
		"{type: number, maximum: -2, exclusiveMaximum: true}": {-3},
		"{type: integer, enum: [5, 7], maximum: 6}":           {5, 5},
	} {
		field := specOf(t, schema)
		assert.False(t, field.Allows(1), schema)
		var allowed []float64
		for _, edge := range field.Edges() {
			if field.Allows(edge) {
				allowed = append(allowed, edge)
			}
		}
		assert.Equal(t, want, allowed, schema)
	}
}

func TestNothingIsRuledOutUnderAFieldThatKeepsUnknownOnes(t *testing.T) {
	const fields = "properties: {a: {type: object, properties: {b: {type: string}}}}"
	assert.False(t, specOf(t, "{type: object, "+fields+"}").Has("a", "c"))
	assert.True(t, specOf(t, "{type: object, x-kubernetes-preserve-unknown-fields: true, "+fields+"}").Has("a", "c"))
}

func TestWordsOfFailure(t *testing.T) {
	for _, word := range []string{"Failed", "SUBMISSION_FAILED", "ReconcileError", "errored", "Stalled", "NodeFailure"} {
		assert.True(t, crd.IsFailure(word), word)
	}
	for _, word := range []string{"Installed", "FailingOver", "NoError", "NOT_FAILED"} {
		assert.False(t, crd.IsFailure(word), word)
	}
}
