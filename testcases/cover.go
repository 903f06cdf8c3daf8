package testcases

import (
	"cmp"
	"slices"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/scripts"
)

// Coverage says how much of a script the fixtures reach. A line counts if a
// statement starts on it.
type Coverage struct {
	Check health.GroupKind `json:"check"`
	// Script is where the script is written.
	Script  Position `json:"script,omitzero"`
	Percent float64  `json:"percent"`
	// Missed lists the lines that no fixture reaches, as lines of Script.File.
	Missed []int `json:"missed"`
}

// coverage includes the user's scripts that have no fixture at all.
func (r *runner) coverage(outcomes []outcome) []Coverage {
	all := slices.Clone(r.tree.scripts)
	for _, script := range r.configured.All() {
		if r.Config != "" || slices.ContainsFunc(outcomes, func(o outcome) bool { return o.script == script }) {
			all = append(all, script)
		}
	}
	reached := map[*scripts.Script][]int{}
	for _, o := range outcomes {
		reached[o.script] = append(reached[o.script], o.lines...)
	}
	var coverage []Coverage
	for _, script := range all {
		coverage = append(coverage, cover(script, reached[script]))
	}
	slices.SortStableFunc(coverage, func(a, b Coverage) int { return cmp.Compare(a.Check, b.Check) })
	return coverage
}

func cover(script *scripts.Script, reached []int) Coverage {
	c := Coverage{Check: script.GroupKind, Script: position(script.Pos(0)), Missed: []int{}}
	compiled, err := script.Compiled()
	if err != nil {
		return c
	}
	lines := compiled.Lines()
	for _, line := range lines {
		if !slices.Contains(reached, line) {
			c.Missed = append(c.Missed, script.Pos(line).Line)
		}
	}
	if c.Percent = 100; len(c.Missed) > 0 {
		c.Percent = 100 * float64(len(lines)-len(c.Missed)) / float64(len(lines))
	}
	c.Missed = slices.Compact(c.Missed)
	return c
}
