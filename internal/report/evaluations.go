package report

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strconv"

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

// Write adds an evaluation to the report.
func (e *Evaluations) Write(v eval.Evaluation) error {
	var p page
	if e.format == Text {
		p.textEvaluation(v)
		return p.flush(e.w)
	}
	// Readers of JSON take effects at the top level to mean that a script answered.
	if v.Source == "" {
		v.Effects = argocd.Effects{}
	}
	p.jsonItem(v, e.count, "")
	e.count++
	return p.flush(e.w)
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

func (p *page) textEvaluation(v eval.Evaluation) {
	answer := v.Answer()
	p.linef("%s: %s", path.Join(v.Kind, v.Namespace, v.Name), headline(answer))
	switch {
	case !answer.Known():
		p.linef("  reason:  %s", answer.Gap.Reason)
	case answer.Error != "":
		p.linef("  error:   %s", answer.Error)
	case answer.Message != "":
		p.linef("  message: %s", answer.Message)
	}
	if answer.Gap.Fix != "" {
		p.linef("  fix:     %s", answer.Gap.Fix)
	}
	if answer.Source != "" {
		p.linef("  source:  %s", answer.Source)
	}
	p.textRules(v)
	if answer.Known() {
		p.linef("  effect:  %s", effectWords(answer.Effects))
	}
	p.textHidden(v.Builtin, answer)
	p.textIgnored(v)
	if v.Note != "" {
		p.linef("  note:    %s", v.Note)
	}
}

func effectWords(e argocd.Effects) string {
	return fmt.Sprintf("sync hook %s, sync wave %s, delete hook %s", e.SyncHook, e.SyncWave, e.DeleteHook)
}

// textHidden points out a built-in check that a script hides, unless the two agree.
func (p *page) textHidden(builtin *eval.Builtin, answer eval.Answer) {
	switch {
	case builtin == nil || !builtin.Hidden:
	case builtin.NeedsSource():
		p.linef("  hides:   Argo CD's own Lua check, whose source was not given")
	case !builtin.Known():
		p.linef("  hides:   Argo CD's own check, which is unanswered: %s", builtin.Gap.Reason)
	case builtin.Label() != answer.Label():
		p.linef("  hides:   %s, from Argo CD's own check (%s)", builtin.Label(), effectWords(builtin.Effects))
	}
}

func (p *page) textIgnored(v eval.Evaluation) {
	for _, field := range v.Ignored {
		p.linef("  ignored: %s", field)
	}
	for _, manager := range slices.Sorted(maps.Keys(v.IgnoredIfDifferent)) {
		p.linef("  ignored if they differ, as %s owns them:", manager)
		for _, field := range v.IgnoredIfDifferent[manager] {
			p.linef("           %s", field)
		}
	}
}

// textRules writes the rules in the order in which they were tried.
func (p *page) textRules(v eval.Evaluation) {
	for _, rule := range v.Skipped {
		p.linef("  skipped: %s", ruleHeading(rule))
		p.linef("           %s", reason(rule))
	}
	if v.Rule == nil {
		return
	}
	p.linef("  rule:    %s", ruleHeading(*v.Rule))
	if v.Rule.Error != "" || v.Rule.Disagrees {
		p.linef("           %s", reason(*v.Rule))
	}
	if v.Rule.HoldsBack > 0 {
		p.linef("           true with its missing fields read as zero, so rule %d does not answer Healthy", v.Rule.HoldsBack)
	}
}

func ruleHeading(r eval.Rule) string {
	heading := cmp.Or(r.Name, strconv.Itoa(r.Number))
	if r.File != "" {
		heading += fmt.Sprintf(" at %s:%d", r.File, r.Line)
	}
	return heading + ": " + ruleSummary(r.Description, r.When)
}

// reason says what cel-go made of a rule's condition.
func reason(r eval.Rule) string {
	text := string(r.Result)
	if r.Error != "" {
		text += ": " + r.Error
	}
	if r.Variable != "" {
		text += ", in variables." + r.Variable
	}
	if r.Disagrees {
		text += " (in cel-go; the Lua disagrees)"
	}
	return text
}

// headline is an answer's status, or says why it has none.
func headline(answer eval.Answer) string {
	switch {
	case !answer.Known():
		return "unanswered"
	case answer.Error != "":
		return string(answer.Status)
	}
	return answer.Label()
}
