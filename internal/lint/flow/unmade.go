package flow

import (
	"slices"

	"github.com/yuin/gopher-lua/ast"
)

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
