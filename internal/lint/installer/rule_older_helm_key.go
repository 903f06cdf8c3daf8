package installer

import (
	"slices"

	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

var olderHelmKeyRule = rule.Rule[installation]{
	ID:       "older-helm-key",
	Severity: finding.Note,
	Check:    checkOlderHelmKey,
	Doc:      "Customizations are under `server.config`, which current argo-helm charts do not read.",
}

func checkOlderHelmKey(in installation) []rule.Problem {
	older := in.Root.Get("server", "config")
	isCustomization := func(field *yamlfile.Node) bool { return argocdcm.Resembles(field.Key()) }
	if in.Form != argocdcm.HelmValues || !slices.ContainsFunc(older.Fields(), isCustomization) {
		return nil
	}
	return []rule.Problem{{
		At:      in.At(older),
		Message: "current argo-cd charts do not read server.config",
		Fix:     "move these keys to configs.cm when you upgrade the chart",
	}}
}
