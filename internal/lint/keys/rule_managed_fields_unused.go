package keys

import (
	"strings"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/kube/kinds"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

var managedFieldsUnusedRule = rule.Rule[*setting]{
	ID:       "managed-fields-unused",
	Severity: finding.Warning,
	Check:    checkManagedFieldsUnused,
	Doc: "`managedFieldsManagers` is under a bare core kind or a partial wildcard, where Argo CD does not " +
		"look.",
}

func checkManagedFieldsUnused(s *setting) []rule.Problem {
	if s.Field != argocd.IgnoreDifferences || s.GroupKind == allKinds {
		return nil
	}
	managers := s.structure.GetFold("managedFieldsManagers")
	if len(managers.Items()) == 0 {
		return nil
	}
	isBareCoreKind := !strings.Contains(string(s.GroupKind), "/") && kinds.IsBuiltin(s.GroupKind)
	var fix string
	switch {
	case s.GroupKind.IsGlob():
		fix = "move them to an entry for each kind"
	case isBareCoreKind:
		fix = s.moveTo(s.Key)
	default:
		return nil
	}
	return []rule.Problem{{
		At: s.at(managers),
		Message: "the managers in " + s.name() + " are never ignored: " +
			"Argo CD looks for them only under an exact group/Kind, or under all",
		Fix: fix,
	}}
}
