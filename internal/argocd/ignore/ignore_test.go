package ignore_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/ignore"
)

// The end-to-end tests compare the fields with Argo CD's. These cover what it cannot show.

func find(t *testing.T, version string, lists argocd.Ignore, fields string) ignore.Result {
	t.Helper()
	v, err := argocd.ParseVersion(version)
	require.NoError(t, err)
	rules, err := ignore.New(argocd.Customizations{"*/*": {IgnoreDifferences: lists}}, v)
	require.NoError(t, err)

	parse := func() (obj map[string]any) {
		require.NoError(t, yaml.Unmarshal([]byte("{apiVersion: a.com/v1, kind: A, "+fields+"}"), &obj))
		return obj
	}
	obj := parse()
	result := rules.Find(obj)
	assert.Equal(t, parse(), obj, "the object is not changed")
	return result
}

func jq(expression string) argocd.Ignore {
	return argocd.Ignore{JQPathExpressions: []string{expression}}
}

func TestTheRightOneOfEqualItemsIsNamed(t *testing.T) {
	assert.Equal(t, ignore.Result{Fields: []string{"/spec/1"}}, find(t, "3.6", jq(".spec[1]"), "spec: [a, a, a]"))
}

func TestTheAnnotationCountsFrom36(t *testing.T) {
	const fields = `metadata: {annotations: {argocd.argoproj.io/ignore-differences: "jsonPointers: [/spec]"}}, spec: 1`
	assert.Equal(t, []string{"/spec"}, find(t, "3.6", argocd.Ignore{}, fields).Fields)
	assert.Zero(t, find(t, "3.5", argocd.Ignore{}, fields))
}

func TestProblemsAreSaid(t *testing.T) {
	managers := argocd.Ignore{ManagedFieldsManagers: []string{"m"}}
	for _, c := range []struct {
		lists           argocd.Ignore
		fields, problem string
	}{
		{jq(`select(.status.done) | .spec`), "spec: 1, status: {done: true}", "reads status"},
		{jq(`.spec) | .other = (1`), "spec: 1", "does more than select fields"},
		{managers, "spec: 1", "--show-managed-fields"},
		{managers, "metadata: {managedFields: [{manager: m, fieldsV1: [1]}]}", `managedFields of "m" cannot be read`},
		{argocd.Ignore{}, "metadata: {annotations: {argocd.argoproj.io/ignore-differences: /spec}}", "needs a list"},
	} {
		problems := find(t, "3.6", c.lists, c.fields).Problems
		require.Len(t, problems, 1, c.problem)
		assert.Contains(t, problems[0], c.problem)
	}
}
