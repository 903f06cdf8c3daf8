package report

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/hookhealth/hookhealth/internal/kube/finding"
)

// Findings writes findings as text, JSON, Markdown or GitHub annotations.
func Findings(w io.Writer, r finding.Report, format Format) error {
	var p page
	switch format {
	case JSON:
		p.json(r, "")
	case GitHub:
		p.textFindings(r)
		p.annotateFindings(r.Findings)
	case Markdown:
		p.markdownFindings(r.Findings)
	default:
		p.textFindings(r)
	}
	return p.flush(w)
}

func (p *page) textFindings(r finding.Report) {
	for _, f := range r.Findings {
		p.linef("%s", findingLine(f))
		if f.Source != "" {
			p.excerpt(f)
		}
		p.linef("  fix: %s", f.Fix)
	}
}

func findingLine(f finding.Finding) string {
	return fmt.Sprintf("%s: %s: %s [%s]", placeOf(f), f.Severity, f.Message, f.Rule)
}

func placeOf(f finding.Finding) string {
	if f.File == "" {
		return f.Object
	}
	return f.Pos().String()
}

// maxExcerpt is the most characters that are shown of a line. A JSON file can be
// one very long line, which would fill the screen.
const maxExcerpt = 160

// excerpt shows the line of a finding, with a caret under its column.
func (p *page) excerpt(f finding.Finding) {
	source := []rune(strings.ReplaceAll(f.Source, "\t", " "))
	column := min(max(f.Column, 1)-1, len(source))
	from := 0
	if column > maxExcerpt/2 {
		from = column - maxExcerpt/4
	}
	to := min(from+maxExcerpt, len(source))
	gutter := len(strconv.Itoa(f.Line))
	p.linef("  %d | %s", f.Line, string(source[from:to]))
	p.linef("  %*s | %*s^", gutter, "", column-from, "")
}
