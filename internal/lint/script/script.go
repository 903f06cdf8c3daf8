// Package script holds lint's rules about Lua: health scripts, and the scripts
// of actions.
//
// Start with [Check]. It compiles a script, follows its paths with package flow
// and runs it on made-up objects, and the rules read what came of that. Each rule is
// in a file named rule_*.go.
package script

import (
	"slices"

	"github.com/hookhealth/hookhealth/generator"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/lint/finding"
	"github.com/hookhealth/hookhealth/internal/lint/flow"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/lint/schema"
	"github.com/hookhealth/hookhealth/lua/luaast"
)

// Family lists the rules of this package.
var Family = rule.Family{Title: "Scripts", Rules: []rule.Any{
	luaSyntaxRule, closedLibraryRule, unsetGlobalRule, unmadeTableRule, invalidStatusRule, badMessageRule, noStatusRule,
	crashesWhenNewRule, crashesWithoutFieldRule, healthyWhenNewRule, neverDegradedRule, ignoresStatusRule,
	conditionOrderRule, pairsOrderRule, actionResultRule,
}}

// Check runs the rules on a health script, from an argocd-cm that is kept in some form.
func Check(ctx rule.Context, script *argocdcm.Script, form argocdcm.Form, known schema.Known) []finding.Finding {
	s := readSource(ctx, script)
	s.form = form
	findings := rule.Check(Family, s)
	if s.syntaxError != nil {
		return findings
	}
	c := readCode(s)
	p := readProgram(c, known.CRDs)
	findings = slices.Concat(findings, rule.Check(Family, c), rule.Check(Family, p))
	if !isWritten(p) {
		return findings
	}
	reader := schema.Reader{Kind: s.GroupKind, Name: "the check for " + string(s.GroupKind), Effect: "it is always nil", Reads: p.reads}
	return slices.Concat(findings, known.Check(reader))
}

// CheckAction runs the rules on a discovery.lua or an action.lua. Package keys
// reports one that does not compile.
func CheckAction(ctx rule.Context, script *argocdcm.Script) []finding.Finding {
	s := readSource(ctx, script)
	s.isAction = true
	if s.syntaxError != nil {
		return nil
	}
	return rule.Check(Family, readCode(s))
}

func isAction(c *code) bool { return c.isAction }

// isWritten reports whether a person wrote the script. Package rulefile speaks for the others.
func isWritten(p *program) bool { return !generator.IsGenerated(p.Source) }

// DefersToGo reports whether some path through a script returns nil, where that
// leaves the answer to Argo CD's check in Go.
func DefersToGo(script *argocdcm.Script) bool {
	if !nilGoesToGoCheck(script) {
		return false
	}
	chunk, err := luaast.Parse(script.Source, "")
	returnsNil := func(f flaw) bool { return f.kind == returnsNothing }
	return err == nil && slices.ContainsFunc(findFlaws(flow.Returns(chunk)), returnsNil)
}
