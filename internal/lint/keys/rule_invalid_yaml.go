package keys

import (
	"cmp"
	"regexp"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/lint/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

func init() {
	fileRules.Add(rule.Rule[UnreadableFile]{
		ID:       "invalid-yaml",
		Severity: finding.Error,
		Order:    50,
		Check:    checkInvalidYAML,
		Doc:      "A file in a folder has a manifest, a customization or a check's rules, is no template, and cannot be read.",
	})
}

var (
	customization = regexp.MustCompile(`resource\.customizations|resourceHealthChecks`)
	hook          = regexp.MustCompile(regexp.QuoteMeta(argocd.HookAnnotation) + `|` + regexp.QuoteMeta(argocd.HelmHookAnnotation))
	kindField     = topField("kind")
	apiVersion    = topField("apiVersion")
	healthRule    = regexp.MustCompile(`(?ms)^rules:.*\bwhen:.*\bstatus: *["']?(Healthy|Progressing|Degraded)\b`)
)

// topField matches a field at the top of a document: in block style, in indented JSON, or on one line.
func topField(name string) *regexp.Regexp {
	return regexp.MustCompile(`(?m)(^|^( {0,4}|\t)"|^\{.*\b)` + name + `"?:`)
}

// LooksLikeObject reports whether text that cannot be parsed was meant as a Kubernetes object.
func LooksLikeObject(text string) bool {
	return apiVersion.MatchString(text) && kindField.MatchString(text)
}

func looksLikeRuleFile(text string) bool {
	return kindField.MatchString(text) && healthRule.MatchString(text) && !apiVersion.MatchString(text)
}

func checkInvalidYAML(file UnreadableFile) []rule.Problem {
	isManifest := LooksLikeObject(file.Text) || hook.MatchString(file.Text)
	matters := customization.MatchString(file.Text) || looksLikeRuleFile(file.Text) || (isManifest && !file.IsLeftOut)
	if !matters {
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
