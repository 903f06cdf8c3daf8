package testcases

import (
	"fmt"
	"strings"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// A Report is the result of a [Run].
type Report struct {
	Passed int    `json:"passed"`
	Failed int    `json:"failed"`
	Cases  []Case `json:"cases"`
	// Crashes is filled by Options.Mutate, the realistic ones first.
	Crashes []Crash `json:"crashes"`
	// Coverage is filled by Options.Cover.
	Coverage []Coverage `json:"coverage,omitempty"`
}

// A Position is a line of a file. A generated script has no file.
type Position struct {
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
}

func position(p yamlfile.Pos) Position { return Position{p.File, p.Line} }

// String returns the position as "file:line".
func (p Position) String() string {
	if p.File == "" {
		return fmt.Sprintf("line %d of the generated script", p.Line)
	}
	return yamlfile.Pos{File: p.File, Line: p.Line}.String()
}

// A Case is one fixture against its expectation.
type Case struct {
	// Check is the kind or glob of the script that answered.
	Check health.GroupKind `json:"check"`
	// Input is the fixture's path.
	Input string `json:"input"`
	OK    bool   `json:"ok"`
	// Test is the entry in health_test.yaml.
	Test Position      `json:"test"`
	Want health.Result `json:"want"`
	Got  health.Result `json:"got"`
	// Updated is set if Got has been written in place of Want.
	Updated bool `json:"updated,omitempty"`

	// Error is the script's failure, or why it could not be run.
	Error string `json:"error,omitempty"`
	// Script is the line that failed, or that gave the unwanted result.
	Script Position `json:"script,omitzero"`
	// Hint is a likely cause of the failure.
	Hint string `json:"hint,omitempty"`
	// Printed is what a failing script passed to print.
	Printed string `json:"printed,omitempty"`
}

// Failure says, in a few lines, why the case failed. It is "" if it did not.
func (c Case) Failure() string {
	if c.OK {
		return ""
	}
	if c.Error != "" && c.Got == (health.Result{}) { // no script ran
		return c.Error
	}
	lines := []string{"want: " + c.Want.String(), " got: " + c.Got.String(), "from: " + c.Script.String()}
	if c.Error != "" {
		lines = []string{lines[0], " got: " + string(c.Got.Status), fmt.Sprintf("error: %s: %s", c.Script, c.Error)}
	}
	if c.Hint != "" {
		lines = append(lines, "hint: "+c.Hint)
	}
	for line := range strings.Lines(c.Printed) {
		lines = append(lines, "print: "+strings.TrimSuffix(line, "\n"))
	}
	return strings.Join(lines, "\n")
}

func (r *runner) report(outcomes []outcome) *Report {
	report := &Report{Crashes: distinctCrashes(outcomes)}
	for _, o := range outcomes {
		report.Cases = append(report.Cases, o.Case)
		if o.OK {
			report.Passed++
		} else {
			report.Failed++
		}
	}
	if r.Cover {
		report.Coverage = r.coverage(outcomes)
	}
	return report
}
