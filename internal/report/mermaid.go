package report

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/hookhealth/hookhealth/internal/kube/finding"
)

// Mermaid draws nothing if it is given more than 50,000 characters or 500 arrows.
const (
	maxPicture      = 45_000
	maxPictureSteps = 200
	// maxBoxRows keeps a box readable.
	maxBoxRows = 12
)

func (p *page) mermaidPlan(o outline) {
	// The boxes beside the steps are written first, so that steps cannot crowd them out.
	var aside page
	if len(o.untouched.rows) > 0 {
		aside.mermaidSection("untouched", o.untouched)
	}
	if len(o.elsewhere) > 0 {
		aside.mermaidSection("other", section{heading: "Other findings", rows: findingRows(o.elsewhere)})
	}

	p.linef("flowchart TD")
	p.linef("  classDef failing stroke:#d1242f,stroke-width:3px")
	p.mermaidBox("step0", []string{o.title, o.checks})
	for i, step := range o.steps {
		start := p.Len()
		p.mermaidSection(fmt.Sprint("step", i+1), step)
		if i == maxPictureSteps || p.Len()+aside.Len() > maxPicture {
			p.Truncate(start)
			p.mermaidBox("more", []string{fmt.Sprintf("%d more did not fit, and -o text lists them all", len(o.steps)-i)})
			p.linef("  step%d --> more", i)
			break
		}
		arrow := "-->"
		if step.onFailure {
			arrow = "-.->"
		}
		p.linef("  step%d %s step%d", i, arrow, i+1)
	}
	p.Write(aside.Bytes())
}

func findingRows(findings []finding.Finding) []row {
	rows := make([]row, len(findings))
	for i, f := range findings {
		rows[i] = row{subject: placeOf(f), words: "see lint", findings: findings[i : i+1]}
	}
	return rows
}

// mermaidSection draws one box. If its rows are too many, those with findings come first.
func (p *page) mermaidSection(id string, s section) {
	rows := s.rows
	if len(rows) > maxBoxRows {
		hasFindings := func(r row) int { return min(len(r.findings), 1) }
		rows = slices.SortedStableFunc(slices.Values(rows), func(a, b row) int { return hasFindings(b) - hasFindings(a) })
		rows = rows[:maxBoxRows]
	}
	lines := []string{s.heading}
	for _, r := range rows {
		lines = append(lines, shorten(r.subject)+": "+shorten(r.words)+findingTags(r.findings))
	}
	if len(rows) < len(s.rows) {
		lines = append(lines, fmt.Sprintf("and %d more", len(s.rows)-len(rows)))
	}
	p.mermaidBox(id, lines)
	if slices.ContainsFunc(s.rows, func(r row) bool { return finding.Report{Findings: r.findings}.Fails() }) {
		p.linef("  class %s failing", id)
	}
}

func findingTags(findings []finding.Finding) string {
	var tags []string
	for _, f := range findings {
		tags = append(tags, fmt.Sprintf(" (%s: %s)", f.Severity, f.Rule))
	}
	return strings.Join(slices.Compact(tags), "")
}

func (p *page) mermaidBox(id string, lines []string) {
	for i, line := range lines {
		lines[i] = mermaidText(line)
	}
	p.linef(`  %s["%s"]`, id, strings.Join(lines, "<br>"))
}

// mermaidText writes as an entity whatever could be Mermaid, Markdown or HTML. A colon
// is safe only before a space: "fa:fa-car" is an icon, and "http:" starts a link.
func mermaidText(text string) string {
	var out strings.Builder
	for i, r := range text {
		isPlain := unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" ,.;/-'()", r)
		switch {
		case isPlain || strings.HasPrefix(text[i:], ": "):
			out.WriteRune(r)
		case unicode.IsControl(r):
			out.WriteByte(' ')
		default:
			fmt.Fprintf(&out, "#%d;", r)
		}
	}
	return out.String()
}
