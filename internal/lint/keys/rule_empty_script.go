package keys

import (
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

var emptyScriptRule = rule.Rule[*setting]{
	ID:       "empty-script",
	Severity: finding.Warning,
	Check:    checkEmptyScript,
	Doc:      "A script is empty. That does not switch a check off: Argo CD goes on to its own.",
}

func checkEmptyScript(s *setting) []rule.Problem {
	if !s.isEmptyScript() {
		return nil
	}
	message := s.name() + " is empty, and so has no effect"
	if _, ok := s.config.Catalog().Lookup(s.GroupKind); ok {
		message += ": it does not switch off Argo CD's own check for " + string(s.GroupKind)
	}
	return []rule.Problem{{
		At:      s.at(s.node),
		Message: message,
		Fix:     `remove it; to switch a check off, write: return {status = "Healthy"}`,
	}}
}
