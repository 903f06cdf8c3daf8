package keys

import (
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

var unknownTypeRule = rule.Rule[*Config]{
	ID:         "unknown-type",
	Severity:   finding.Error,
	BreaksLoad: true,
	Check:      checkUnknownType,
	Doc:        "A key's type is misspelt, or in the wrong case.",
}

func checkUnknownType(c *Config) []rule.Problem {
	var problems []rule.Problem
	for _, f := range c.faultsIn(keyField) {
		problems = append(problems, rule.Problem{
			At:      c.At(f.entry.Node),
			Message: f.message(f.Problem),
			Fix:     c.mend(f.entry),
		})
	}
	return problems
}
