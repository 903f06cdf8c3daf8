// Package keys holds lint's rules about the keys and values of argocd-cm, and about
// the ignore lists that an Application has of its own. It leaves the Lua of health
// checks to package script.
//
// [Read] gives the facts about one argocd-cm, and [Check] runs the rules on them.
// Each rule is in a file named rule_*.go.
package keys

import (
	"github.com/hookhealth/hookhealth/internal/lint/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

var (
	// configRules see a whole argocd-cm.
	configRules rule.Set[*Config]
	// settingRules see each field of each kind.
	settingRules rule.Set[*setting]
	// listRules see the paths of each ignore list, in argocd-cm or in an Application.
	listRules rule.Set[ignoreList]
	// applicationRules see an Application or an ApplicationSet.
	applicationRules rule.Set[*application]
	// fileRules see a file that is not valid YAML.
	fileRules rule.Set[UnreadableFile]
)

// Family lists the rules of this package.
func Family() rule.Family {
	return rule.NewFamily("Keys and values", &configRules, &settingRules, &listRules, &applicationRules, &fileRules)
}

// Check runs the rules on an argocd-cm.
func Check(c *Config) []finding.Finding {
	findings := configRules.Check(c)
	for _, s := range c.settings {
		findings = append(findings, settingRules.Check(s)...)
		if s.isIgnoreList() {
			list := readIgnoreList(c.Context, s.name(), s.structure)
			findings = append(findings, listRules.Check(list)...)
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
	findings := applicationRules.Check(app)
	for _, e := range app.entries {
		list := readIgnoreList(ctx, e.name, e.node)
		list.dropTemplates()
		findings = append(findings, listRules.Check(list)...)
	}
	return findings
}

// An UnreadableFile is one in a folder that is neither valid YAML nor a template.
type UnreadableFile struct {
	Name, Text string
	Fault      *yamlfile.Error
	// IsLeftOut is set if Argo CD does not take the file for a manifest.
	IsLeftOut bool
}

// CheckUnreadable runs the rules on a file that has no document to read.
func CheckUnreadable(file UnreadableFile) []finding.Finding {
	return fileRules.Check(file)
}
