package repository

import (
	"fmt"

	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

var duplicateApplicationRule = rule.Rule[member]{
	ID:       "duplicate-application",
	Severity: finding.Error,
	Check:    checkDuplicateApplication,
	Doc:      "Two Applications of one Argo CD have the same name and namespace, so only one of them can exist.",
}

func checkDuplicateApplication(m member) []rule.Problem {
	first := m.first[m.key()]
	if first == m.Application {
		return nil
	}
	where := fmt.Sprintf("by both %s and %s", first.DefinedBy, m.DefinedBy)
	if first.DefinedBy == m.DefinedBy {
		where = "twice by " + m.DefinedBy
	}
	return []rule.Problem{{
		At:      m.at("metadata", "name"),
		Message: fmt.Sprintf("%s is defined %s, and only one of the two can exist", m.subject(), where),
		Fix:     "give each a name of its own, or remove one",
	}}
}
