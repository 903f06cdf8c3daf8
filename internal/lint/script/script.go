// Package script holds lint's rules about Lua: health scripts, and the scripts
// of actions.
//
// Start with [Check]. It compiles a script, follows its paths with package flow
// and runs it on made-up objects, and the rules read what came of that. Each rule is
// in a file named rule_*.go.
package script

import (
	"fmt"
	"slices"

	"github.com/hookhealth/hookhealth/generator"
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/kube/kinds"
	"github.com/hookhealth/hookhealth/internal/lint/flow"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/lint/schema"
	"github.com/hookhealth/hookhealth/lua"
	"github.com/hookhealth/hookhealth/lua/luaast"
)

// Family lists the rules of this package.
var Family = rule.Family{
	Title: "Scripts",
	Doc: "These are about Lua. A health script is run on objects that are made up from the fields and strings that it names, so a " +
		"branch that needs another string is not reached. A search that meets a limit says so in a note. Actions are read, and " +
		"never run.",
	Rules: []rule.Any{
		luaSyntaxRule, closedLibraryRule, unsetGlobalRule, unmadeTableRule, invalidStatusRule, badMessageRule, noStatusRule,
		crashesWhenNewRule, crashesWithoutFieldRule, listWithHolesRule, healthyWhenNewRule,
		neverDegradedRule, rule.For(neverDegradedRule, checkMissedFailure), degradedOnRetryRule,
		ignoresStatusRule, ignoresSyncRule, conditionOrderRule, pairsOrderRule, actionResultRule,
	},
}

// Check runs the rules on a health script, from an argocd-cm that is kept in some form.
// The script is one of all, which say whether a wildcard answers for a kind.
func Check(ctx rule.Context, script *argocdcm.Script, all argocd.Customizations, form argocdcm.Form, known schema.Known) []finding.Finding {
	s := readSource(ctx, script)
	s.form = form
	findings := rule.Check(Family, s)
	if s.syntaxError != nil {
		return findings
	}
	c := readCode(s)
	p := readProgram(c, all, known.CRDs)
	findings = slices.Concat(findings, rule.Check(Family, c), rule.Check(Family, p))
	if !isWritten(p) {
		return findings
	}
	reader := schema.Reader{Kind: s.GroupKind, Name: "the check for " + string(s.GroupKind), Effect: "it is always nil", Reads: p.reads}
	return slices.Concat(findings, rule.Check(Family, p.sampled), known.Check(reader))
}

// CheckCompiled runs the rules that judge only a check's answers, on the Lua of a rule file.
func CheckCompiled(at rule.Place, kind health.GroupKind, source string) []finding.Finding {
	script := argocdcm.ScriptInFile(kind, at.File, source, lua.Options{OpenLibs: true})
	// Whether a wildcard answers for a kind depends on the other checks of the bundle.
	runs := runSamples(script, func(gk health.GroupKind) bool { return gk == kind })
	return rule.Check(Family, sampled{kind: kind, at: func(int) rule.Place { return at }, isRuleFile: true, runs: runs})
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

// The phrases that several rules share.
const (
	emptyResult = "an empty result, which lets a sync hook succeed and hides a failure"
	giveAStatus = `end every path with a status, such as: return {status = "Progressing", message = "..."}`
)

// sayf starts a message with the script that it is about, since JSON and annotations
// show no excerpt.
func (s source) sayf(format string, args ...any) string {
	script := "the check"
	if s.isAction {
		script = s.Origin
	}
	return fmt.Sprintf("in %s for %s, ", script, s.GroupKind) + fmt.Sprintf(format, args...)
}

func (s source) isDiscovery() bool { return s.isAction && s.Origin == "discovery.lua" }

// failure says what a user sees when the script fails.
func (s source) failure() string {
	switch {
	case s.isDiscovery():
		return "no action is listed"
	case s.isAction:
		return "the action changes nothing"
	}
	return "the object reads Unknown"
}

func (s source) failsHere() string {
	return "the script fails whenever it gets here, and " + s.failure()
}

// aNewObject describes an object of the script's kind that was just created.
func (p *program) aNewObject() string {
	if kinds.StartsWithStatus(p.GroupKind) {
		return "an object whose status is still empty"
	}
	return "an object that has no status yet"
}

// wrongTypeConsequence says what this version of Argo CD does with a status or
// message that is no string.
func (p *program) wrongTypeConsequence() string {
	if p.Version.Has(argocd.LenientResults) {
		return "so Argo CD takes it for " + emptyResult
	}
	return "so the script fails, and the object reads Unknown"
}
