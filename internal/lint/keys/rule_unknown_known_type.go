package keys

import (
	"fmt"
	"regexp"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

var unknownKnownTypeRule = rule.Rule[*setting]{
	ID:       "unknown-known-type",
	Severity: finding.Warning,
	Check:    checkUnknownKnownType,
	Doc:      "`knownTypeFields` names a type that Argo CD does not have.",
}

var knownType = regexp.MustCompile(`^(core/v1/[A-Z]\w+|core/Quantity|meta/v1/Duration)$`)

func checkUnknownKnownType(s *setting) []rule.Problem {
	if s.Field != argocd.KnownTypeFields {
		return nil
	}
	var problems []rule.Problem
	for _, item := range s.structure.Items() {
		name := item.GetFold("type")
		if !item.IsMap() || knownType.MatchString(name.Text()) {
			continue
		}
		problems = append(problems, rule.Problem{
			At:      s.at(name),
			Message: fmt.Sprintf("%s names the type %q, which Argo CD lacks and only logs", s.name(), name.Text()),
			Fix:     "use a type of core/v1 such as core/v1/PodSpec, or core/Quantity or meta/v1/Duration",
		})
	}
	return problems
}
