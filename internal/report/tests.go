package report

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/testcases"
)

// Tests is a test run, with what was asked of it.
type Tests struct {
	*testcases.Report
	MinCover float64
	Mutated  bool
}

// isUnder reports whether a script misses the coverage that was asked for.
func (t Tests) isUnder(c testcases.Coverage) bool { return c.Percent < t.MinCover }

// Fails reports whether there is any of [Tests.Faults].
func (t Tests) Fails() bool { return len(t.Faults()) > 0 }

// Faults names each case that failed, each way in which a real object can crash a script, and
// each script that misses the coverage that was asked for.
func (t Tests) Faults() (faults []string) {
	for _, c := range t.Cases {
		if !c.OK {
			faults = append(faults, fmt.Sprint(c.Check, " fails on ", filepath.Base(c.Input)))
		}
	}
	for _, crash := range t.Crashes {
		if crash.Realistic {
			faults = append(faults, fmt.Sprint(crash.Check, " crashes: ", crash.Mutation))
		}
	}
	for _, c := range t.Coverage {
		if t.isUnder(c) {
			faults = append(faults, fmt.Sprint(c.Check, " is not covered"))
		}
	}
	return faults
}

// Write writes the run as text, JSON, JUnit or GitHub annotations.
func (t Tests) Write(w io.Writer, format Format) error {
	var p page
	switch format {
	case JSON:
		p.json(t.Report, "")
	case JUnit:
		p.junitTests(t)
	case GitHub:
		p.textTests(t)
		p.annotateTests(t)
	default:
		p.textTests(t)
	}
	return p.flush(w)
}

func (t Tests) realisticCrashes() int {
	count := 0
	for _, crash := range t.Crashes {
		if crash.Realistic {
			count++
		}
	}
	return count
}

// passingNotes returns the notes on a case of ignored fields that passed. Those on one
// that failed are a part of its failure.
func passingNotes(c testcases.Case) []string {
	if !c.OK || c.Ignored == nil {
		return nil
	}
	return c.Ignored.Notes
}

// describeIgnored words what an update made of an entry, and what it changed.
func describeIgnored(i *testcases.Ignored) string {
	text := plural(len(i.Got), "ignored field", "ignored fields")
	list := func(label string, fields []testcases.Field) {
		var names []string
		for _, f := range fields {
			if f.Manager == "" {
				names = append(names, f.Pointer)
			} else {
				names = append(names, fmt.Sprintf("%s (owned by %s)", f.Pointer, f.Manager))
			}
		}
		if names != nil {
			text += "; " + label + " " + strings.Join(names, ", ")
		}
	}
	list("added", i.Extra)
	list("removed", i.Missing)
	return text
}

// reproduction says how to cause a crash.
func reproduction(c testcases.Crash) string {
	return fmt.Sprintf("%s, or set it to null, in %s (%s)", c.Mutation, c.Input, c.Check)
}

// describeReordering returns what a script's result depends on, and how to see that.
func describeReordering(r testcases.Reordering) (headline, example string) {
	headline = fmt.Sprintf("the result for %s depends on the order of %s", r.Check, r.Field)
	return headline, fmt.Sprintf("%s is %s, but %s it is %s", r.Input, r.Before, r.Change, r.After)
}

// describe words a script's coverage. It rounds down, so that a script with a
// missed line never shows 100%.
func (t Tests) describe(c testcases.Coverage) string {
	text := fmt.Sprintf("%s: %g%%", c.Check, math.Floor(c.Percent*10)/10)
	if c.Rules > 0 {
		text += fmt.Sprintf(" (%d of %s)", c.Rules-len(c.MissedRules), plural(c.Rules, "rule", "rules"))
	}
	if t.isUnder(c) {
		text += fmt.Sprintf(", under the minimum of %g%%", t.MinCover)
	}
	// Missed rules are left to the caller, since each gets a line of its own.
	if len(c.Missed) == 0 || c.Rules > 0 {
		return text
	}
	where := "the generated script, lines "
	if c.Script.File != "" {
		where = c.Script.File + ":"
	}
	return text + "; not reached: " + where + ranges(c.Missed)
}

// ranges writes ascending numbers as "3,7-9".
func ranges(numbers []int) string {
	var parts []string
	for len(numbers) > 0 {
		n := 1
		for n < len(numbers) && numbers[n] == numbers[0]+n {
			n++
		}
		part := fmt.Sprint(numbers[0])
		if n > 1 {
			part += fmt.Sprint("-", numbers[n-1])
		}
		parts = append(parts, part)
		numbers = numbers[n:]
	}
	return strings.Join(parts, ",")
}

// ruleSummary gives a rule's description, or else its condition, on one line.
func ruleSummary(description, when string) string {
	var lines []string
	for line := range strings.Lines(strings.TrimSpace(cmp.Or(description, when, "no earlier rule matches"))) {
		lines = append(lines, strings.TrimSpace(line))
	}
	return strings.Join(lines, " ")
}

// notReached words a rule that no fixture reaches.
func notReached(r testcases.Rule) string {
	name := cmp.Or(r.Name, fmt.Sprint("rule ", r.Number))
	return fmt.Sprintf("%s is not reached: %s", name, ruleSummary(r.Description, r.When))
}

// missedRule is notReached, after the rule's place if it has one.
func missedRule(c testcases.Coverage, r testcases.Rule) string {
	if c.Script.File == "" {
		return notReached(r)
	}
	return fmt.Sprintf("%s:%d: %s", c.Script.File, r.Line, notReached(r))
}

func (p *page) textTests(t Tests) {
	p.textCases(t.Cases)
	for _, note := range t.Notes {
		p.linef("note: %s", note.Message)
	}
	for _, r := range t.Reorderings {
		headline, example := describeReordering(r)
		p.linef("note %s: %s", r.Script, headline)
		p.linef("  | %s", example)
	}
	p.textCrashes(t.Crashes)
	for _, c := range t.Coverage {
		label := "cover"
		if t.isUnder(c) {
			label = "UNDER"
		}
		p.linef("%s %s", label, t.describe(c))
		for _, rule := range c.MissedRules {
			p.linef("  | %s", missedRule(c, rule))
		}
	}
	p.textSummary(t)
}

func (p *page) textCases(cases []testcases.Case) {
	for _, c := range cases {
		switch {
		case c.Updated && c.Ignored != nil:
			p.linef("UPDATED %s: %s now has %s", c.Test, c.Input, describeIgnored(c.Ignored))
		case c.Updated:
			p.linef("UPDATED %s: %s is now %s", c.Test, c.Input, c.Answer())
		case !c.OK:
			p.linef("FAIL %s: %s (%s)", c.Test, c.Input, c.Check)
			for line := range strings.SplitSeq(c.Failure(), "\n") {
				p.linef("  | %s", line)
			}
		case c.Hint != "":
			p.linef("note %s: %s passes, but %s", c.Test, c.Input, c.Hint)
		}
		for _, note := range passingNotes(c) {
			p.linef("note %s: %s passes, but %s", c.Test, c.Input, note)
		}
	}
}

// textCrashes takes the crashes with the realistic ones first, and puts a heading
// above the rest.
func (p *page) textCrashes(crashes []testcases.Crash) {
	for i, crash := range crashes {
		label := "CRASH"
		if !crash.Realistic {
			label = "note"
			isFirstNote := i == 0 || crashes[i-1].Realistic
			if isFirstNote {
				p.linef("These need a field gone that real objects have, and do not fail the run:")
			}
		}
		if i == 0 || !isSameCrash(crashes[i-1], crash) {
			p.linef("%s %s: %s", label, crash.Script, crash.Error)
		}
		p.linef("  | %s", reproduction(crash))
	}
}

// isSameCrash reports whether two differ only in their cause.
func isSameCrash(a, b testcases.Crash) bool {
	return a.Script == b.Script && a.Error == b.Error && a.Realistic == b.Realistic
}

func (p *page) textSummary(t Tests) {
	if t.Mutated {
		t.Crashes = slices.CompactFunc(slices.Clone(t.Crashes), isSameCrash)
		realistic := t.realisticCrashes()
		p.linef("mutation found %s that real objects can cause, and %s",
			plural(realistic, "crash", "crashes"), plural(len(t.Crashes)-realistic, "other", "others"))
	}
	p.linef("%d passed, %d failed", t.Passed, t.Failed)
}
