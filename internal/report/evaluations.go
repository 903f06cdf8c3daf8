package report

import (
	"cmp"
	"io"
	"path"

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

func (e *Evaluations) Write(evaluations []eval.Evaluation) error {
	var p page
	for _, v := range evaluations {
		if e.count++; e.format == Text {
			p.evaluation(v)
			continue
		}
		if e.count == 1 {
			p.WriteString("[\n  ")
		} else {
			p.WriteString(",\n  ")
		}
		if err := p.json(v, "  "); err != nil {
			return err
		}
		p.Truncate(p.Len() - 1) // the comma goes before the line break
	}
	_, err := p.WriteTo(e.w)
	return err
}

// Close ends the report.
func (e *Evaluations) Close() (err error) {
	switch {
	case e.format == Text:
	case e.count == 0:
		_, err = io.WriteString(e.w, "[]\n")
	default:
		_, err = io.WriteString(e.w, "\n]\n")
	}
	return err
}

func (p *page) evaluation(v eval.Evaluation) {
	name := path.Join(v.Kind, v.Namespace, v.Name)
	if v.Source == "" {
		p.linef("%s: %s", name, v.Note)
		return
	}
	p.linef("%s: %s", name, cmp.Or(string(v.Status), "an empty status"))
	if v.Error != "" {
		p.linef("  error:   %s", v.Error)
	} else if v.Message != "" {
		p.linef("  message: %s", v.Message)
	}
	p.linef("  source:  %s", v.Source)
	p.linef("  effect:  sync hook %s, sync wave %s, delete hook %s", v.Effects.SyncHook, v.Effects.SyncWave, v.Effects.DeleteHook)
	if v.Note != "" {
		p.linef("  note:    %s", v.Note)
	}
}
