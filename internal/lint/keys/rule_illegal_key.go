package keys

import (
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

var illegalKeyRule = rule.Rule[*Config]{
	ID:       "illegal-key",
	Severity: finding.Error,
	Check:    checkIllegalKey,
	Doc: "A key has a `*`, a `/` or another character that no ConfigMap can hold. The operator makes such " +
		"keys from wildcards.",
}

func checkIllegalKey(c *Config) []rule.Problem {
	var problems []rule.Problem
	for _, e := range c.entries {
		if !e.matters || e.illegal == nil {
			continue
		}
		problem := rule.Problem{
			At:      c.At(e.Node),
			Message: e.illegal.Problem + ", so it cannot be applied",
			Fix:     e.illegal.Fix,
		}
		if argocdcm.Resembles(e.Key) {
			problem.Fix = c.mend(e)
		}
		if c.source.Form == argocdcm.Operator {
			problem.Message = e.illegal.Problem + ", so the operator cannot write argocd-cm"
		}
		problems = append(problems, problem)
	}
	return problems
}
