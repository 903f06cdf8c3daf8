package installer

import (
	"slices"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

var presetReplacedRule = rule.Rule[installation]{
	ID:       "preset-replaced",
	Severity: finding.Note,
	Check:    checkPresetReplaced,
	Doc: "Helm values set `ignoreResourceUpdates.all` without `/status`, " +
		"which replaces the chart's own entry.",
}

func checkPresetReplaced(in installation) []rule.Problem {
	preset := argocd.Key{Field: argocd.IgnoreResourceUpdates, GroupKind: "*/*"}
	entry, isSet := in.Entry(preset.String())
	keepsStatus := slices.Contains(in.loaded[preset.GroupKind].IgnoreResourceUpdates.JSONPointers, "/status")
	if in.Form != argocdcm.HelmValues || !isSet || keepsStatus {
		return nil
	}
	return []rule.Problem{{
		At:      in.At(entry.Node),
		Message: entry.Key + " replaces the chart's own entry, so every change of status refreshes an Application",
		Fix:     "add /status under jsonPointers",
	}}
}
