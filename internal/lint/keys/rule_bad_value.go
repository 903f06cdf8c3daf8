package keys

import (
	"errors"
	"strings"

	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

var badValueRule = rule.Rule[*Config]{
	ID:         "bad-value",
	Severity:   finding.Error,
	BreaksLoad: true,
	Check:      checkBadValue,
	Doc: "The blob, an ignore list, `knownTypeFields` or `resource.compareoptions` is invalid YAML or has " +
		"the wrong shape, or a blob entry is empty.",
}

func checkBadValue(c *Config) []rule.Problem {
	var problems []rule.Problem
	for _, f := range c.faultsIn(yamlValue) {
		cause := causeOf(c, f)
		fix := cause.Fix
		// YAML takes a wildcard that is not in quotes for an alias.
		if strings.HasPrefix(strings.TrimSpace(c.SourceLine(cause.Pos.Line)), "*") {
			fix = "put a key that starts with * in quotes"
		}
		problems = append(problems, rule.Problem{
			At:      c.AtPos(cause.Pos),
			Message: f.message(cause.Problem),
			Fix:     fix,
		})
	}
	return problems
}

// causeOf prefers our own parser's account of invalid YAML, which has the line.
func causeOf(c *Config, f fault) *yamlfile.Error {
	_, err := f.entry.Node.Embedded()
	if invalid, ok := errors.AsType[*yamlfile.Error](err); ok {
		return invalid
	}
	fix := f.Fix
	if f.Want != "" {
		fix = "write " + f.Want
	}
	return &yamlfile.Error{Pos: c.source.FaultPos(f.LoadError), Problem: f.Problem, Fix: fix}
}
