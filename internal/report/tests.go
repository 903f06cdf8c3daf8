package report

import (
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/hookhealth/hookhealth/testcases"
)

// Tests is a test run, with what was asked of it.
type Tests struct {
	*testcases.Report
	MinCover float64
	Mutated  bool
}

// IsUnder reports whether a script misses the coverage that was asked for.
func (t Tests) IsUnder(c testcases.Coverage) bool { return c.Percent < t.MinCover }

func (t Tests) Write(w io.Writer, format Format) (err error) {
	var p page
	switch format {
	case Text:
		p.tests(t)
	case JSON:
		err = p.json(t.Report, "")
	case JUnit:
		err = p.junit(t)
	case GitHub:
		p.testAnnotations(t)
	}
	if err == nil {
		_, err = p.WriteTo(w)
	}
	return err
}

func (p *page) tests(t Tests) {
	for _, c := range t.Cases {
		switch {
		case c.Updated:
			p.linef("UPDATED %s: %s is now %s", c.Test, c.Input, c.Got)
		case !c.OK:
			p.linef("FAIL %s: %s (%s)", c.Test, c.Input, c.Check)
			for line := range strings.SplitSeq(c.Failure(), "\n") {
				p.linef("  | %s", line)
			}
		}
	}
	for i, crash := range t.Crashes {
		label := "CRASH"
		if !crash.Realistic {
			if label = "note"; i == 0 || t.Crashes[i-1].Realistic {
				p.linef("These need a field gone that real objects have, and do not fail the run:")
			}
		}
		p.linef("%s %s: %s", label, crash.Script, crash.Error)
		p.linef("  | %s", reproduction(crash))
	}
	for _, c := range t.Coverage {
		label := "cover"
		if t.IsUnder(c) {
			label = "UNDER"
		}
		p.linef("%s %s", label, t.describe(c))
	}
	p.summary(t)
}

func (p *page) summary(t Tests) {
	if t.Mutated {
		realistic := 0
		for _, crash := range t.Crashes {
			if crash.Realistic {
				realistic++
			}
		}
		p.linef("mutation found %s that real objects can cause, and %s",
			plural(realistic, "crash", "crashes"), plural(len(t.Crashes)-realistic, "other", "others"))
	}
	p.linef("%d passed, %d failed", t.Passed, t.Failed)
}

func reproduction(c testcases.Crash) string {
	return fmt.Sprintf("%s, or set it to null, in %s (%s)", c.Mutation, c.Input, c.Check)
}

func (t Tests) describe(c testcases.Coverage) string {
	text := fmt.Sprintf("%s: %g%%", c.Check, math.Floor(c.Percent*10)/10)
	if t.IsUnder(c) {
		text += fmt.Sprintf(", under the minimum of %g%%", t.MinCover)
	}
	if len(c.Missed) == 0 {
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
		parts, numbers = append(parts, part), numbers[n:]
	}
	return strings.Join(parts, ",")
}
