package keys

import (
	"cmp"
	"regexp"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

var invalidYAMLRule = rule.Rule[UnreadableFile]{
	ID:       "invalid-yaml",
	Severity: finding.Error,
	Check:    checkInvalidYAML,
	Doc:      "A file in a folder has a manifest, a customization or a check's rules, is no template, and cannot be read.",
}

var (
	customization = regexp.MustCompile(`resource\.customizations|resourceHealthChecks`)
	hook          = regexp.MustCompile(regexp.QuoteMeta(argocd.HookAnnotation) + `|` + regexp.QuoteMeta(argocd.HelmHookAnnotation))
	healthRule    = regexp.MustCompile(`(?ms)^rules:.*\bwhen:.*\bstatus: *["']?(Healthy|Progressing|Degraded)\b`)
)

// Matters reports whether the text of a file that cannot be read has anything for lint in it.
func Matters(file *kube.File, text string) bool {
	isManifest := kube.LooksLikeObject(text) || hook.MatchString(text)
	isRuleFile := kube.HasField(text, "kind") && healthRule.MatchString(text) && !kube.HasField(text, "apiVersion")
	return customization.MatchString(text) || isRuleFile || (isManifest && !file.IsLeftOut())
}

func checkInvalidYAML(file UnreadableFile) []rule.Problem {
	if !Matters(file.File, file.Text) {
		return nil
	}
	pos := file.Fault.Pos
	pos.File = file.Name
	return []rule.Problem{{
		At:      rule.Place{Pos: pos},
		Message: file.Fault.Problem + ", so " + file.Name + " cannot be used",
		Fix:     cmp.Or(file.Fault.Fix, "correct the YAML"),
	}}
}
