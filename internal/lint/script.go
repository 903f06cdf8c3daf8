package lint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/yuin/gopher-lua/ast"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/luaast"
	"github.com/hookhealth/hookhealth/internal/scripts"
	"github.com/hookhealth/hookhealth/lua"
)

var (
	luaSyntax      = Rule{ID: "lua-syntax", Severity: Error, Doc: "A script does not compile, so every object of its kind is Unknown."}
	crashesWhenNew = Rule{ID: "crashes-when-new", Severity: Warning, Doc: "A script fails on an object that has no status yet. If it fails only on an empty status of a custom kind, that is a note."}
)

// A script is a health script that compiles.
type script struct {
	*pass
	*scripts.Script
	chunk []ast.Stmt
}

func (s script) reportAt(rule Rule, line int, message, fix string) {
	if !s.ignores(rule, s.Pos(0).Line) {
		s.report(rule, s.Pos(line), message, fix)
	}
}

func (p *pass) checkScript(source *scripts.Script) {
	s := script{pass: p, Script: source}
	if _, err := source.Compiled(); err != nil {
		s.reportAt(luaSyntax, scripts.Line(err), fmt.Sprintf("%s; every %s is Unknown", scripts.Summary(err), source.GroupKind), "correct the Lua")
		return
	}
	s.chunk, _ = luaast.Parse(source.Source, "") // it compiled
	s.checkLibraries()
	reported := s.checkResults()
	s.checkNewObject(reported)
}

// checkNewObject runs the script on an object as it is when just created.
func (s script) checkNewObject(resultsReported bool) {
	withStatus := s.newObject()
	status := map[string]any{}
	if _, kind := s.GroupKind.Split(); kind == "Ingress" || kind == "Service" {
		status["loadBalancer"] = map[string]any{}
	}
	withStatus["status"] = status
	empty := s.Trace(withStatus)

	// The API server gives its own kinds an empty status from the start.
	first, obj, when := empty, withStatus, "whose status is still empty"
	if !builtinKinds()[s.GroupKind] {
		obj, when = s.newObject(), "that has no status yet"
		first = s.Trace(obj)
	}
	const consequence = "; it reads Unknown, which fails a sync hook"
	switch {
	case first.Err != nil && !s.NeedsOpenLibs(obj, first.Err) && (s.blamesStatus(first.Err) || differ(first.Err, empty.Err)):
		s.reportAt(crashesWhenNew, scripts.Line(first.Err), fmt.Sprintf("the script fails on an object %s: %s%s", when, scripts.Summary(first.Err), consequence),
			`test each field for nil first, and return "Progressing" until it is there`)
	case first.Err == nil && empty.Err != nil && !s.NeedsOpenLibs(withStatus, empty.Err) && s.blamesStatus(empty.Err):
		s.reportAt(crashesWhenNew.as(Note), scripts.Line(empty.Err), "the script fails on an object whose status is empty: "+scripts.Summary(empty.Err)+consequence,
			"test the field for nil first, unless the controller always writes it")
	}

	switch {
	case resultsReported || first.Err != nil:
	case first.Result.Status == "":
		s.reportAt(noStatus, first.LastLine, "for an object "+when+", the script gives "+emptyResult, giveAStatus)
	case first.Result == health.Result{Status: health.Unknown, Message: lua.InvalidStatus}:
		s.reportAt(invalidStatus.as(Warning), first.LastLine, "for an object "+when+", the status is missing or invalid, and reads Unknown", giveAStatus)
	}
}

func differ(a, b error) bool { return b == nil || a.Error() != b.Error() }

// blamesStatus tells a failure over status from one over a field of spec, which
// a real object may be bound to have.
func (s script) blamesStatus(err error) bool {
	summary := scripts.Summary(err)
	if strings.Contains(summary, "deadline") || strings.Contains(summary, "not allowed") || strings.Contains(summary, "out of memory") {
		return true
	}
	lines := strings.Split(s.Source, "\n")
	line := lines[min(max(scripts.Line(err), 1), len(lines))-1]
	return strings.Contains(line, "obj.status") && !strings.Contains(line, "obj.spec")
}

// newObject has each field of spec that the script names, so that it gets as far
// as status.
func (s script) newObject() map[string]any {
	group, kind := health.GroupKind(strings.ReplaceAll(string(s.GroupKind), "*", "x")).Split()
	obj := map[string]any{
		"apiVersion": strings.TrimPrefix(group+"/v1", "/"), "kind": kind, "spec": map[string]any{},
		"metadata": map[string]any{
			"name": "new", "namespace": "default", "uid": "0", "generation": 1, "creationTimestamp": "2026-01-01T00:00:00Z",
			"labels": map[string]any{}, "annotations": map[string]any{},
		},
	}
	luaast.Walk(s.chunk, luaast.Visitor{Expr: func(e ast.Expr) ast.Expr {
		if path := pathOf(e); len(path) > 3 && slices.Equal(path[:2], []string{"obj", "spec"}) {
			fields := obj
			for _, key := range path[1 : len(path)-1] {
				if fields[key] == nil {
					fields[key] = map[string]any{}
				}
				fields = fields[key].(map[string]any)
			}
		}
		return e
	}})
	return obj
}

// pathOf returns the names in a.b.c, or nil for any other expression.
func pathOf(expr ast.Expr) []string {
	switch e := expr.(type) {
	case *ast.IdentExpr:
		return []string{e.Value}
	case *ast.AttrGetExpr:
		if key, ok := e.Key.(*ast.StringExpr); ok {
			if parent := pathOf(e.Object); parent != nil {
				return append(parent, key.Value)
			}
		}
	}
	return nil
}
