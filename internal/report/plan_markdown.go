package report

import (
	"regexp"
	"slices"
)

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
