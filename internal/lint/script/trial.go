package script

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/yuin/gopher-lua/ast"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/kube/kinds"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/lua"
)

// A trial is a script's runs on two objects with the same spec: one as it is when
// it has just been created, and one with an empty status.
type trial struct {
	onNew, onEmpty run
}

// A run is what a script made of one object.
type run struct {
	object     map[string]any
	result     health.Result
	lines      []int
	lastLine   int
	statements int
	// reads has the fields that the script found, and gaps those that it did not.
	reads [][]string
	gaps  []gap
	// failure is nil if the script gave a result.
	failure *lua.Error
}

// runTrials returns at least one trial. It tries each type of value in the fields
// of spec that the script names, since a real object may be bound to have them.
func runTrials(script *argocdcm.Script, chunk []ast.Stmt) []trial {
	fields := specFields(chunk)
	var trials []trial
	for _, value := range []any{nil, 1, "text", map[string]any{}} {
		withStatus := newObject(script.GroupKind, fields, value)
		withStatus["status"] = emptyStatus(script.GroupKind)
		created := withStatus
		if !kinds.StartsWithStatus(script.GroupKind) {
			created = newObject(script.GroupKind, fields, value)
		}

		t := trial{onNew: runOn(script, created)}
		// Each further run of such a script could cost as much again.
		if t.onNew.wasStopped() {
			return []trial{t}
		}
		t.onEmpty = runOn(script, withStatus)
		trials = append(trials, t)
	}
	return trials
}

func runOn(script *argocdcm.Script, object map[string]any) run {
	trace := script.Trace(object)
	return run{
		object: object, result: trace.Result, lines: trace.Lines, lastLine: trace.LastLine,
		statements: trace.Statements, failure: argocdcm.FailureOf(trace.Err), reads: trace.Reads, gaps: gapsIn(object, trace),
	}
}

// wasStopped reports whether the script ran into one of the sandbox's limits.
func (r run) wasStopped() bool {
	if r.failure == nil {
		return false
	}
	return errors.Is(r.failure, lua.ErrDeadline) ||
		errors.Is(r.failure, lua.ErrMemory) ||
		errors.Is(r.failure, lua.ErrForbidden)
}

func (r run) hasValidStatus() bool {
	return r.result.Status != "" && r.result.Message != lua.InvalidStatus
}

// A budget limits a search by work and not by time, so that a busy machine finds what an
// idle one does.
type budget struct {
	*program
	// work is what the runs have cost so far, in statements of Lua.
	work int
}

const (
	// maxWork is several times what any check that Argo CD ships needs.
	maxWork = 1_000_000
	// workPerRun is about what it costs to start a script and read its result.
	workPerRun = 100
)

func (b *budget) run(object map[string]any) run {
	r := runOn(b.Script, object)
	b.charge(r)
	return r
}

func (b *budget) charge(r run) {
	b.work += workPerRun + r.statements
	// Each further run of such a script could take a second.
	if r.wasStopped() {
		b.work = maxWork
	}
}

func (b *budget) isSpent() bool { return b.work >= maxWork }

// unfinished is a rule's note that a search was cut short.
func (b *budget) unfinished(ruleID, sought string) rule.Problem {
	return rule.Problem{
		At:       b.atLine(0),
		Severity: finding.Note,
		Message:  b.sayf("the search for %s reached its limit, and may have missed one", sought),
		Fix: fmt.Sprintf(`try real objects with hookhealth test --mutate, and then put "# hookhealth:ignore %s" above the script's key`,
			ruleID),
	}
}

// crashForLackOfStatus returns the first failure on a new object that comes of its
// missing status, or nil. The objects of the trials are made up, so any other
// failure may be one that no real object would cause.
func (p *program) crashForLackOfStatus() *lua.Error {
	for _, t := range p.trials {
		failure := t.onNew.failure
		if failure == nil || p.isBrokenAt(failure.Line) || p.listWithHole(failure) != "" {
			continue
		}
		statusChangesIt := t.onEmpty.failure == nil || t.onEmpty.failure.Message != failure.Message
		lacksStatus := statusChangesIt || p.blamesStatus(failure, newRun)
		if lacksStatus && p.schemaAllows(failure) && !p.NeedsOpenLibs(t.onNew.object, failure) {
			return failure
		}
	}
	return nil
}

// schemaAllows reports whether a new object that fits the schema fails on the same line.
// The objects of the trials may not fit.
func (p *program) schemaAllows(failure *lua.Error) bool {
	return !p.hasSchema || slices.ContainsFunc(p.explored().crashes, func(c crash) bool {
		if c.failure.Line != failure.Line || c.path[0] != "status" {
			return false
		}
		created, ok := p.explored().asNew(c.run)
		return ok && created.failure != nil && created.failure.Line == failure.Line
	})
}

// crashOnEmptyStatus is the same for an object whose status is there but empty. With a
// schema, the exploration knows better whether that can be.
func (p *program) crashOnEmptyStatus() *lua.Error {
	r := p.trials[0].onEmpty
	if p.hasSchema || r.failure == nil || p.isBrokenAt(r.failure.Line) {
		return nil
	}
	if !p.blamesStatus(r.failure, emptyRun) || p.NeedsOpenLibs(r.object, r.failure) {
		return nil
	}
	return r.failure
}

func newRun(t trial) run { return t.onNew }

func emptyRun(t trial) run { return t.onEmpty }

// blamesStatus reports whether a failure is on a line that reads the status. If the
// line reads the spec too, the same run of every trial must stop there or sooner.
func (p *program) blamesStatus(failure *lua.Error, runOf func(trial) run) bool {
	lines := strings.Split(p.Source, "\n")
	line := lines[min(max(failure.Line, 1), len(lines))-1]
	if !strings.Contains(line, "obj.status") {
		return false
	}
	getsFurther := func(t trial) bool {
		other := runOf(t).failure
		return other == nil || other.Line > failure.Line
	}
	return !strings.Contains(line, "obj.spec") || !slices.ContainsFunc(p.trials, getsFurther)
}
