package report

import (
	"io"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/eval"
)

// Evaluations writes evaluations as they come, as text or as one JSON array.
type Evaluations struct {
	w      io.Writer
	format Format
	count  int
}

// NewEvaluations starts a report, which [Evaluations.Close] ends.
func NewEvaluations(w io.Writer, format Format) *Evaluations {
	return &Evaluations{w: w, format: format}
}

// Count returns how many evaluations have been written.
func (e *Evaluations) Count() int { return e.count }

// Write adds evaluations to the report.
func (e *Evaluations) Write(evaluations []eval.Evaluation) error {
	var p page
	for _, v := range evaluations {
		if e.format == Text {
			p.textEvaluation(v)
		} else if err := p.jsonItem(forJSON(v), e.count, ""); err != nil {
			return err
		}
		e.count++
	}
	return p.flush(e.w)
}

// forJSON leaves out the effects of a status that the top level does not hold. Readers
// take effects there to mean that a script answered.
func forJSON(v eval.Evaluation) eval.Evaluation {
	if v.Source == "" {
		v.Effects = argocd.Effects{}
	}
	return v
}

// Close ends the report.
func (e *Evaluations) Close() error {
	var p page
	if e.format != Text {
		p.jsonArrayEnd(e.count, "")
		p.linef("")
	}
	return p.flush(e.w)
}
