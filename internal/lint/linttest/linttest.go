// Package linttest reads the examples in lint's testdata, for lint's own tests
// and for those that try them on Argo CD.
package linttest

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/controller/lifecycle"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint"
)

// An Example is a file, and the lines on which one rule must be reported.
type Example struct {
	Name, Rule, Text string
	Options          lint.Options
	Lines            []Line
	Fixes            []Fix
}

// A Line has a Severity if that is not the rule's own.
type Line struct {
	Number   int
	Severity finding.Severity
}

var (
	marked    = regexp.MustCompile(`(?m) (?:#|--)!(\w*)$`)
	fixStart  = regexp.MustCompile(`(?m)^fix: `)
	wholeFile = regexp.MustCompile(`(?m)^(kind|spec|configs|server):`)
	version   = regexp.MustCompile(`^# Argo CD (\S+)`)
)

// Examples reads every archive in a folder. config.txtar describes the format.
func Examples(t testing.TB, dir string) (examples []Example) {
	t.Helper()
	archives, err := filepath.Glob(filepath.Join(dir, "*.txtar"))
	require.NoError(t, err)
	for _, name := range archives {
		archive, err := txtar.ParseFile(name)
		require.NoError(t, err)
		files, ending := archive.Files, ""
		if files[0].Name == "after-each" {
			files, ending = files[1:], string(files[0].Data)
		}
		for _, file := range files {
			e := example(t, file.Name, string(file.Data), ending)
			// The other archives customize well-known kinds in passing.
			if filepath.Base(name) != "override.txtar" {
				e.Options.Disabled = []string{"hides-builtin", "wildcard-hides-builtins"}
			}
			// And few of their examples would make sense as an Application.
			if filepath.Base(name) != "whole.txtar" {
				e.Options.Disabled = append(e.Options.Disabled, "only-hooks", "repeated-object")
			}
			examples = append(examples, e)
		}
	}
	require.NotEmpty(t, examples)
	return examples
}

func example(t testing.TB, name, file, ending string) Example {
	e := Example{Name: name, Rule: filepath.Dir(name)}
	parts := fixStart.Split(file, -1)
	text := parts[0]
	for _, part := range parts[1:] {
		fix, err := readFix(part, unmark(text))
		require.NoError(t, err, name)
		fix.Options = optionsOf(t, fix.Text)
		fix.Text = complete(name, fix.Text) + ending
		e.Fixes = append(e.Fixes, fix)
	}

	e.Options = optionsOf(t, text)
	text = complete(name, text) + ending
	for i, line := range strings.Split(text, "\n") {
		match := marked.FindStringSubmatch(line)
		if match != nil {
			e.Lines = append(e.Lines, Line{Number: i + 1, Severity: finding.Severity(match[1])})
		}
	}
	e.Text = unmark(text)
	return e
}

// optionsOf reads the first line of an example.
func optionsOf(t testing.TB, text string) lint.Options {
	var options lint.Options
	options.HasBundle = strings.HasPrefix(text, "# admission")
	if strings.HasPrefix(text, "# admission, always") {
		options.KeepJobs = lifecycle.KeepAlways
	}
	match := version.FindStringSubmatch(text)
	if match != nil {
		var err error
		options.Version, err = argocd.ParseVersion(match[1])
		require.NoError(t, err)
	}
	return options
}

func unmark(text string) string {
	return marked.ReplaceAllString(text, "")
}

// complete puts a script, or the data of argocd-cm, into a whole file.
func complete(name, text string) string {
	if strings.HasSuffix(name, ".lua") {
		text = indentUnder("resource.customizations.health.a.com_B: |", text)
	}
	if !wholeFile.MatchString(text) {
		text = indentUnder("apiVersion: v1\nkind: ConfigMap\nmetadata: {name: argocd-cm}\ndata:", text)
	}
	return text
}

func indentUnder(head, text string) string {
	return head + strings.ReplaceAll("\n"+strings.TrimSuffix(text, "\n"), "\n", "\n  ") + "\n"
}

// Findings lints some files, which are given as a name and a text in turn.
func Findings(t require.TestingT, options lint.Options, namesAndTexts ...string) []finding.Finding {
	var facts lint.Facts
	read := func(doc kube.Document) lint.Facts {
		facts, err := options.Read(doc)
		assert.NoError(t, err)
		return facts
	}
	for file := range slices.Chunk(namesAndTexts, 2) {
		for piece := range kube.Read(kube.Stream(file[0], strings.NewReader(file[1])).Files, read) {
			require.NoError(t, piece.Err)
			facts.Add(piece.Value)
		}
	}
	return options.Findings(facts)
}
