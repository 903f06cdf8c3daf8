package lint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/yuin/gopher-lua/ast"

	"github.com/hookhealth/hookhealth/argocd"
	"github.com/hookhealth/hookhealth/internal/luaast"
)

var closedLibrary = Rule{
	ID: "closed-library", Severity: Error,
	Doc: "A script uses `string`, a string's method, `math`, `os` or another library without `useOpenLibs`, on any path. A local of the same name is fine.",
}

var (
	closedLibraries = []string{"string", "math", "os", "io", "debug", "coroutine", "channel"}
	stringMethods   = strings.Fields("byte char find format gfind gmatch gsub len lower match rep reverse sub upper")
)

func (s script) checkLibraries() {
	var globals []*ast.IdentExpr
	var calls []*ast.FuncCallExpr
	// own has the names and methods that the script defines, or tests before use.
	own := map[string]bool{}
	claim := func(exprs ...ast.Expr) {
		for _, e := range exprs {
			if name, ok := e.(*ast.IdentExpr); ok {
				own[name.Value] = true
			}
		}
	}
	define := func(target ast.Expr) {
		if field, ok := target.(*ast.AttrGetExpr); ok {
			target = field.Key
		}
		if name, ok := target.(*ast.StringExpr); ok {
			own[":"+name.Value] = true
		}
	}
	luaast.Walk(s.chunk, luaast.Visitor{
		Global: func(name *ast.IdentExpr) { globals = append(globals, name) },
		Expr: func(expr ast.Expr) ast.Expr {
			switch e := expr.(type) {
			case *ast.FuncCallExpr:
				if calls = append(calls, e); slices.Equal(luaast.Path(e.Func), []string{"type"}) {
					claim(e.Args...)
				}
			case *ast.LogicalOpExpr:
				claim(e.Lhs)
			case *ast.RelationalOpExpr:
				claim(e.Lhs, e.Rhs)
			case *ast.UnaryNotOpExpr:
				claim(e.Expr)
			case *ast.TableExpr:
				for _, field := range e.Fields {
					define(field.Key)
				}
			}
			return expr
		},
		Stmt: func(stmt ast.Stmt) []ast.Stmt {
			switch st := stmt.(type) {
			case *ast.IfStmt:
				claim(st.Condition)
			case *ast.AssignStmt:
				claim(st.Lhs...)
				for _, target := range st.Lhs {
					define(target)
				}
			case *ast.FuncDefStmt:
				claim(st.Name.Func)
				define(st.Name.Func)
				own[":"+st.Name.Method] = true
			}
			return []ast.Stmt{stmt}
		},
	})

	for _, name := range globals {
		if !s.Script.Options.OpenLibs && slices.Contains(closedLibraries, name.Value) && !own[name.Value] {
			s.reportClosed(name.Line(), name.Value)
		}
	}
	for _, call := range calls {
		if !s.Script.Options.OpenLibs && slices.Contains(stringMethods, call.Method) && !own[":"+call.Method] {
			s.reportClosed(call.Line(), "the string method "+call.Method)
		}
		if len(call.Args) == 1 && slices.Equal(luaast.Path(call.Func), []string{"require"}) {
			if name, ok := call.Args[0].(*ast.StringExpr); ok && name.Value != "os" && slices.Contains(closedLibraries, name.Value) {
				s.reportAt(closedLibrary, call.Line(), fmt.Sprintf("require(%q) always fails in Argo CD, and the object then reads Unknown", name.Value),
					"use the global of that name, with useOpenLibs")
			}
		}
	}
}

func (s script) reportClosed(line int, what string) {
	fix := fmt.Sprintf(`add %s: "true"`, argocd.Key{Field: argocd.UseOpenLibs, GroupKind: s.GroupKind})
	if strings.HasPrefix(s.Origin, argocd.BlobKey+"[") {
		fix = fmt.Sprintf("add %s: true to this entry", argocd.UseOpenLibs.BlobName())
	}
	if what == "os" {
		fix = `for time and date, start with: local os = require("os"); otherwise ` + fix
	}
	s.reportAt(closedLibrary, line, what+" is not there without useOpenLibs; the script fails whenever it gets here, and the object reads Unknown", fix)
}
