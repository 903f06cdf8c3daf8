package script

import (
	"fmt"
	"slices"
	"strings"

	"github.com/yuin/gopher-lua/ast"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

var closedLibraryRule = rule.Rule[*code]{
	ID:       "closed-library",
	Severity: finding.Error,
	Check:    checkClosedLibrary,
	Doc: "A script uses `string`, a string's method, `math`, `os` or another library without `useOpenLibs`. For an action they are " +
		"always closed.",
}

var (
	closedLibraries = strings.Fields("string math os io debug coroutine channel")
	stringMethods   = strings.Fields("byte char find format gfind gmatch gsub len lower match rep reverse sub upper")
)

func checkClosedLibrary(c *code) []rule.Problem {
	areClosed := !c.Options.OpenLibs
	var problems []rule.Problem
	for _, name := range c.names.globals {
		isLibrary := slices.Contains(closedLibraries, name.Value) && !c.names.handled[name.Value]
		if areClosed && isLibrary {
			problems = append(problems, notThere(c, name.Line(), name.Value))
		}
	}
	for _, call := range c.names.calls {
		isStringMethod := slices.Contains(stringMethods, call.Method) && !c.names.methods[call.Method]
		if areClosed && isStringMethod {
			problems = append(problems, notThere(c, call.Line(), "the string method "+call.Method))
		}
		library := requiredBy(call)
		if cannotBeRequired(library) {
			problems = append(problems, cannotRequire(c, call.Line(), library))
		}
	}
	return problems
}

// Of these libraries, Argo CD lets a script require only os, open or not.
func cannotBeRequired(library string) bool {
	return library != "os" && slices.Contains(closedLibraries, library)
}

// requiredBy returns the name in require("name"), and "" for any other call.
func requiredBy(call *ast.FuncCallExpr) string {
	if !isCallOf(call, "require") || len(call.Args) != 1 {
		return ""
	}
	if name, ok := call.Args[0].(*ast.StringExpr); ok {
		return name.Value
	}
	return ""
}

func cannotRequire(c *code, line int, library string) rule.Problem {
	fix := fmt.Sprintf("write %s in place of require(%q)", library, library)
	switch {
	case c.isAction:
		fix = doWithout
	case !c.Options.OpenLibs:
		fix += ", and " + openLibs(c)
	}
	return rule.Problem{
		At:      c.atLine(line),
		Message: c.sayf("require(%q) always fails in Argo CD, and then %s", library, c.failure()),
		Fix:     fix,
	}
}

const doWithout = "do without it, since useOpenLibs does not apply to actions"

func notThere(c *code, line int, what string) rule.Problem {
	when, fix := "without useOpenLibs", openLibs(c)
	if c.isAction {
		when, fix = "for actions", doWithout
	}
	if what == "os" {
		fix = `for time and date, start with: local os = require("os"); otherwise ` + fix
	}
	return rule.Problem{At: c.atLine(line), Message: c.sayf("%s is not there %s; %s", what, when, c.failsHere()), Fix: fix}
}

// openLibs says how to open the libraries for a health script.
func openLibs(c *code) string {
	isInBlob := strings.HasPrefix(c.Origin, argocd.BlobKey+"[")
	if isInBlob {
		return fmt.Sprintf("add %s: true to this entry", argocd.UseOpenLibs.BlobName())
	}
	fix := fmt.Sprintf(`add %s: "true"`, argocd.Key{Field: argocd.UseOpenLibs, GroupKind: c.GroupKind})
	if c.form == argocdcm.Operator {
		fix += " under spec.extraConfig"
	}
	return fix
}
