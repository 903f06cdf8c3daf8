package testcases

import (
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/generator"
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/eval/ruleset"
)

// bundleOf returns the checks that the configured scripts can have come from. A config
// has no rules, but it may hold hookhealth's own scripts, whose rules are known.
func bundleOf(options Options) (*generator.Bundle, error) {
	configOnly := options.Config != "" && !options.MergeBundle
	switch {
	case configOnly && options.Cover:
		return generator.NewBundle(slices.Concat(health.Builtin(), health.Optional()))
	case configOnly:
		return generator.NewBundle(nil)
	case options.Bundle != nil:
		return options.Bundle, nil
	}
	return generator.NewBundle(health.Builtin())
}

// rulesBehind returns the rules of each script that is the bundle's.
func rulesBehind(scripts *argocdcm.Scripts, bundle *generator.Bundle) map[*argocdcm.Script]*ruleset.Set {
	compiled := bundle.Customizations()
	rules := map[*argocdcm.Script]*ruleset.Set{}
	for _, script := range scripts.All() {
		check, ok := bundle.Check(script.GroupKind)
		if ok && isSameScript(script.Source, compiled[script.GroupKind].Health) {
			rules[script] = ruleset.New(check, script.Options)
		}
	}
	return rules
}

// isSameScript overlooks white space, which editors and YAML formatters change in a config.
func isSameScript(a, b string) bool {
	return slices.Equal(strings.Fields(a), strings.Fields(b))
}

// findRule records which rule answered, if the script has rules and anything is going
// to read that. A failed case then points at the rule, and not at generated Lua.
func (r *runner) findRule(o *outcome, obj map[string]any) {
	rules, hasRules := r.rules[o.script]
	isWanted := r.Cover || !o.OK
	if !hasRules || !isWanted || o.Error != "" {
		return
	}
	answer, err := rules.Answered(obj, o.Got)
	if err != nil {
		// The case stands, and counts towards no rule.
		return
	}
	// If Healthy was held back, neither rule has given its own status.
	if !answer.IsHeldBack() {
		o.rule = answer.Rule + 1
	}

	rule := rules.Rules[answer.Rule]
	if !o.OK && o.Script.File == "" && rule.File != "" {
		o.Script = Position{File: rule.File, Line: rule.Line}
	}
}
