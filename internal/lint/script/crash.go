package script

import (
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/lua"
)

// crashForLackOfStatus returns the first failure on a new object that comes of its
// missing status, or nil. The objects of the trials are made up, so any other
// failure may be one that no real object would cause.
func (p *program) crashForLackOfStatus() *lua.Error {
	for _, t := range p.trials {
		failure := t.onNew.failure
		if failure == nil || p.isBrokenAt(failure.Line) {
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
