package installer

import (
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

var operatorDeadFieldRule = rule.Rule[installation]{
	ID:       "operator-dead-field",
	Severity: finding.Error,
	Check:    checkOperatorDeadField,
	Doc:      "An `ArgoCD` resource has `spec.resourceCustomizations`, which the operator has not read since its 0.8.",
}

func checkOperatorDeadField(in installation) []rule.Problem {
	if in.DeadBlob == nil {
		return nil
	}
	return []rule.Problem{{
		At:      in.At(in.DeadBlob),
		Message: "the operator has not read spec.resourceCustomizations since its 0.8, so nothing in it reaches argocd-cm",
		Fix:     "move its text to the key " + argocd.BlobKey + " in spec.extraConfig",
	}}
}
