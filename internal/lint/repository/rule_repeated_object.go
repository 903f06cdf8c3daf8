package repository

import (
	"fmt"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/suggest"
)

var repeatedObjectRule = rule.Rule[member]{
	ID:       "repeated-object",
	Severity: finding.Warning,
	Check:    checkRepeatedObject,
	Doc: "An Application renders two objects of one kind and name, and Argo CD drops all but the last. " +
		"With several sources that is a way to override one, and so a note.",
}

func checkRepeatedObject(m member) []rule.Problem {
	var names []string
	for _, o := range m.Replaced {
		// Another rule speaks of two Applications of one name.
		if o.Kind != argocd.ApplicationKind && o.IsSynced() {
			names = append(names, o.Subject())
		}
	}
	if names == nil {
		return nil
	}
	problem := rule.Problem{
		At:      m.at("metadata", "name"),
		Message: fmt.Sprintf("%s renders %s more than once, and Argo CD uses only the last", m.subject(), suggest.Some(names, 3)),
		Fix:     "give each a name of its own, or remove all but one",
	}
	if len(m.Sources()) > 1 {
		problem.Severity = finding.Note
	}
	return []rule.Problem{problem}
}
