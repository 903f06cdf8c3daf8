// Package finding holds the one result type of lint and doctor. Package report
// prints it.
package finding

import (
	"cmp"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// A Severity says how sure a finding is to hurt.
type Severity string

// The severities.
const (
	Error   Severity = "error"   // certainly broken
	Warning Severity = "warning" // will bite in ordinary use
	Note    Severity = "note"    // advice
)

// A Finding is a fault, its consequence and its fix.
type Finding struct {
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	File     string   `json:"file"`
	Line     int      `json:"line"`
	Column   int      `json:"column,omitempty"`
	// Object is Kind/namespace/name, if the file says.
	Object string `json:"object"`
	// Application is set if the finding comes from rendering one.
	Application string `json:"application,omitempty"`
	// Applications and Objects list them all, if the finding stands for several.
	Applications []string `json:"applications,omitempty"`
	Objects      []string `json:"objects,omitempty"`
	Message      string   `json:"message"`
	Fix          string   `json:"fix"`
	// IsAccepted is set for a note that would fail a change, had the user not said that it is meant.
	IsAccepted bool `json:"accepted,omitempty"`
	// Source is the field at fault, in its place on its line. The rest of the line is left out.
	Source string `json:"-"`
}

// Pos returns where the finding is.
func (f Finding) Pos() yamlfile.Pos {
	return yamlfile.Pos{File: f.File, Line: f.Line, Column: f.Column}
}

// Compare orders findings by their place, and then by their rule.
func Compare(a, b Finding) int {
	return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column), cmp.Compare(a.Rule, b.Rule))
}

// Equal reports whether two findings are alike in every field.
func Equal(a, b Finding) bool { return Compare(a, b) == 0 && reflect.DeepEqual(a, b) }

// A Report is every finding of one run.
type Report struct {
	Findings []Finding `json:"findings"`
	// Checked counts the files with a Kubernetes object or argocd-cm in them.
	// Skipped counts the rest: unrelated YAML and unrendered templates.
	Checked int `json:"checked,omitempty"`
	Skipped int `json:"skipped,omitempty"`
	// Unlisted has the manifests that were left out because the kustomization in
	// their folder does not list them. They are in neither count.
	Unlisted []string `json:"unlisted,omitempty"`
	// Unfollowed has a sentence on each link in a folder that was not followed.
	Unfollowed []string `json:"unfollowed,omitempty"`
}

// Fails reports whether any finding is more than a note.
func (r Report) Fails() bool {
	return slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Severity != Note })
}

// A Tally counts findings by their gist, which stays the same when a file is moved or a number in it changes.
type Tally map[[4]string]int

var numbers = regexp.MustCompile(`\d+`)

func (f Finding) gist() [4]string {
	message := f.Message
	if f.File != "" {
		message = strings.ReplaceAll(message, f.File, "")
	}
	return [4]string{f.Rule, f.Application, numbers.ReplaceAllString(f.Object, ""), numbers.ReplaceAllString(message, "")}
}

// Add counts a finding.
func (t Tally) Add(f Finding) { t[f.gist()]++ }

// Take reports whether one like a finding is left, and uses that up.
func (t Tally) Take(f Finding) bool {
	t[f.gist()]--
	return t[f.gist()] >= 0
}
