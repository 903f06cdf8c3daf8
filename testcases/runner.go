package testcases

import (
	"cmp"
	"errors"
	"fmt"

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
	test    test
	script  *scripts.Script
	lines   []int
	crashes []Crash
}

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
		o.Error = fmt.Sprintf("no script for %s, the fixture's own group and kind; %s", o.Check, r.whereToAdd(o.Check))
		return o
	}
	o.script, o.Check = found[0], found[0].GroupKind

	trace := o.script.Trace(obj)
	o.Got, o.lines = trace.Result, trace.Lines
	if o.OK = trace.Err == nil && o.Got == o.Want; !o.OK {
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
	if script := r.tree.lookup(gk, testFile); script != nil {
		return []*scripts.Script{script}
	}
	return r.configured.Lookup(gk)
}

func (r *runner) whereToAdd(gk health.GroupKind) string {
	if r.Config != "" {
		return "add one to " + r.Config
	}
	return fmt.Sprintf("add %s/%s, or name a config or rules that have one", gk, scriptFileName)
}
