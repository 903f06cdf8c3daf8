package keys

import (
	"slices"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/suggest"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

var ignoredKeyRule = rule.Rule[*Config]{
	ID:       "ignored-key",
	Severity: finding.Error,
	Check:    checkIgnoredKey,
	Doc: "A key's prefix is misspelt, it has too few parts, or it is nested or misplaced. Argo CD passes " +
		"over it.",
}

func checkIgnoredKey(c *Config) []rule.Problem {
	return slices.Concat(nestedKeys(c), misspeltKeys(c), misplacedKeys(c))
}

func nestedKeys(c *Config) []rule.Problem {
	var problems []rule.Problem
	for _, e := range c.entries {
		if !e.isSplitAtDots() {
			continue
		}
		problems = append(problems, rule.Problem{
			At:      c.At(e.Node),
			Message: "resource.customizations never applies: the keys of argocd-cm are flat, and this one is nested",
			Fix:     "write each key whole, as in resource.customizations.health.batch_Job",
		})
	}
	return problems
}

func misspeltKeys(c *Config) []rule.Problem {
	var problems []rule.Problem
	for _, e := range c.entries {
		fix, isMisspelt := respellKey(c, e)
		if !isMisspelt {
			continue
		}
		problems = append(problems, rule.Problem{
			At:      c.At(e.Node),
			Message: "Argo CD passes over the key " + e.Key + ", so it has no effect",
			Fix:     fix,
		})
	}
	return problems
}

// respellKey returns the advice for a key, if Argo CD passes over it.
func respellKey(c *Config, e entry) (fix string, ok bool) {
	if e.Key == argocd.BlobKey || e.Key == argocd.CompareOptionsKey {
		return "", false
	}
	if near, ok := suggest.Closest(e.Key, []string{argocd.CompareOptionsKey}); ok {
		return renameTo(near), true
	}
	isPassedOver := e.parsed == argocd.Key{} && !e.hasBadSuffix
	if argocdcm.Resembles(e.Key) && e.illegal == nil && isPassedOver {
		return c.mend(e), true
	}
	return "", false
}

// misplacedKeys finds keys that stand near the mapping that they belong in.
func misplacedKeys(c *Config) []rule.Problem {
	home, nearby := homeOfKeys(c.source)
	var problems []rule.Problem
	for _, mapping := range nearby {
		for _, field := range mapping.Fields() {
			// The operator did have this field, and there is a rule for it.
			isDeadField := c.source.Form == argocdcm.Operator && field.Key() == argocdcm.DeadBlobField
			if !argocdcm.Resembles(field.Key()) || isDeadField {
				continue
			}
			problems = append(problems, rule.Problem{
				At:      c.At(field),
				Message: field.Key() + " never reaches argocd-cm from here",
				Fix:     "move it directly under " + home,
			})
		}
	}
	return problems
}

// homeOfKeys returns where the keys belong, and the mappings in which a slip of
// indentation or of memory would put them.
func homeOfKeys(source *argocdcm.Source) (home string, nearby []*yamlfile.Node) {
	root := source.Root
	switch source.Form {
	case argocdcm.HelmValues:
		configs := root.Get("configs")
		return "configs.cm", []*yamlfile.Node{root, configs, configs.Get("params"), configs.Get("cm", "data")}
	case argocdcm.Operator:
		return "spec.extraConfig", []*yamlfile.Node{root.Get("spec")}
	default:
		return "data", []*yamlfile.Node{root}
	}
}
