package lint_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/hookhealth/hookhealth/internal/lint"
	"github.com/hookhealth/hookhealth/internal/lint/linttest"
)

func TestAnExcerptHasOnlyTheFieldAtFault(t *testing.T) {
	const (
		cm  = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: argocd-cm}\ndata:\n"
		pod = "apiVersion: v1\nkind: Pod\nmetadata:\n"
	)
	for _, c := range []struct{ rule, text, want string }{
		{"unknown-hook", pod + "  annotations:\n    helm.sh/hook: 'nope' # a\n", "    helm.sh/hook: 'nope'"},
		{"unknown-hook", pod + "  annotations:\r\n    helm.sh/hook: # a\r\n      nope\r\n", "    helm.sh/hook:"},
		{"unknown-hook", pod + `  annotations: {é: b, "helm.sh/hook":"nope", c: d}`, `                      "helm.sh/hook":"nope"`},
		{"annotation-not-a-string", pod + "  annotations:\n    pin: 1234\n", "    pin: ..."},
		{"dead-kind", cm + "  resource.customizations.health.core_Pod: | # a\n    return {}\n", "  resource.customizations.health.core_Pod: |"},
		{"invalid-status", cm + "  resource.customizations.health.Pod: |\n    local a\n    return {status = 'A'}\n", "    return {status = 'A'}"},
		{"invalid-check", "kind: A\nrules:\n  - when: a.b # a\n    status: Healthy\n  - status: Healthy\n", "  - when: a.b"},
		{"invalid-check", "kind: A\nrules:\n  - when: >-\n      true &&\n      a.b\n    status: Healthy\n  - status: Healthy\n", "      a.b"},
	} {
		findings := linttest.Findings(t, lint.Options{}, "a.yaml", c.text)
		var excerpts []string
		for _, f := range findings {
			if f.Rule == c.rule {
				excerpts = append(excerpts, f.Source)
			}
		}
		assert.Equal(t, []string{c.want}, excerpts, c.text)
	}
}
