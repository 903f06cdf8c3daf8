package override

import (
	"fmt"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/suggest"
)

var wildcardHidesBuiltinsRule = rule.Rule[subject]{
	ID:       "wildcard-hides-builtins",
	Severity: finding.Warning,
	Check:    checkWildcardHidesBuiltins,
	Doc:      "A wildcard answers in place of two or more checks that Argo CD ships. It outranks even one that names the kind.",
}

func checkWildcardHidesBuiltins(s subject) []rule.Problem {
	// The rule health-all reports this one.
	isHealthAll := s.Kind == "*/*" && !s.InRuleFile
	if len(s.hidden) < 2 || isHealthAll {
		return nil
	}
	return []rule.Problem{{
		At: s.At,
		Message: fmt.Sprintf("the check for %s hides %d checks that Argo CD %s ships: %s",
			s.Kind, len(s.hidden), s.Version, someKinds(s.hidden)),
		Fix: "narrow the wildcard, or name the kinds that Argo CD has no check for",
	}}
}

// someKinds lists the kinds of the first few checks.
func someKinds(checks []argocd.Builtin) string {
	var names []string
	for _, check := range checks {
		names = append(names, string(check.GroupKind))
	}
	return suggest.Some(names, 5)
}
