package health_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/health"
)

func TestGroupKindOfAnObject(t *testing.T) {
	for apiVersion, group := range map[string]string{"batch/v1": "batch", "v1": "", "": ""} {
		gk := health.GroupKindOf(map[string]any{"apiVersion": apiVersion, "kind": "Job"})
		gotGroup, gotKind := gk.Split()
		assert.Equal(t, group, gotGroup)
		assert.Equal(t, "Job", gotKind)
		assert.False(t, gk.IsGlob())
	}
	assert.True(t, health.NewGroupKind("*.a.io", "Db").IsGlob())
}

func TestAResultNamesAnEmptyStatus(t *testing.T) {
	assert.Equal(t, `Healthy "up"`, health.Result{Status: health.Healthy, Message: "up"}.String())
	assert.Equal(t, `an empty status ""`, health.Result{}.String())
}

func TestEachKindIsShippedOnce(t *testing.T) {
	var kinds []health.GroupKind
	for _, check := range append(health.Builtin(), health.Optional()...) {
		assert.NotContains(t, kinds, check.GroupKind)
		kinds = append(kinds, check.GroupKind)
	}
	assert.Contains(t, kinds, health.GroupKind("batch/Job"))
}

func TestAnErrorInAnExpressionHasItsPlace(t *testing.T) {
	checks, err := health.Parse("r.yaml", []byte("kind: A\nrules:\n- when: a && b\n  status: Healthy\n- status: Unknown"))
	require.NoError(t, err)
	require.EqualError(t, checks[0].Rules[0].When.ErrorAt(5, "no b"), "r.yaml:3:14: no b")
	assert.EqualError(t, health.Expression{Text: "a && b"}.ErrorAt(5, "no b"), `column 6 of "a && b": no b`)
}
