// Package flow follows every path through a Lua chunk, to find what each return
// can hold in its status and messages.
//
// It tracks constants through variables and their fields. Whatever it cannot
// follow is [Unknown], so it can miss a fault, and invents one only where two
// conditions exclude each other.
package flow

import (
	"slices"

	"github.com/yuin/gopher-lua/ast"
)

// A Kind is what is known of a value.
type Kind int

// The kinds.
const (
	Unknown Kind = iota
	Nil
	String // a constant
	Table
	Other // a number, a boolean or a function
)

// A Value is one thing that a place can hold.
type Value struct {
	Kind Kind
	Text string
	Line int // where it is written
	// Overwritten is set if some path replaces it, as it would a placeholder.
	Overwritten bool
}

// A Return is a return statement, or the end of the chunk.
type Return struct {
	Line       int
	InFunction bool
	// IsPlainNil is set for "return" and "return nil", which are no oversight.
	IsPlainNil bool
	// Status and the messages are set if the Value can be a table.
	Value, Status, Message, DeletionMessage []Value
}

// Returns returns every way for a chunk to end, or nothing if it uses goto.
func Returns(chunk []ast.Stmt) []Return {
	return analyze(chunk, nil).returns
}

func analyze(chunk []ast.Stmt, startAsNil []string) *analysis {
	a := &analysis{usage: readUsage(chunk), overwritten: map[Value]bool{}, replaced: map[*tree]bool{}}
	if a.hasGoto {
		return a
	}
	start := state{}
	for _, name := range startAsNil {
		if a.matters(name) {
			start[name] = variable{self: only(Nil, 0)}
		}
	}
	atEnd := a.block(chunk, start)
	if atEnd != nil {
		a.returns = append(a.returns, Return{Line: lastLine(chunk), Value: []Value{{Kind: Nil}}})
	}
	a.inFunction = true
	for _, body := range a.functions {
		a.block(body, state{})
	}

	// Only now is it known which values are replaced on some other path.
	for _, r := range a.returns {
		for _, values := range [][]Value{r.Status, r.Message, r.DeletionMessage} {
			for i, v := range values {
				values[i].Overwritten = a.overwritten[v]
			}
		}
	}
	return a
}

func lastLine(chunk []ast.Stmt) int {
	if len(chunk) == 0 {
		return 1
	}
	last := chunk[len(chunk)-1]
	return max(last.Line(), last.LastLine())
}

// An Unmade is an assignment to a field of a variable that can still be nil.
type Unmade struct {
	Name string
	Line int
	// OnEveryPath is set if the variable can be nothing else there.
	OnEveryPath bool
}

// UnmadeTables returns the first such assignment for each variable. The globals
// are those that start as nil.
func UnmadeTables(chunk []ast.Stmt, globals []string) []Unmade {
	return analyze(chunk, globals).unmade
}

// checkMade is called for a variable when one of its fields is assigned.
func (a *analysis) checkMade(name *ast.IdentExpr, s state) {
	held := a.evalName(name, s).self
	if held[Nil] == nil || slices.ContainsFunc(a.unmade, func(u Unmade) bool { return u.Name == name.Value }) {
		return
	}
	onlyNil := held.without(Nil).isEmpty()
	// In a loop, an earlier round may have made the table.
	a.unmade = append(a.unmade, Unmade{Name: name.Value, Line: name.Line(), OnEveryPath: onlyNil && a.loops == 0})
}
