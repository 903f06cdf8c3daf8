package report

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/eval"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
)

// maxComment is the most bytes of Markdown. GitHub refuses a comment of more than
// 65,536 characters, and this leaves room for what a workflow adds.
const maxComment = 60_000

// code makes a code span of a user's text. Nothing in one is markup, a link or a
// mention. It must be written with [page.linef], which keeps it on one line.
func code(text string) string {
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	needsPadding := fence != "`" || strings.Trim(text, " ") != text || text == ""
	if needsPadding {
		text = " " + text + " "
	}
	return fence + text + fence
}

// markdownFindings puts the gravest first, so that notes cannot crowd them out.
func (p *page) markdownFindings(findings []finding.Finding) {
	p.linef("### Lint: %s", countBySeverity(findings))
	if len(findings) > 0 {
		p.linef("")
	}
	sorted := bySeverity(findings)
	p.listWithin(maxComment, len(sorted), func(i int) { p.markdownFinding("", sorted[i]) })
}

func bySeverity(findings []finding.Finding) []finding.Finding {
	return slices.SortedStableFunc(slices.Values(findings), func(a, b finding.Finding) int {
		return slices.Index(severities, a.Severity) - slices.Index(severities, b.Severity)
	})
}

func (p *page) markdownFinding(indent string, f finding.Finding) {
	p.linef("%s- **%s** %s at %s: %s", indent, f.Severity, code(f.Rule), code(placeOf(f)), code(f.Message))
	p.linef("%s  - Fix: %s", indent, code(f.Fix))
}

var severities = []finding.Severity{finding.Error, finding.Warning, finding.Note}

// countBySeverity returns such as "1 error, 0 warnings, 2 notes".
func countBySeverity(findings []finding.Finding) string {
	counts := map[finding.Severity]int{}
	for _, f := range findings {
		counts[f.Severity]++
	}
	words := make([]string, len(severities))
	for i, severity := range severities {
		words[i] = plural(counts[severity], string(severity), string(severity)+"s")
	}
	return strings.Join(words, ", ")
}

func (p *page) markdownSummary(s *eval.Summary, sides Sides, untried []health.GroupKind) {
	p.linef("### Health: %s", totals(s))
	p.linef("")
	p.linef("Before: %s. After: %s.", code(shorten(sides.Before)), code(shorten(sides.After)))

	// The gaps are written first, so that changes cannot crowd them out.
	var gaps page
	gaps.markdownGaps(s.Gaps(), maxComment/4)
	gaps.markdownUntried(untried, maxComment/8)
	p.markdownChanges(s.Changes(), maxComment-gaps.Len())
	p.Write(gaps.Bytes())
}

func (p *page) markdownChanges(groups []*eval.ChangeGroup, limit int) {
	if len(groups) > 0 {
		p.linef("")
	}
	p.listWithin(limit, len(groups), func(i int) {
		group := groups[i]
		p.linef("- %s: %s → **%s** (%s): %s.", code(shorten(string(group.GroupKind))),
			group.Before, group.After, objects(group.Count), consequences(group))
		for _, example := range group.Examples {
			line := code(exampleName(example))
			message := exampleMessage(example)
			if message != "" {
				line += ": " + code(message)
			}
			p.linef("  - %s", line)
		}
	})
}

func (p *page) markdownGaps(all []*eval.GapGroup, limit int) {
	runs := byFix(all)
	for _, gaps := range runs {
		p.linef("")
		p.linef("**Unanswered %s.** Fix: %s", sideWords[gaps[0].Side], code(gaps[0].Fix))
		p.linef("")
		p.listWithin(p.Len()+limit/len(runs), len(gaps), func(i int) {
			gap := gaps[i]
			p.linef("- %s (%s, such as %s): %s", code(shorten(string(gap.GroupKind()))),
				objects(gap.Count), code(exampleOf(gap)), code(shorten(gap.Reason)))
		})
	}
}

func (p *page) markdownUntried(checks []health.GroupKind, limit int) {
	if len(checks) == 0 {
		return
	}
	p.linef("")
	p.linef("**Untried**, as %s. Fix: %s.", untriedWords, untriedFix)
	p.linef("")
	p.listWithin(p.Len()+limit, len(checks), func(i int) { p.linef("- %s", code(shorten(string(checks[i])))) })
}

// listWithin has item write each of count items, for as long as the page stays
// within limit bytes. It then says how many are left out.
func (p *page) listWithin(limit, count int, item func(i int)) {
	const leftOut = "- %d more did not fit in a comment; `-o text` lists them all."
	for i := range count {
		start := p.Len()
		item(i)
		if p.Len() > limit-len(fmt.Sprintf(leftOut+"\n", count)) {
			p.Truncate(start)
			p.linef(leftOut, count-i)
			return
		}
	}
}

// plainWords matches the text that needs no code span, since nothing in it is markup.
var plainWords = regexp.MustCompile(`^([\pL\d ,;'=]|: |\.\d)*$`)

func (p *page) markdownPlan(o outline) {
	p.linef("### %s", o.title)
	p.linef("")
	p.linef("%s Findings: %s.", o.checks, countBySeverity(o.findings))
	p.linef("")

	// The items are written one by one, so that a long plan can end at any of them.
	var items []func()
	for _, s := range append(slices.Clip(o.steps), o.untouched) {
		if len(s.rows) > 0 {
			items = append(items, func() { p.linef("- **%s**", s.heading) })
		}
		for _, r := range s.rows {
			items = append(items, func() { p.markdownRow(r) })
		}
	}
	if len(o.elsewhere) > 0 {
		items = append(items, func() { p.linef("- **Other findings**") })
	}
	for _, f := range o.elsewhere {
		items = append(items, func() { p.markdownFinding("  ", f) })
	}
	p.listWithin(maxComment, len(items), func(i int) { items[i]() })
}

func (p *page) markdownRow(r row) {
	words := r.words
	if !plainWords.MatchString(words) {
		words = code(words)
	}
	p.linef("  - %s: %s", code(r.subject), words)
	for _, f := range r.findings {
		p.markdownFinding("    ", f)
	}
}
