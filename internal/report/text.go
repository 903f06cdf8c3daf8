package report

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/eval"
	"github.com/hookhealth/hookhealth/internal/lint/finding"
	"github.com/hookhealth/hookhealth/testcases"
)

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

func (p *page) textTests(t Tests) {
	p.textCases(t.Cases)
	for _, note := range t.Notes {
		p.linef("note: %s", note.Message)
	}
	for _, r := range t.Reorderings {
		headline, example := describeReordering(r)
		p.linef("note %s: %s", r.Script, headline)
		p.linef("  | %s", example)
	}
	p.textCrashes(t.Crashes)
	for _, c := range t.Coverage {
		label := "cover"
		if t.isUnder(c) {
			label = "UNDER"
		}
		p.linef("%s %s", label, t.describe(c))
		for _, rule := range c.MissedRules {
			p.linef("  | %s", missedRule(c, rule))
		}
	}
	p.textSummary(t)
}

func (p *page) textCases(cases []testcases.Case) {
	for _, c := range cases {
		switch {
		case c.Updated && c.Ignored != nil:
			p.linef("UPDATED %s: %s now has %s", c.Test, c.Input, describeIgnored(c.Ignored))
		case c.Updated:
			p.linef("UPDATED %s: %s is now %s", c.Test, c.Input, c.Answer())
		case !c.OK:
			p.linef("FAIL %s: %s (%s)", c.Test, c.Input, c.Check)
			for line := range strings.SplitSeq(c.Failure(), "\n") {
				p.linef("  | %s", line)
			}
		case c.Hint != "":
			p.linef("note %s: %s passes, but %s", c.Test, c.Input, c.Hint)
		}
		for _, note := range passingNotes(c) {
			p.linef("note %s: %s passes, but %s", c.Test, c.Input, note)
		}
	}
}

// textCrashes takes the crashes with the realistic ones first, and puts a heading
// above the rest.
func (p *page) textCrashes(crashes []testcases.Crash) {
	for i, crash := range crashes {
		label := "CRASH"
		if !crash.Realistic {
			label = "note"
			isFirstNote := i == 0 || crashes[i-1].Realistic
			if isFirstNote {
				p.linef("These need a field gone that real objects have, and do not fail the run:")
			}
		}
		if i == 0 || !isSameCrash(crashes[i-1], crash) {
			p.linef("%s %s: %s", label, crash.Script, crash.Error)
		}
		p.linef("  | %s", reproduction(crash))
	}
}

// isSameCrash reports whether two differ only in their cause.
func isSameCrash(a, b testcases.Crash) bool {
	return a.Script == b.Script && a.Error == b.Error && a.Realistic == b.Realistic
}

func (p *page) textSummary(t Tests) {
	if t.Mutated {
		t.Crashes = slices.CompactFunc(slices.Clone(t.Crashes), isSameCrash)
		realistic := t.realisticCrashes()
		p.linef("mutation found %s that real objects can cause, and %s",
			plural(realistic, "crash", "crashes"), plural(len(t.Crashes)-realistic, "other", "others"))
	}
	p.linef("%d passed, %d failed", t.Passed, t.Failed)
}

func plural(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}
