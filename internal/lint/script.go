package lint

import (
	"fmt"
	"regexp"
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
	trials := s.trials()
	s.checkNewObject(trials, s.checkResults(trials[0].hasStatus()))
}

// A trial is the script's run on a new object, and on one with an empty status.
type trial struct {
	obj, withStatus map[string]any
	first, empty    lua.Trace
}

// trials try each kind of value in the fields of spec that the script names,
// since a real object may be bound to have them.
func (s script) trials() (trials []trial) {
	for _, leaf := range []any{nil, 1, "text", map[string]any{}} {
		t := trial{obj: s.newObject(leaf), withStatus: s.newObject(leaf)}
		status := map[string]any{}
		if _, kind := s.GroupKind.Split(); kind == "Ingress" || kind == "Service" {
			status["loadBalancer"] = map[string]any{}
		}
		// The API server gives its own kinds an empty status from the start.
		if t.withStatus["status"] = status; builtinKinds()[s.GroupKind] {
			t.obj = t.withStatus
		}
		if t.first = s.Trace(t.obj); isUnruly(t.first.Err) {
			return []trial{t}
		}
		t.empty = s.Trace(t.withStatus)
		trials = append(trials, t)
	}
	return trials
}

func isUnruly(err error) bool { return err != nil && unruly.MatchString(err.Error()) }

var unruly = regexp.MustCompile(`deadline|not allowed|out of memory|stack overflow`)

func (s script) checkNewObject(trials []trial, resultsReported bool) {
	when := "that has no status yet"
	if builtinKinds()[s.GroupKind] {
		when = "whose status is still empty"
	}
	const consequence = "; it reads Unknown, which fails a sync hook"
	for _, t := range trials {
		err := t.first.Err
		cured := err != nil && (t.empty.Err == nil || t.empty.Err.Error() != err.Error())
		if (cured || s.blamesStatus(trials, err, func(t trial) error { return t.first.Err })) && !s.NeedsOpenLibs(t.obj, err) {
			s.reportAt(crashesWhenNew, scripts.Line(err), fmt.Sprintf("the script fails on an object %s: %s%s", when, scripts.Summary(err), consequence),
				`test each field for nil first, and return "Progressing" until it is there`)
			return
		}
	}

	t := trials[0]
	if err := t.empty.Err; s.blamesStatus(trials, err, func(t trial) error { return t.empty.Err }) && !s.NeedsOpenLibs(t.withStatus, err) {
		s.reportAt(crashesWhenNew.as(Note), scripts.Line(err), "the script fails on an object whose status is empty: "+scripts.Summary(err)+consequence,
			"test the field for nil first, unless the controller always writes it")
	}
	switch {
	case resultsReported || t.first.Err != nil:
	case t.first.Result.Status == "":
		s.reportAt(noStatus, t.first.LastLine, "for an object "+when+", the script gives "+emptyResult, giveAStatus)
	case !t.hasStatus():
		s.reportAt(invalidStatus.as(Warning), t.first.LastLine, "for an object "+when+", the status is missing or invalid, and reads Unknown", giveAStatus)
	}
}

func (t trial) hasStatus() bool {
	return t.first.Result.Status != "" && t.first.Result.Message != lua.InvalidStatus
}

// blamesStatus reports whether a failure is on a line about status that no spec
// gets past.
func (s script) blamesStatus(trials []trial, err error, of func(trial) error) bool {
	if err == nil {
		return false
	}
	lines, at := strings.Split(s.Source, "\n"), scripts.Line(err)
	line := lines[min(max(at, 1), len(lines))-1]
	getsPast := func(t trial) bool { return of(t) == nil || scripts.Line(of(t)) > at }
	return strings.Contains(line, "obj.status") && (!strings.Contains(line, "obj.spec") || !slices.ContainsFunc(trials, getsPast))
}

// newObject has each field of spec that the script names, so that it gets as far
// as status.
func (s script) newObject(leaf any) map[string]any {
	group, kind := health.GroupKind(strings.ReplaceAll(string(s.GroupKind), "*", "x")).Split()
	obj := map[string]any{
		"apiVersion": strings.TrimPrefix(group+"/v1", "/"), "kind": kind, "spec": map[string]any{},
		"metadata": map[string]any{
			"name": "new", "namespace": "default", "uid": "0", "generation": 1, "creationTimestamp": "2026-01-01T00:00:00Z",
			"labels": map[string]any{}, "annotations": map[string]any{},
		},
	}
	luaast.Walk(s.chunk, luaast.Visitor{Expr: func(e ast.Expr) ast.Expr {
		if path := luaast.Path(e); len(path) > 2 && slices.Equal(path[:2], []string{"obj", "spec"}) {
			fields := obj
			for _, key := range path[1 : len(path)-1] {
				if inner, ok := fields[key].(map[string]any); !ok || len(inner) == 0 {
					fields[key] = map[string]any{}
				}
				fields = fields[key].(map[string]any)
			}
			if last := path[len(path)-1]; fields[last] == nil {
				fields[last] = leaf
			}
		}
		return e
	}})
	return obj
}
