// Package keys holds lint's rules about the keys and values of argocd-cm, and about
// the ignore lists that an Application has of its own. It leaves the Lua of health
// checks to package script.
//
// [Read] gives the facts about one argocd-cm, and [Check] runs the rules on them.
// Each rule is in a file named rule_*.go.
package keys

import (
	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// Family lists the rules of this package.
var Family = rule.Family{
	Title: "Keys and values",
	Doc: "These are about `argocd-cm`, and an Application's own `ignoreDifferences`. The *blob* is the single key " +
		"`resource.customizations`, which holds the settings of many kinds. An ApplicationSet's `templatePatch` is not checked, nor " +
		"is a value with `{{` or `${` in it.",
	Rules: []rule.Any{
		unknownTypeRule, badSuffixRule, badOpenLibsRule, badValueRule, invalidYAMLRule, illegalKeyRule, notAStringRule,
		nestedValueRule, ignoredKeyRule, deadKindRule, rule.For(deadKindRule, checkDeadKindInApplication), duplicateKeyRule,
		rule.For(duplicateKeyRule, checkDuplicateKeyInApplication), shadowedRule, unknownFieldRule,
		rule.For(unknownFieldRule, checkUnknownFieldInApplication), emptyScriptRule, strayOpenLibsRule, healthAllRule,
		overlappingWildcardsRule, wildcardUnsupportedRule, rule.For(wildcardUnsupportedRule, checkWildcardInApplication),
		badJQRule, deadPathRule, managedFieldsUnusedRule, updatesNotIgnoredRule, badSwitchRule, unknownKnownTypeRule,
		badActionsRule, badIgnoreEntryRule, ignoreNotRespectedRule, frozenListRule,
	},
}

// Check runs the rules on an argocd-cm.
func Check(c *Config) []finding.Finding {
	findings := rule.Check(Family, c)
	for _, s := range c.settings {
		findings = append(findings, rule.Check(Family, s)...)
		if s.isIgnoreList() {
			list := readIgnoreList(c.Context, s.name(), s.structure)
			findings = append(findings, rule.Check(Family, list)...)
		}
	}
	return findings
}

// CheckApplication runs the rules on the ignore lists of an Application or an
// ApplicationSet. It finds nothing in any other node.
func CheckApplication(ctx rule.Context, root *yamlfile.Node) []finding.Finding {
	app, ok := readApplication(ctx, root)
	if !ok {
		return nil
	}
	findings := rule.Check(Family, app)
	for _, e := range app.entries {
		list := readIgnoreList(ctx, e.name, e.node)
		list.dropTemplates()
		findings = append(findings, rule.Check(Family, list)...)
	}
	return findings
}

// An UnreadableFile is one in a folder that is neither valid YAML nor a template.
type UnreadableFile struct {
	*kube.File
	Text  string
	Fault *yamlfile.Error
}
