package keys

import (
	"fmt"

	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

var notAStringRule = rule.Rule[*Config]{
	ID:       "not-a-string",
	Severity: finding.Error,
	Check:    checkNotAString,
	Doc:      "A value is not a string. Kubernetes refuses it, and argo-helm turns a map into `map[...]`.",
}

func checkNotAString(c *Config) []rule.Problem {
	var problems []rule.Problem
	for _, e := range c.entries {
		hasOwnRule := e.illegal != nil || e.isSplitAtDots() || c.isNested(e.Node)
		if !e.matters || !e.needsQuoting || hasOwnRule {
			continue
		}
		message := "the value of " + e.Key + " is not a string, so Kubernetes refuses the whole object"
		if c.source.Form == argocdcm.HelmValues {
			message = "the chart writes the value of " + e.Key + " as Go's map[...] text, which Argo CD cannot read"
		}
		problems = append(problems, rule.Problem{At: c.At(e.Node), Message: message, Fix: makeAString(e)})
	}
	return problems
}

func makeAString(e entry) string {
	if e.Node.IsMap() || e.Node.IsList() {
		return "put | after the colon, to make the lines below it a string"
	}
	// YAML reads yes and on as true, but in quotes they are no booleans to Argo CD.
	if truth, ok := e.Node.Decode().(bool); ok {
		return fmt.Sprintf(`write "%t", in quotes`, truth)
	}
	return "put the value in quotes"
}
