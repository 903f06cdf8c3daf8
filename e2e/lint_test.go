package e2e

import (
	"slices"
	"strings"
	"testing"

	"github.com/argoproj/argo-cd/v3/util/argo/normalizers"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint"
	"github.com/hookhealth/hookhealth/internal/lint/linttest"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

func TestArgoCDRejectsWhatLintSaysItWill(t *testing.T) {
	var fatal []string
	for _, family := range lint.Families() {
		for _, rule := range family.Table() {
			if rule.BreaksLoad {
				fatal = append(fatal, rule.ID)
			}
		}
	}
	tried := map[bool]int{}
	for _, e := range linttest.Examples(t, "../internal/lint/testdata") {
		file, err := yamlfile.Parse(e.Name, []byte(e.Text))
		require.NoError(t, err)
		source, err := argocdcm.One(file)
		if err != nil || e.Rule == "not-a-string" { // manifests alone, or no ConfigMap that can exist
			continue
		}
		overrides, err := argoLoad(t, source.Data())
		tried[err != nil]++
		assert.Equal(t, slices.Contains(fatal, e.Rule), err != nil, "%s: %v", e.Name, err)

		_, err = normalizers.NewIgnoreNormalizer(nil, overrides, normalizers.IgnoreNormalizerOpts{})
		assert.Equal(t, e.Rule == "bad-jq", err != nil, "%s: %v", e.Name, err)
	}
	require.GreaterOrEqual(t, tried[true], len(fatal))
	t.Logf("%d rejected, %d accepted", tried[true], tried[false])
}

func TestLintAcceptsArgoCDsOwnDeletionMessages(t *testing.T) {
	linted := map[string]bool{}
	for _, f := range readFixtures(t, corpus(t)) {
		if linted[f.script] || !strings.Contains(f.script, "deletionMessage") {
			continue
		}
		linted[f.script] = true
		config := configWith(t, "example.com/Queue", f.script)
		// Some do crash, which another test confirms in Argo CD's VM.
		findings := linttest.Findings(t, lint.Options{Version: linked, Disabled: []string{"crashes-without-field"}}, "cm.yaml", string(config))
		assert.False(t, finding.Report{Findings: findings}.Fails(), "%s: %v", f.path, findings)
	}
	t.Logf("%d scripts", len(linted))
}
