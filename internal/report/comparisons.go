package report

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/eval"
)

// Sides describes what was compared.
type Sides struct{ Before, After string }

// Comparisons writes what changed. JSON has each change as it comes. Text and
// Markdown have only the summary, so no format holds the objects in memory.
type Comparisons struct {
	// Summary counts what has been written.
	Summary eval.Summary
	// Untried holds the checks that differ between the sides, and apply to no object.
	Untried []health.GroupKind

	w      io.Writer
	format Format
	sides  Sides
}

// NewComparisons starts a report, which [Comparisons.Close] ends.
func NewComparisons(w io.Writer, format Format, sides Sides) *Comparisons {
	return &Comparisons{w: w, format: format, sides: sides}
}

// Write adds a comparison to the report.
func (c *Comparisons) Write(comparison eval.Comparison) error {
	var p page
	if c.format == JSON && comparison.Changed() {
		if c.Summary.Changed == 0 {
			p.WriteString(jsonChangesStart)
		}
		p.jsonItem(comparison, c.Summary.Changed, "  ")
	}
	c.Summary.Add(comparison)
	return p.flush(c.w)
}

// Close ends the report.
func (c *Comparisons) Close() error {
	var p page
	switch c.format {
	case JSON:
		p.jsonSummary(&c.Summary, c.Untried)
	case Markdown:
		p.markdownSummary(&c.Summary, c.sides, c.Untried)
	default:
		p.textComparisons(&c.Summary, c.sides, c.Untried)
	}
	return p.flush(c.w)
}

const jsonChangesStart = "{\n  \"changes\": "

func (p *page) jsonSummary(s *eval.Summary, untried []health.GroupKind) {
	if s.Changed == 0 {
		p.WriteString(jsonChangesStart)
	}
	p.jsonArrayEnd(s.Changed, "  ")
	p.linef(",")
	p.linef(`  "unchanged": %d,`, s.Unchanged)
	p.linef(`  "noHealth": %d,`, s.NoHealth)
	p.linef(`  "unanswered": %d,`, s.Unanswered)
	p.linef(`  "unreadable": %d,`, s.Unreadable)
	p.WriteString(`  "untried": `)
	p.json(append([]health.GroupKind{}, untried...), "  ")
	p.trimLineBreak()
	p.linef(",")
	p.WriteString(`  "gaps": `)
	p.json(append([]*eval.GapGroup{}, s.Gaps()...), "  ")
	p.WriteString("}\n")
}

func (p *page) textComparisons(s *eval.Summary, sides Sides, untried []health.GroupKind) {
	p.linef("before: %s", sides.Before)
	p.linef("after:  %s", sides.After)
	for _, group := range s.Changes() {
		p.linef("")
		p.linef("%s: %s -> %s (%s)", group.GroupKind, group.Before, group.After, objects(group.Count))
		p.linef("  effect:  %s", consequences(group))
		for _, example := range group.Examples {
			p.linef("  example: %s", strings.TrimSuffix(exampleName(example)+": "+exampleMessage(example), ": "))
		}
	}
	for _, gaps := range byFix(s.Gaps()) {
		p.linef("")
		p.linef("unanswered %s:", sideWords[gaps[0].Side])
		for _, gap := range gaps {
			p.linef("  %s (%s, such as %s): %s", gap.GroupKind(), objects(gap.Count), exampleOf(gap), shorten(gap.Reason))
		}
		p.linef("  fix: %s", gaps[0].Fix)
	}
	if len(untried) > 0 {
		p.linef("")
		p.linef("untried, as %s:", untriedWords)
		for _, check := range untried {
			p.linef("  %s", check)
		}
		p.linef("  fix: %s", untriedFix)
	}
	p.linef("")
	p.linef("%s", totals(s))
}

const (
	untriedWords = "these checks differ and apply to none of the objects"
	untriedFix   = "add objects of these kinds, if you have any"
)

var sideWords = map[eval.Side]string{
	eval.BeforeSide: "before the change", eval.AfterSide: "after the change", eval.BothSides: "on both sides",
}

// byFix splits gaps into runs that share a side and a fix.
func byFix(gaps []*eval.GapGroup) [][]*eval.GapGroup {
	var runs [][]*eval.GapGroup
	for i, gap := range gaps {
		if i == 0 || gap.Side != gaps[i-1].Side || gap.Fix != gaps[i-1].Fix {
			runs = append(runs, nil)
		}
		runs[len(runs)-1] = append(runs[len(runs)-1], gap)
	}
	return runs
}

func objects(count int) string { return plural(count, "object", "objects") }

func totals(s *eval.Summary) string {
	unchanged := fmt.Sprintf("%d unchanged", s.Unchanged)
	if s.NoHealth > 0 {
		unchanged += fmt.Sprintf(" (%d with no health)", s.NoHealth)
	}
	text := fmt.Sprintf("%d changed, %s, %d unanswered", s.Changed, unchanged, s.Unanswered)
	if s.Unreadable > 0 {
		text += ", and some input could not be read"
	}
	return text
}

// consequences words what a group does to a sync, with a count for whatever holds
// of only some of its objects.
func consequences(group *eval.ChangeGroup) string {
	var sentences []string
	for _, sentence := range slices.Sorted(maps.Keys(group.Consequences)) {
		count := group.Consequences[sentence]
		if count < group.Count {
			sentence += fmt.Sprintf(" (%d of them)", count)
		}
		sentences = append(sentences, sentence)
	}
	return cmp.Or(strings.Join(sentences, "; "), "a sync goes as before")
}

const unnamed = "(unnamed)"

func exampleName(c eval.Comparison) string {
	return shorten(cmp.Or(path.Join(c.Namespace, c.Name), unnamed))
}

func exampleOf(gap *eval.GapGroup) string { return shorten(cmp.Or(gap.Example, unnamed)) }

// exampleMessage is what the new side says of an object.
func exampleMessage(c eval.Comparison) string { return shorten(cmp.Or(c.After.Error, c.After.Message)) }

// shorten cuts a user's text to fit in a summary. JSON has all of it.
func shorten(text string) string { return cut(text, 200) }

func cut(text string, most int) string {
	runes := []rune(text)
	if len(runes) > most {
		return string(runes[:most]) + "..."
	}
	return text
}
