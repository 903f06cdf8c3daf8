package script

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/suggest"
)

var unsetGlobalRule = rule.Rule[*code]{
	ID:       "unset-global",
	Severity: finding.Error,
	Check:    checkUnsetGlobal,
	Doc: "A script or an action reads a global that nothing sets, such as a misspelt name or a status without quotes. A script " +
		"that can set globals in other ways, as with `_G` or `load`, is not checked.",
}

// wordsForNil are other languages' names for nil, which in Lua work by accident.
var wordsForNil = strings.Fields("null none nil undefined")

func checkUnsetGlobal(c *code) []rule.Problem {
	var problems []rule.Problem
	for _, name := range slices.Sorted(maps.Keys(c.variables.unset)) {
		g := unsetGlobal{code: c, name: name, mentions: c.variables.unset[name]}
		g.worst = slices.MaxFunc(g.mentions, func(a, b mention) int { return cmp.Compare(a.use, b.use) })
		problems = append(problems, rule.Problem{
			At:       c.atLine(g.worst.line),
			Severity: g.severity(),
			Message:  c.sayf("%s is never set, so %s", name, g.consequence()),
			Fix:      g.fix(),
		})
	}
	return problems
}

type unsetGlobal struct {
	*code
	name     string
	mentions []mention
	// worst is the first of the mentions that do most harm.
	worst mention
}

func (g unsetGlobal) isEver(u use) bool {
	return slices.ContainsFunc(g.mentions, func(m mention) bool { return m.use == u })
}

func (g unsetGlobal) meansNil() bool {
	return g.worst.use < asStatus && slices.Contains(wordsForNil, strings.ToLower(g.name))
}

func (g unsetGlobal) severity() finding.Severity {
	isSlip := g.meantVariable() != "" || g.variables.declared[g.name]
	switch {
	case g.meansNil(), g.isEver(tested) && !isSlip:
		return finding.Note
	case g.isEver(tested), g.worst.use < returned:
		return finding.Warning
	}
	return finding.Error
}

func (g unsetGlobal) consequence() string {
	switch g.worst.use {
	case returned:
		return "this returns nil"
	case asStatus:
		return "this sets no status"
	case needed, filledIn:
		return g.failsHere()
	default:
		return "it is always nil"
	}
}

func (g unsetGlobal) fix() string {
	meant := cmp.Or(g.meantConstant(), g.meantVariable())
	switch {
	case g.name == actionParams:
		return "do without it, or move to Argo CD 3.1, which sets it"
	case g.variables.declared[g.name]:
		return fmt.Sprintf("the local %s is out of scope here; declare it above both places and only assign it there, "+
			"or move this code into its scope", g.name)
	case meant != "" && len(g.mentions) > 1:
		return fmt.Sprintf("write %s in place of each %s", meant, g.name)
	case meant != "":
		return fmt.Sprintf("write %s in place of %s", meant, g.name)
	case g.worst.use == filledIn:
		return fmt.Sprintf("start the script with: local %s = {}", g.name)
	}
	return fmt.Sprintf("give %s a value before this line, or write the name that was meant", g.name)
}

// meantConstant returns the literal that the name stands for, or "".
func (g unsetGlobal) meantConstant() string {
	lower := strings.ToLower(g.name)
	other := g.worst.other
	isConditionStatus := len(other) > 1 && other[len(other)-1] == "status"
	isCapitalized := unicode.IsUpper(rune(g.name[0]))
	switch {
	case g.meansNil():
		return "nil"
	case g.worst.use > asStatus:
		return ""
	case (lower == "true" || lower == "false") && !isConditionStatus:
		return lower
	case slices.Contains(health.Statuses(), health.Status(g.name)):
		return fmt.Sprintf("%q", g.name)
	case g.worst.use == compared && isCapitalized && g.meantVariable() == "":
		return fmt.Sprintf("%q", g.name)
	}
	return ""
}

// meantVariable returns the variable in scope, or the field of obj, that the name is a slip for, or "".
func (g unsetGlobal) meantVariable() string {
	if g.worst.use == needed && slices.Contains([]string{"metadata", "spec", "status"}, g.name) {
		return "obj." + g.name
	}
	candidates := slices.Concat(g.worst.locals, g.variables.own, []string{"obj"})
	if g.worst.use == filledIn {
		// A name that is returned too can stand only for the result.
		isNoTable := func(name string) bool {
			return name != "obj" && (!g.variables.tables[name] || (g.isEver(returned) && !g.variables.results[name]))
		}
		candidates = slices.DeleteFunc(candidates, isNoTable)
	} else {
		isLibrary := func(name string) bool { return slices.Contains(closedLibraries, name) }
		candidates = append(candidates, slices.DeleteFunc(slices.Clone(givenGlobals()), isLibrary)...)
	}
	if meant, isNear := suggest.Closest(g.name, candidates); isNear {
		return meant
	}

	// Code that was pasted from another script may have its own name for the result.
	setsResult := len(g.worst.other) == 2 && (g.worst.other[1] == "status" || g.worst.other[1] == "message")
	isHalfAResult := g.worst.use == returned || (g.worst.use == filledIn && setsResult && !g.isEver(returned))
	for _, name := range candidates {
		if isHalfAResult && g.variables.tables[name] && g.variables.results[name] {
			return name
		}
	}
	return ""
}
