package testcases

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/scripts"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
	"github.com/hookhealth/hookhealth/lua"
)

type runner struct {
	Options
	tree       *tree
	configured *scripts.Set // from the config, or else the bundle
}

// An outcome is a case, with what the rest of the report is made from.
type outcome struct {
	Case
	test       test
	script     *scripts.Script
	lines      []int
	crashes    []Crash
	unscripted bool
}

// maxTraced keeps a script that ran out of time or memory from running twice.
const maxTraced = 100 * time.Millisecond

func (r *runner) run(t test) outcome {
	o := outcome{test: t, Case: Case{Input: t.input, Test: position(t.pos), Want: t.want}}
	o.Check = folderKind(t.pos.File)
	if t.err != nil {
		o.Error = t.err.Error()
		if located, ok := errors.AsType[*yamlfile.Error](t.err); ok {
			o.Test, o.Error = position(located.Pos), located.Message
		}
		return o
	}
	obj, err := r.tree.readFixture(t.input)
	if err != nil {
		o.Error = err.Error()
		return o
	}
	o.Check = health.GroupKindOf(obj)
	found := r.lookup(o.Check, t.pos.File)
	if len(found) == 0 {
		o.unscripted = true
		o.Error = fmt.Sprintf("no script for %s, the fixture's own group and kind; %s", o.Check, r.whereToAdd(o.Check))
		return o
	}
	o.script, o.Check = found[0], found[0].GroupKind

	// Tracing is slower, so it does not decide whether the deadline was met.
	start := time.Now()
	o.Got, err = o.script.Eval(obj)
	o.OK = err == nil && o.Got == o.Want
	trace := lua.Trace{}
	if quick := time.Since(start) < maxTraced; err == nil && (r.Cover || r.Mutate) || !o.OK && quick {
		trace = o.script.Trace(obj)
	}
	trace.Result, trace.Err, o.lines = o.Got, err, trace.Lines
	if !o.OK {
		o.explain(trace, obj)
		o.Hint = cmp.Or(o.Hint, scripts.Overlap(found), t.hint())
	}
	if r.Mutate && trace.Err == nil {
		o.crashes = mutate(o.script, t.input, obj, trace)
	}
	return o
}

func (o *outcome) explain(trace lua.Trace, obj map[string]any) {
	o.Printed, o.Script = trace.Printed, position(o.script.Pos(cmp.Or(scripts.Line(trace.Err), trace.LastLine)))
	if trace.Err != nil {
		o.Error = scripts.Summary(trace.Err)
	}
	if o.script.NeedsOpenLibs(obj, trace.Err) {
		o.Hint = "the script uses a library that is closed in argocd-cm; set useOpenLibs for it there, or test with --open-libs"
	}
}

func (r *runner) lookup(gk health.GroupKind, testFile string) []*scripts.Script {
	if found := r.configured.Lookup(gk); len(found) > 0 && slices.Contains(r.Prefer, found[0].GroupKind) {
		return found
	}
	if script := r.tree.lookup(gk, testFile); script != nil {
		return []*scripts.Script{script}
	}
	if r.tree.hasScriptBeside(testFile) {
		return nil // its folder is misnamed, and our check must not pass for it
	}
	return r.configured.Lookup(gk)
}

func (r *runner) whereToAdd(gk health.GroupKind) string {
	if r.Config != "" {
		return "add one to " + r.Config
	}
	return fmt.Sprintf("put one in %s/%s under the paths that you name, or use --config or --rules", gk, scriptFileName)
}
