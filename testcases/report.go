package testcases

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// A Report is the result of a [Run]. Its messages have REDACTED in place of credentials.
type Report struct {
	Passed int    `json:"passed"`
	Failed int    `json:"failed"`
	Cases  []Case `json:"cases"`
	// Crashes is filled by Options.Mutate, the realistic ones first.
	Crashes []Crash `json:"crashes"`
	// Reorderings is filled by Options.Mutate too.
	Reorderings []Reordering `json:"reorderings,omitempty"`
	// Coverage is filled by Options.Cover.
	Coverage []Coverage `json:"coverage,omitempty"`
	// Notes name what was found and not tested, such as a fixture that no test lists.
	Notes []Note `json:"notes,omitempty"`
}

// A Position is a line of a file. A generated script has no file.
type Position struct {
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
}

func position(p yamlfile.Pos) Position { return Position{File: p.File, Line: p.Line} }

// String returns the position as "file:line".
func (p Position) String() string {
	if p.File == "" {
		return fmt.Sprintf("line %d of the generated script", p.Line)
	}
	return yamlfile.Pos{File: p.File, Line: p.Line}.String()
}

// A Case is one fixture against its expectation.
type Case struct {
	// Check is the kind or glob of the script that answered. In a case of an
	// ignore_test.yaml, it is the kind of the fixture.
	Check health.GroupKind `json:"check"`
	// Input is the fixture's path.
	Input string `json:"input"`
	OK    bool   `json:"ok"`
	// Test is the entry in health_test.yaml or ignore_test.yaml.
	Test Position      `json:"test"`
	Want health.Result `json:"want"`
	Got  health.Result `json:"got"`
	// IgnoreMessage is set if the entry accepts any message.
	IgnoreMessage bool `json:"ignoreMessage,omitempty"`
	// From Argo CD 3.6, a deletionMessage is a part of each. It is compared if the
	// entry has the field.
	WantDeletionMessage string `json:"wantDeletionMessage,omitempty"`
	GotDeletionMessage  string `json:"gotDeletionMessage,omitempty"`
	// GotNil is set if Got is empty because the script returned nil, from 3.6.
	GotNil bool `json:"gotNil,omitempty"`
	// ArgoCDScript is the file in Options.ArgoCDSource that answered, if one did.
	ArgoCDScript string `json:"argocdScript,omitempty"`
	// Ignored is set in a case of an ignore_test.yaml. No script runs for such a case,
	// so its Want and Got are empty.
	Ignored *Ignored `json:"ignored,omitempty"`
	// Updated is set if Got has been written in place of Want.
	Updated bool `json:"updated,omitempty"`
	// Took is how long the case ran, with its mutations.
	Took time.Duration `json:"-"`

	// Error is the script's failure, or why it could not be run.
	Error string `json:"error,omitempty"`
	// Script is the line that failed, or the line or rule that gave the unwanted result.
	Script Position `json:"script,omitzero"`
	// Hint is a likely cause of the failure. In a case that passed, it says why
	// Argo CD's own test would not pass it.
	Hint string `json:"hint,omitempty"`
	// Printed is what a failing script passed to print.
	Printed string `json:"printed,omitempty"`
}

// Name returns the fixture's path, with a suffix in a case of an ignore_test.yaml,
// since one fixture can serve both files.
func (c Case) Name() string {
	if c.Ignored != nil {
		return c.Input + " (ignoreDifferences)"
	}
	return c.Input
}

// Answer returns all that the script gave.
func (c Case) Answer() health.Result {
	return health.Result{Status: c.Got.Status, Message: c.Got.Message, DeletionMessage: c.GotDeletionMessage, Nil: c.GotNil}
}

// Failure says, in a few lines, why the case failed. It is "" if it did not.
func (c Case) Failure() string {
	if c.OK {
		return ""
	}
	noScriptRan := c.Error != "" && c.Got == (health.Result{})
	if noScriptRan {
		return c.Error
	}
	if c.Ignored != nil {
		return c.ignoredFailure()
	}
	lines := []string{"want: " + c.wanted()}
	if c.Error != "" {
		lines = append(lines, " got: "+string(c.Got.Status), fmt.Sprintf("error: %s: %s", c.Script, c.Error))
	} else {
		lines = append(lines, " got: "+c.Answer().String(), "from: "+c.Script.String())
	}
	if c.Hint != "" {
		lines = append(lines, "hint: "+c.Hint)
	}
	for line := range strings.Lines(c.Printed) {
		lines = append(lines, "print: "+strings.TrimSuffix(line, "\n"))
	}
	return strings.Join(lines, "\n")
}

func (c Case) wanted() string {
	if !c.IgnoreMessage {
		return health.Result{Status: c.Want.Status, Message: c.Want.Message, DeletionMessage: c.WantDeletionMessage}.String()
	}
	text := cmp.Or(string(c.Want.Status), "an empty status") + ", with any message"
	if c.WantDeletionMessage != "" {
		text += fmt.Sprintf(", deletionMessage %q", c.WantDeletionMessage)
	}
	return text
}

func (c Case) ignoredFailure() string {
	lines := c.Ignored.differences()
	for _, note := range c.Ignored.Notes {
		lines = append(lines, "note: "+note)
	}
	if c.Hint != "" {
		lines = append(lines, "hint: "+c.Hint)
	}
	return strings.Join(lines, "\n")
}

// redact takes credentials out of all that a script said. It comes last, since an update
// must write the message as it is.
func (o *outcome) redact() {
	want, got := o.Want, o.Got
	o.secrets.Clean(&o.Want.Message, &o.WantDeletionMessage, &o.Got.Message, &o.GotDeletionMessage, &o.Error, &o.Printed)
	if !o.OK && want != got && o.Want == o.Got {
		o.Hint = "the messages differ in a credential, which is not shown; --update writes the new message"
	}
	for i := range o.crashes {
		o.secrets.Clean(&o.crashes[i].Error)
	}
	for i := range o.reorderings {
		o.secrets.Clean(&o.reorderings[i].Before.Message, &o.reorderings[i].After.Message)
	}
}

func (r *runner) report(outcomes []outcome) *Report {
	for i := range outcomes {
		outcomes[i].redact()
	}
	report := &Report{Crashes: distinctCrashes(outcomes), Reorderings: distinctReorderings(outcomes)}
	for _, o := range outcomes {
		o.IgnoreMessage = o.test.ignoreMessage
		report.Cases = append(report.Cases, o.Case)
		if o.OK {
			report.Passed++
		} else {
			report.Failed++
		}
	}
	report.Notes = append(r.tree.notes(outcomes), r.outrankedScripts()...)
	if r.Cover {
		report.Coverage = r.coverage(outcomes)
	}
	return report
}
