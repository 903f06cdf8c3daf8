// Package installer holds lint's rules about the way in which argocd-cm is
// installed: as a ConfigMap, a patch, Helm values or the operator's resource.
// Package keys checks what is in it.
//
// Start with [Check]. Each rule is in a file named rule_*.go.
package installer

import (
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

// An installation is one argocd-cm, in the form in which the user keeps it.
type installation struct {
	rule.Context
	*argocdcm.Source
	loaded argocd.Customizations
}

// Family lists the rules of this package.
var Family = rule.Family{
	Title: "Installers",
	Doc:   "These are about the file that holds `argocd-cm`.",
	Rules: []rule.Any{
		missingLabelRule, tooLargeRule, operatorRevertsRule, operatorDeadFieldRule, olderHelmKeyRule, presetReplacedRule,
		blobReplacedRule,
	},
}

// Check runs the rules on an argocd-cm, given what Argo CD would load from it.
func Check(ctx rule.Context, source *argocdcm.Source, loaded argocd.Customizations) []finding.Finding {
	return rule.Check(Family, installation{Context: ctx, Source: source, loaded: loaded})
}
