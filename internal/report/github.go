package report

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/hookhealth/hookhealth/internal/gitops"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/review"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
	"github.com/hookhealth/hookhealth/testcases"
)

// These are the limits of ExecutionContext.AddIssue in actions/runner, which says nothing of what it drops.
const (
	// maxAnnotations is for each level, in one step of a job.
	maxAnnotations = 10
	// maxMessage is in UTF-16 code units. The runner cuts the log's copy too.
	maxMessage = 4096
)

// An annotation repeats a part of the text, for GitHub to show beside a file.
type annotation struct {
	severity finding.Severity
	rank     rank
	at       yamlfile.Pos
	// title names the rule, the check or the command. Not every message has a fix.
	title, message, fix string
}

// A rank orders the annotations of one severity.
type rank int

const (
	// ofStep is first, since there are few, and each may hide any number of other faults.
	ofStep rank = iota
	// ofChange is for what a merge will destroy, or Kubernetes refuse.
	ofChange
	ofFinding
	ofTest
	ofSkip
)

func (p *page) annotate(a annotation) { p.annotations = append(p.annotations, a) }

func (p *page) annotateFindings(findings []finding.Finding) {
	ofChanges := review.Family.Table()
	for _, f := range findings {
		a := annotation{severity: f.Severity, rank: ofFinding, at: f.Pos(), title: f.Rule, message: f.Message, fix: f.Fix}
		if slices.ContainsFunc(ofChanges, func(r rule.Info) bool { return r.ID == f.Rule }) {
			a.rank = ofChange
		}
		p.annotate(a)
	}
}

func (p *page) annotateApps(repo *gitops.Repository) {
	for _, app := range repo.Applications {
		if app.State == gitops.Skipped && !app.IsExcused {
			p.annotate(annotation{severity: finding.Error, rank: ofSkip, title: "hookhealth apps", message: whySkipped(app)})
		}
	}
	p.annotateFindings(repo.Findings)
}

func (p *page) annotateSteps(steps []Step) {
	for _, step := range steps {
		if step.Details != "" {
			at, details := yamlfile.Pos{File: step.File}, strings.TrimSpace(step.Details)
			p.annotate(annotation{severity: finding.Error, rank: ofStep, at: at, title: "hookhealth " + step.Name, message: details})
		}
	}
}

func (p *page) annotateTests(t Tests) {
	add := func(fails bool, at testcases.Position, title, message string) {
		a := annotation{severity: finding.Note, rank: ofTest, at: yamlfile.Pos{File: at.File, Line: at.Line}, title: title, message: message}
		if fails {
			a.severity = finding.Error
		}
		p.annotate(a)
	}
	for _, c := range t.Cases {
		if !c.OK {
			add(true, c.Test, string(c.Check), c.Input+"\n"+c.Failure())
		}
		for _, note := range passingNotes(c) {
			add(false, c.Test, string(c.Check), c.Input+"\n"+note)
		}
	}
	for _, note := range t.Notes {
		add(false, testcases.Position{File: note.File}, "not tested", note.Message)
	}
	for _, c := range t.Crashes {
		add(c.Realistic, c.Script, string(c.Check), c.Error+"\n"+reproduction(c))
	}
	for _, r := range t.Reorderings {
		headline, example := describeReordering(r)
		add(false, r.Script, string(r.Check), headline+"\n"+example)
	}
	for _, c := range t.Coverage {
		if c.Percent < 100 {
			add(t.isUnder(c), c.Script, string(c.Check), t.describe(c))
		}
		for _, missed := range c.MissedRules {
			add(t.isUnder(c), testcases.Position{File: c.Script.File, Line: missed.Line}, string(c.Check), notReached(missed))
		}
	}
}

// writeAnnotations writes the gravest that GitHub has room for, and a last one that counts the rest.
func (p *page) writeAnnotations(all []annotation) {
	levels, isCrowded := map[finding.Severity][]annotation{}, false
	for _, a := range slices.SortedStableFunc(slices.Values(all), func(a, b annotation) int { return cmp.Compare(a.rank, b.rank) }) {
		levels[a.severity] = append(levels[a.severity], a)
		isCrowded = isCrowded || len(levels[a.severity]) > maxAnnotations
	}
	var rest []string
	for _, severity := range severities {
		room := maxAnnotations
		if isCrowded && severity == finding.Note {
			room-- // The count is a note too.
		}
		for _, a := range levels[severity][:min(room, len(levels[severity]))] {
			p.workflowCommand(a)
		}
		if more := len(levels[severity]) - room; more > 0 {
			rest = append(rest, plural(more, "more "+string(severity), "more "+string(severity)+"s"))
		}
	}
	if isCrowded {
		message := "GitHub has no room for " + strings.Join(rest, ", ") + ". The log has them all."
		p.workflowCommand(annotation{severity: finding.Note, title: "hookhealth", message: message})
	}
}

var githubLevels = map[finding.Severity]string{
	finding.Error:   "error",
	finding.Warning: "warning",
	finding.Note:    "notice",
}

// These escape the characters that would end a part of a workflow command.
var (
	githubMessage  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	githubProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

func (p *page) workflowCommand(a annotation) {
	var properties strings.Builder
	if a.at.File != "" {
		fmt.Fprintf(&properties, "file=%s,", githubProperty.Replace(filepath.ToSlash(a.at.File)))
		if a.at.Line > 0 {
			fmt.Fprintf(&properties, "line=%d,", a.at.Line)
		}
		if a.at.Column > 0 {
			fmt.Fprintf(&properties, "col=%d,", a.at.Column)
		}
	}
	fmt.Fprintf(&properties, "title=%s", githubProperty.Replace(a.title))
	p.line(fmt.Sprintf("::%s %s::%s", githubLevels[a.severity], properties.String(), githubMessage.Replace(a.text())))
}

// text is the message and then the fix, which keeps its room however long the message is.
func (a annotation) text() string {
	// Escapes make a text longer, so they come first.
	message, fix := escape(a.message, "\t\r\n"), ""
	if a.fix != "" {
		fix = fit("\nfix: "+escape(a.fix, "\t\r\n"), max(maxMessage/2, maxMessage-len(units(message))))
	}
	return fit(message, maxMessage-len(units(fix))) + fix
}

func units(text string) []uint16 { return utf16.Encode([]rune(text)) }

// fit takes the middle out of a text of more than most units. Its end often has the cause, or what to type.
func fit(text string, most int) string {
	const gap = " [... the log has the rest ...] "
	all := units(text)
	if len(all) <= most {
		return text
	}
	half := (most - len(gap)) / 2
	return string(utf16.Decode(all[:half])) + gap + string(utf16.Decode(all[len(all)-half:]))
}
