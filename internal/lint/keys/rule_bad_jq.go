package keys

import (
	"fmt"

	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

var badJQRule = rule.Rule[ignoreList]{
	ID:       "bad-jq",
	Severity: finding.Error,
	Check:    checkBadJQ,
	Doc:      "A jq expression does not compile, which breaks diffing for every kind.",
}

func checkBadJQ(list ignoreList) []rule.Problem {
	var problems []rule.Problem
	for _, q := range list.queries {
		if q.compileErr == nil {
			continue
		}
		problems = append(problems, rule.Problem{
			At: list.At(q.node),
			Message: fmt.Sprintf("the jq expression %#q in %s does not compile (%v), which breaks diffing for every kind",
				q.node.Text(), list.name, q.compileErr),
			Fix: `correct it; a name with a dot, dash or slash is written as ["name"]`,
		})
	}
	return problems
}
