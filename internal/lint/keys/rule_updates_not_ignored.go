package keys

import (
	"fmt"
	"strconv"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

var updatesNotIgnoredRule = rule.Rule[*setting]{
	ID:       "updates-not-ignored",
	Severity: finding.Warning,
	Check:    checkUpdatesNotIgnored,
	Doc:      "`ignoreResourceUpdates` is switched off.",
}

func checkUpdatesNotIgnored(s *setting) []rule.Problem {
	if s.Field != argocd.IgnoreResourceUpdates {
		return nil
	}
	version := s.config.Version
	toggle, isSet := s.config.source.Entry(updatesEnabledKey)
	enabled, err := strconv.ParseBool(toggle.Value)

	problem := rule.Problem{At: s.at(s.node), Fix: "set " + updatesEnabledKey + ` to "true"`}
	switch {
	case err == nil && !enabled:
		problem.Message = s.name() + " has no effect while " + updatesEnabledKey + " is false"
	case !isSet && !version.Has(argocd.UpdatesIgnored):
		problem.Severity = finding.Note
		problem.Message = fmt.Sprintf("on Argo CD %s, %s has no effect unless %s is set", version, s.name(), updatesEnabledKey)
	case s.GroupKind == "Pod":
		problem.Severity = finding.Note
		problem.Message = s.name() + " has no effect on a Pod that a controller made, since Argo CD does not track it"
		problem.Fix = "annotate the Pod template with " + argocd.IgnoreUpdatesAnnotation + `: "true", ` +
			`and put "# hookhealth:ignore updates-not-ignored" above this line`
	default:
		return nil
	}
	return []rule.Problem{problem}
}
