package report

import (
	"io"
	"strconv"
	"strings"

	"github.com/hookhealth/hookhealth/internal/lint"
)

// Findings writes lint's report as text, JSON or GitHub annotations.
func Findings(w io.Writer, r lint.Report, format Format) (err error) {
	var p page
	switch format {
	case JSON:
		err = p.json(r, "")
	case GitHub:
		levels := map[lint.Severity]string{lint.Error: "error", lint.Warning: "warning", lint.Note: "notice"}
		for _, f := range r.Findings {
			p.annotation(levels[f.Severity], f.Pos(), f.Rule, f.Message+"\nfix: "+f.Fix)
		}
	default:
		for _, f := range r.Findings {
			p.finding(f)
		}
	}
	if err == nil {
		_, err = p.WriteTo(w)
	}
	return err
}

// maxExcerpt keeps a file that is one long line, as JSON can be, off the screen.
const maxExcerpt = 160

func (p *page) finding(f lint.Finding) {
	place := f.Pos().String()
	if f.File == "" {
		place = f.Object
	}
	p.linef("%s: %s: %s [%s]", place, f.Severity, f.Message, f.Rule)
	if source := []rune(strings.ReplaceAll(f.Source, "\t", " ")); len(source) > 0 {
		column := min(max(f.Column, 1)-1, len(source))
		from := 0
		if column > maxExcerpt/2 {
			from = column - maxExcerpt/4
		}
		gutter := len(strconv.Itoa(f.Line))
		p.linef("  %d | %s", f.Line, string(source[from:min(from+maxExcerpt, len(source))]))
		p.linef("  %*s | %*s^", gutter, "", column-from, "")
	}
	p.linef("  fix: %s", f.Fix)
}
