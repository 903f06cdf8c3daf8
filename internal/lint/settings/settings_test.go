package settings_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint"
	"github.com/hookhealth/hookhealth/internal/lint/linttest"
)

func syncedWith(options ...string) lint.Options {
	app := &argocd.Application{}
	app.Spec.Source, app.Spec.SyncPolicy.SyncOptions = &argocd.Source{}, options
	return lint.Options{Application: app}
}

func TestAnObjectsOptionIsJudgedWithItsApplications(t *testing.T) {
	for _, c := range []struct {
		own, ofApplication string
		want               []finding.Severity
	}{
		{"Replace=false", "Replace=true", []finding.Severity{finding.Warning}},
		{"Replace=false", "PruneLast=true", nil},
		{"ServerSideApply=false", "ServerSideApply=true", nil},
		{"Prune=true", "Prune=false", nil},
		{"ApplyOutOfSyncOnly=true", "ApplyOutOfSyncOnly=true", []finding.Severity{finding.Note}},
		{"ApplyOutOfSyncOnly=true", "PruneLast=true", []finding.Severity{finding.Warning}},
	} {
		const service = "{apiVersion: v1, kind: Service, metadata: {name: a, annotations: {argocd.argoproj.io/sync-options: %s}}}"
		var got []finding.Severity
		for _, f := range linttest.Findings(t, syncedWith(c.ofApplication), "a.yaml", fmt.Sprintf(service, c.own)) {
			got = append(got, f.Severity)
		}
		assert.Equal(t, c.want, got, "%+v", c)
	}
}

const emptyPolicy = "{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: a}, spec: {syncPolicy: {}}}"

func TestAnEmptyFieldThatTheParentIgnoresDoesNoHarm(t *testing.T) {
	options := syncedWith()
	require.Len(t, linttest.Findings(t, options, "a.yaml", emptyPolicy), 1)

	options.Application.Spec.IgnoreDifferences = []argocd.IgnoredFields{{
		Resource: argocd.Resource{Group: "argoproj.io", Kind: "Application"},
		Ignore:   argocd.Ignore{JQPathExpressions: []string{".spec.syncPolicy"}},
	}}
	assert.Empty(t, linttest.Findings(t, options, "a.yaml", emptyPolicy))
}
