package keys

import (
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

var badOpenLibsRule = rule.Rule[*Config]{
	ID:         "bad-open-libs",
	Severity:   finding.Error,
	BreaksLoad: true,
	Check:      checkBadOpenLibs,
	Doc:        "`useOpenLibs` is no boolean, as with a line break after `true`.",
}

func checkBadOpenLibs(c *Config) []rule.Problem {
	var problems []rule.Problem
	for _, f := range c.faultsIn(openLibsValue) {
		problems = append(problems, rule.Problem{
			At:      c.At(f.entry.Node),
			Message: f.message(f.Problem),
			Fix:     f.Fix,
		})
	}
	return problems
}
