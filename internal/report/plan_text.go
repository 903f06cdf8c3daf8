package report

import "unicode/utf8"

// maxSubject is the widest that the column of objects grows. A longer one has its
// words on the next line.
const maxSubject = 56

func (p *page) textPlan(o outline) {
	p.linef("%s", o.title)
	p.linef("%s", o.checks)
	for _, step := range o.steps {
		p.textSection(step)
	}
	if len(o.untouched.rows) > 0 {
		p.textSection(o.untouched)
	}
	if len(o.elsewhere) > 0 {
		p.linef("")
		p.linef("Other findings")
	}
	for _, f := range o.elsewhere {
		p.linef("  %s", findingLine(f))
		p.linef("    fix: %s", f.Fix)
	}
	// In a long plan the findings have scrolled away by now.
	if len(o.findings) > 0 {
		p.linef("")
		p.linef("Findings: %s.", countBySeverity(o.findings))
	}
}

func (p *page) textSection(s section) {
	p.linef("")
	p.linef("%s", s.heading)
	width := 0
	for _, r := range s.rows {
		length := utf8.RuneCountInString(r.subject)
		if length <= maxSubject {
			width = max(width, length)
		}
	}
	for _, r := range s.rows {
		if utf8.RuneCountInString(r.subject) > maxSubject {
			p.linef("  %s", r.subject)
			r.subject = ""
		}
		p.linef("  %-*s  %s", width, r.subject, r.words)
		for _, f := range r.findings {
			p.linef("    %s", findingLine(f))
			p.linef("      fix: %s", f.Fix)
		}
	}
}
