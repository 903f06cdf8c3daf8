package script

import (
	"errors"

	"github.com/yuin/gopher-lua/ast"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/kube/kinds"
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
	// isNil is set if the result is empty because the script returned nil, from 3.6.
	isNil bool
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
	r := run{
		object: object, result: trace.Result, lines: trace.Lines, lastLine: trace.LastLine,
		statements: trace.Statements, failure: argocdcm.FailureOf(trace.Err), reads: trace.Reads,
	}
	r.gaps = gapsIn(object, trace)
	if r.result.Status == "" {
		answer, _ := script.Eval(object)
		r.isNil = answer.Nil
	}
	return r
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
