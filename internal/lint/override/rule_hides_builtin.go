package override

import (
	"fmt"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

const hidesBuiltin = "hides-builtin"

var hidesBuiltinRule = rule.Rule[subject]{
	ID:       hidesBuiltin,
	Severity: finding.Note,
	Check:    checkHidesBuiltin,
	Doc: "A script or a rule file answers in place of a check that Argo CD ships. If yours only exempts a few objects, annotate " +
		"those with `argocd.argoproj.io/ignore-healthcheck: \"true\"` instead (from 2.14), although a sync then still waits for them.",
}

func checkHidesBuiltin(s subject) []rule.Problem {
	if len(s.hidden) != 1 {
		return nil
	}
	check := s.hidden[0]
	message := fmt.Sprintf("the check for %s hides Argo CD's own", s.Kind)
	if check.GroupKind != s.Kind {
		message += " for " + string(check.GroupKind)
	}
	fix := "remove it if Argo CD's will do"
	if check.File != "" {
		fix = "remove it if " + check.File + " will do"
	}
	return []rule.Problem{{
		At:      s.At,
		Message: message + age(check),
		Fix:     fix + `; to keep it, put "# hookhealth:ignore ` + hidesBuiltin + `" above this line`,
	}}
}

func age(check argocd.Builtin) string {
	switch check.Since {
	case "":
		return ", which is in the source that you gave"
	case argocd.Oldest().String():
		return ", built in since " + check.Since + " or earlier"
	default:
		return ", built in since " + check.Since
	}
}
