package schema

import (
	"fmt"

	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

var unreadableCRDRule = rule.Rule[keyed]{
	ID:       "unreadable-crd",
	Severity: finding.Note,
	Check:    checkUnreadableCRD,
	Doc:      "The CRD of a check or an ignore list is one that Kubernetes would refuse, so they are not compared.",
}

func checkUnreadableCRD(k keyed) []rule.Problem {
	_, err := k.CRDs.Root(k.Kind)
	if err == nil {
		return nil
	}
	return []rule.Problem{{
		At:      k.At,
		Message: fmt.Sprintf("%s is not compared with the CRD for %s, which cannot be read: %v", k.Name, k.Kind, err),
		Fix:     "correct the CRD",
	}}
}
