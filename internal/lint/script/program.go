package script

import (
	"slices"
	"strings"
	"sync"

	"github.com/yuin/gopher-lua/ast"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/kube/crd"
	"github.com/hookhealth/hookhealth/internal/kube/kinds"
	"github.com/hookhealth/hookhealth/internal/lint/flow"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/lua"
	"github.com/hookhealth/hookhealth/lua/luaast"
)

// A source is a script as it is written.
type source struct {
	rule.Context
	*argocdcm.Script
	// syntaxError is nil if the script compiles.
	syntaxError *lua.Error
	form        argocdcm.Form
	isAction    bool
	lines       []string
}

func readSource(ctx rule.Context, script *argocdcm.Script) source {
	_, err := script.Compiled()
	// An ignore comment above the script's key covers all of its lines.
	return source{
		Context: ctx.Under(script.Pos(0)), Script: script, syntaxError: argocdcm.FailureOf(err),
		lines: slices.Collect(strings.Lines(script.Source)),
	}
}

// atLine returns the place of a line of the script. Line 0 is the script as a whole.
func (s source) atLine(line int) rule.Place {
	return s.AtLine(s.Pos(line), s.lines, line)
}

// A code is what can be read from a health script or an action that compiles.
type code struct {
	source
	chunk     []ast.Stmt
	names     names
	variables variables
	unmade    []flow.Unmade
}

func readCode(s source) *code {
	chunk, _ := luaast.Parse(s.Source, "") // The script compiled, so it parses.
	c := &code{source: s, chunk: chunk, names: readNames(chunk), variables: readVariables(chunk, s.Version)}
	c.unmade = flow.UnmadeTables(chunk, c.variables.own)
	return c
}

// isBrokenAt reports whether a line depends on a variable that has no value, or on a
// library that cannot be required. The rules about those explain what goes wrong there.
func (c *code) isBrokenAt(line int) bool {
	isBadRequire := func(call *ast.FuncCallExpr) bool { return call.Line() == line && cannotBeRequired(requiredBy(call)) }
	if slices.ContainsFunc(c.names.calls, isBadRequire) {
		return true
	}
	for _, mentions := range c.variables.unset {
		if slices.ContainsFunc(mentions, func(m mention) bool { return m.line == line && m.use >= returned }) {
			return true
		}
	}
	return slices.ContainsFunc(c.unmade, func(u flow.Unmade) bool { return u.Line == line })
}

// A program is the facts about a health script that compiles.
type program struct {
	*code
	// schema is that of a whole object, and allows anything unless hasSchema is set.
	schema    crd.Field
	hasSchema bool

	resolver *resolver
	trials   []trial
	// crash is the failure on a new object that comes of its having no status yet, and
	// crashOnEmpty is that of one whose status is empty.
	crash, crashOnEmpty *lua.Error
	explored            func() *exploration
	sampled             sampled

	returns []flow.Return
	// flaws has what is wrong with the results, on any path.
	flaws []flaw
	// hasDeadPaths is set if some of those paths may never run.
	hasDeadPaths bool
}

func readProgram(c *code, all argocd.Customizations, crds crd.Set) *program {
	p := &program{code: c, resolver: newResolver(c.chunk), trials: runTrials(c.Script, c.chunk), returns: flow.Returns(c.chunk)}
	root, err := crds.Root(c.GroupKind) // The rule unreadable-crd reports an error.
	p.schema, p.hasSchema = root, err == nil && crds[c.GroupKind] != nil
	if kinds.IsBuiltin(c.GroupKind) {
		p.schema, p.hasSchema = crd.OfBuiltin(c.GroupKind), true
	}
	answersFor := func(gk health.GroupKind) bool {
		return gk == c.GroupKind || all[gk].Health == "" && argocd.Match(c.GroupKind, gk)
	}
	p.sampled = sampled{kind: c.GroupKind, at: c.atLine, runs: runSamples(c.Script, answersFor)}
	p.explored = sync.OnceValue(func() *exploration { return explore(p) })
	if p.crash = p.crashForLackOfStatus(); p.crash == nil {
		p.crashOnEmpty = p.crashOnEmptyStatus()
	}
	p.flaws = slices.DeleteFunc(findFlaws(p.returns), p.isHarmless)
	// A script that fails its trial has shown that at least one bad path does run.
	first := p.trials[0].onNew
	passesTrial := first.hasValidStatus() || (first.result.Nil && nilGoesToGoCheck(p.Script))
	p.hasDeadPaths = passesTrial && flow.HasRelatedConditions(c.chunk)
	return p
}

// unexplainedResult returns the script's run on a new object, if it gave a result
// that no other finding already accounts for.
func (p *program) unexplainedResult() (run, bool) {
	first := p.trials[0].onNew
	isExplained := p.crash != nil || len(p.flaws) > 0 || slices.ContainsFunc(first.lines, p.isBrokenAt)
	return first, first.failure == nil && !isExplained
}
