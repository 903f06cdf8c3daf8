package installer

import (
	"slices"

	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

var operatorRevertsRule = rule.Rule[installation]{
	ID:       "operator-reverts",
	Severity: finding.Note,
	Check:    checkOperatorReverts,
	Doc:      "The operator owns this ConfigMap, and reverts edits to it.",
}

func checkOperatorReverts(in installation) []rule.Problem {
	owners := in.Root.Get("metadata", "ownerReferences")
	isOperator := func(owner *yamlfile.Node) bool { return owner.Get("kind").Text() == "ArgoCD" }
	if in.Form != argocdcm.ConfigMap || !slices.ContainsFunc(owners.Items(), isOperator) {
		return nil
	}
	return []rule.Problem{{
		At:      in.At(owners),
		Message: "the operator reverts any edit to ConfigMap " + in.Root.Get("metadata", "name").Text(),
		Fix:     "make changes in the ArgoCD resource, under spec.extraConfig",
	}}
}
