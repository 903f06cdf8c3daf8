package health_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/health"
)

func TestFluxEntriesAreFoundInEveryWrapping(t *testing.T) {
	const entries = "[{apiVersion: a.io/v1, kind: Db, current: x}]"
	const resource = "{apiVersion: flux/v1, kind: Kustomization, spec: {healthCheckExprs: " + entries + "}}"
	for _, text := range []string{
		entries,
		"healthCheckExprs: " + entries,
		resource,
		"kind: List\nitems: [" + resource + "]",
		"{apiVersion: rbac/v1, kind: Role, rules: [{verbs: [get]}]}\n---\n" + resource,
	} {
		checks, err := health.Parse("r.yaml", []byte(text))
		require.NoError(t, err, text)
		require.Len(t, checks, 1, text)
		assert.Equal(t, health.GroupKind("a.io/Db"), checks[0].GroupKind)
	}
}

func TestFluxRulesComeInFluxsOrder(t *testing.T) {
	checks, err := health.Parse("r.yaml", []byte("- {apiVersion: a.io/v1, current: c, failed: f, inProgress: p}"))
	require.NoError(t, err)
	assert.Equal(t, health.GroupKind("a.io/*"), checks[0].GroupKind)
	assert.Contains(t, checks[0].Rules[0].When.Text, "status.observedGeneration != metadata.generation")

	type rule struct {
		when        string
		matchErrors bool
		status      health.Status
	}
	var got []rule
	for _, r := range checks[0].Rules[1:] {
		got = append(got, rule{r.When.Text, r.MatchErrors, r.Status})
	}
	assert.Equal(t, []rule{
		{"p", true, health.Progressing},
		{"f", false, health.Degraded},
		{"f", true, health.Progressing},
		{"c", false, health.Healthy},
		{"", false, health.Progressing},
	}, got)
}

func TestAMisspeltFluxKeyIsAnError(t *testing.T) {
	const resource = "{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, spec: {KEY: []}}"
	parse := func(text, key string) error {
		_, err := health.Parse("r.yaml", []byte(strings.Replace(text, "KEY", key, 1)))
		return err
	}
	for _, key := range []string{
		"healthCheckExpr", "healthcheckExprs", "healthChecksExprs", "helthCheckExprs", "health_check_exprs", "healthCheckExpressions",
	} {
		for _, text := range []string{resource, "{kind: List, items: [" + resource + "]}", "KEY: []", "spec: {KEY: []}"} {
			require.ErrorContains(t, parse(text, key), `unknown field "`+key+`"; did you mean healthCheckExprs?`, text)
		}
	}
	require.NoError(t, parse(resource, "healthChecks"))
	require.NoError(t, parse("{apiVersion: a.io/v1, kind: Probe, spec: {KEY: x}}", "healthCheckExpr"))
}

func TestFluxMistakesAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"- {apiVersion: a.io, kind: A, current: x}":   `r.yaml:1:4: apiVersion is "a.io"; want one such as`,
		"- {apiVersion: A/v1, kind: A, current: x}":   `apiVersion is "A/v1"`,
		"- {apiVersion: v1, kind: 'a b', current: x}": `kind is "a b"; want a kind`,
		"- {apiVersion: v1, current: x}":              "no wildcard for the core group alone; name a kind",
		"- {apiVersion: v1, kind: Pod}":               "needs a current expression",
		"- {kind: A, rules: []}":                      "this is a list of checks; separate them with ---",
	} {
		_, err := health.Parse("r.yaml", []byte(text))
		assert.ErrorContains(t, err, want)
	}
}
