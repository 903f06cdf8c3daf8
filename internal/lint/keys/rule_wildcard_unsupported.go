package keys

import (
	"fmt"
	"strings"

	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

var wildcardUnsupportedRule = rule.Rule[*setting]{
	ID:       "wildcard-unsupported",
	Severity: finding.Warning,
	Check:    checkWildcardUnsupported,
	Doc:      "`actions` and `knownTypeFields` take no wildcard, nor do `name` and `namespace` in an Application's `ignoreDifferences`.",
}

func checkWildcardUnsupported(s *setting) []rule.Problem {
	if !needsExactKind(s.Field) || !s.GroupKind.IsGlob() || s.isNested {
		return nil
	}
	return []rule.Problem{{
		At:      s.at(s.node),
		Message: fmt.Sprintf("%s never applies: Argo CD looks %s up by exact kind", s.name(), s.Field),
		Fix:     oneForEachKind,
	}}
}

func checkWildcardInApplication(app *application) []rule.Problem {
	var problems []rule.Problem
	for _, e := range app.entries {
		for _, field := range []*yamlfile.Node{e.node.Get("name"), e.node.Get("namespace")} {
			if !strings.Contains(field.Text(), "*") || isTemplate(field) {
				continue
			}
			problems = append(problems, rule.Problem{
				At:      app.At(field),
				Message: fmt.Sprintf("%s never applies: Argo CD takes the %s %q literally", e.name, field.Key(), field.Text()),
				Fix:     fmt.Sprintf("remove %[1]s to cover every %[1]s, or write an entry for each", field.Key()),
			})
		}
	}
	return problems
}
