package keys

import (
	"fmt"

	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

var deadPathRule = rule.Rule[ignoreList]{
	ID:       "dead-path",
	Severity: finding.Warning,
	Check:    checkDeadPath,
	Doc: "A JSON pointer or jq expression can never select a field: no leading `/`, an unescaped `/` in an " +
		"annotation's name, a `*`, an index such as `[0]`, or a result that is no path.",
}

func checkDeadPath(list ignoreList) []rule.Problem {
	var problems []rule.Problem
	for _, pointer := range list.pointers {
		fix := fixForPointer(pointer.Text())
		if fix == "" {
			continue
		}
		problems = append(problems, rule.Problem{
			At:      list.At(pointer),
			Message: fmt.Sprintf("the pointer %q in %s selects nothing, so the field is not ignored", pointer.Text(), list.name),
			Fix:     fix,
		})
	}
	for _, q := range list.queries {
		if q.runErr == nil {
			continue
		}
		problems = append(problems, rule.Problem{
			At: list.At(q.node),
			Message: fmt.Sprintf("the jq expression %#q in %s fails when it runs (%.80s), so the field is not ignored",
				q.node.Text(), list.name, q.runErr),
			Fix: `end it in a path, such as .spec.items[] | select(.name == "a")`,
		})
	}
	return problems
}
