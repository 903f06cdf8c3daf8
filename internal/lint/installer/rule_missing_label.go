package installer

import (
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

var missingLabelRule = rule.Rule[installation]{
	ID:       "missing-label",
	Severity: finding.Error,
	Check:    checkMissingLabel,
	Doc: "An `argocd-cm` read from a cluster lacks the `part-of` label, without which Argo CD cannot see it. " +
		"Any other file may be a patch, which needs none.",
}

func checkMissingLabel(in installation) []rule.Problem {
	const label = argocd.PartOfLabel
	if in.Form != argocdcm.ConfigMap {
		return nil
	}
	metadata := in.Root.Get("metadata")
	isFromCluster := metadata.Get("uid").Exists() && metadata.Get("name").Text() == argocd.ConfigMapName
	if !isFromCluster || metadata.Get("labels", label).Text() == "argocd" {
		return nil
	}
	return []rule.Problem{{
		At:      in.At(metadata),
		Message: "Argo CD cannot see ConfigMap argocd-cm without its label, and reports that it is not found",
		Fix:     "add the label " + label + ": argocd",
	}}
}
