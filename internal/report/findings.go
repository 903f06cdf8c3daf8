package report

import (
	"io"

	"github.com/hookhealth/hookhealth/internal/lint/finding"
)

// Findings writes findings as text, JSON, Markdown or GitHub annotations.
func Findings(w io.Writer, r finding.Report, format Format) error {
	var p page
	switch format {
	case JSON:
		if err := p.json(r, ""); err != nil {
			return err
		}
	case GitHub:
		p.githubFindings(r)
	case Markdown:
		p.markdownFindings(r.Findings)
	default:
		p.textFindings(r)
	}
	return p.flush(w)
}
