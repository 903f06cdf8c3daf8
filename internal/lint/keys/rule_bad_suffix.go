package keys

import (
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

var badSuffixRule = rule.Rule[*Config]{
	ID:         "bad-suffix",
	Severity:   finding.Error,
	BreaksLoad: true,
	Check:      checkBadSuffix,
	Doc:        "A key ends in nothing, or has two underscores.",
}

func checkBadSuffix(c *Config) []rule.Problem {
	var problems []rule.Problem
	for _, f := range c.faultsIn(keySuffix) {
		problems = append(problems, rule.Problem{
			At:      c.At(f.entry.Node),
			Message: f.message(f.Problem),
			Fix:     c.mend(f.entry),
		})
	}
	return problems
}
