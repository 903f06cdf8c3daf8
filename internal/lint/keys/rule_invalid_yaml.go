package keys

import (
	"cmp"
	"regexp"

	"github.com/hookhealth/hookhealth/argocd"
	"github.com/hookhealth/hookhealth/internal/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

func init() {
	fileRules.Add(rule.Rule[UnreadableFile]{
		ID:       "invalid-yaml",
		Severity: finding.Error,
		Order:    50,
		Check:    checkInvalidYAML,
		Doc: "A file in a folder has a customization, a hook or a check's rules, is no template, and " +
			"cannot be read. For any other manifest it is a note.",
	})
}

var customizationOrHook = regexp.MustCompile(
	`resource\.customizations|resourceHealthChecks|` +
		regexp.QuoteMeta(argocd.HookAnnotation) + `|` + regexp.QuoteMeta(argocd.HelmHookAnnotation),
)

var (
	kindField  = regexp.MustCompile(`(?m)(^|")kind"?:`)
	apiVersion = regexp.MustCompile(`(?m)(^|")apiVersion"?:`)
	healthRule = regexp.MustCompile(`(?ms)^rules:.*\bwhen:.*\bstatus: *["']?(Healthy|Progressing|Degraded)\b`)
)

// LooksLikeObject reports whether text that cannot be parsed was meant as a Kubernetes object.
func LooksLikeObject(text string) bool {
	return apiVersion.MatchString(text) && kindField.MatchString(text)
}

func looksLikeRuleFile(text string) bool {
	return kindField.MatchString(text) && healthRule.MatchString(text) && !apiVersion.MatchString(text)
}

func checkInvalidYAML(file UnreadableFile) []rule.Problem {
	pos := file.Fault.Pos
	pos.File = file.Name
	problem := rule.Problem{At: rule.Place{Pos: pos}, Fix: cmp.Or(file.Fault.Fix, "correct the YAML")}
	switch {
	case customizationOrHook.MatchString(file.Text) || looksLikeRuleFile(file.Text):
		problem.Message = file.Fault.Problem + ", so " + file.Name + " cannot be used"
	case LooksLikeObject(file.Text):
		// It may be a template of a kind that is not recognized.
		problem.Severity = finding.Note
		problem.Message = file.Fault.Problem + ", so the objects in " + file.Name + " were not checked"
	default:
		return nil
	}
	return []rule.Problem{problem}
}
