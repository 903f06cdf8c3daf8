// Package lint finds broken customizations in argocd-cm, and doomed hooks in
// rendered manifests.
//
// A [Linter] takes files and folders. Each file of rules declares its rules and
// the check that reports them; rule.go lists them all, and docs/lint.md is
// generated from that list.
package lint

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/argocd"
	"github.com/hookhealth/hookhealth/internal/parallel"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// Options says what is true of the cluster.
type Options struct {
	Version argocd.Version
	// Admission is set if hookhealth's admission layer, and so its bundle, is
	// installed.
	Admission bool
	// Disabled lists rules by ID.
	Disabled []string
}

// A Report is the result of linting.
type Report struct {
	Findings []Finding `json:"findings"`
	// Checked counts the files with a Kubernetes object or argocd-cm in them.
	// Skipped counts the rest: unrelated YAML and unrendered templates.
	Checked int `json:"checked,omitempty"`
	Skipped int `json:"skipped,omitempty"`
}

// Fails reports whether any finding is more than a note.
func (r Report) Fails() bool {
	return slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Severity != Note })
}

// A Linter gathers input. Rules that need several objects run at the end.
type Linter struct {
	options Options
	report  Report
	// Objects in one folder are taken for one Application.
	folders map[string]*facts
	seen    map[string]bool
}

// New returns a linter with no input.
func New(options Options) *Linter {
	return &Linter{options: options, report: Report{Findings: []Finding{}}, folders: map[string]*facts{}, seen: map[string]bool{}}
}

// AddPath lints a file, which must be readable, or the files under a folder.
func (l *Linter) AddPath(path string) error {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return l.addFile(path)
	}
	var errs []error
	walk := func(relative string, entry fs.DirEntry, err error) error {
		name := filepath.Join(path, relative)
		switch {
		case err != nil:
			errs = append(errs, yamlfile.FileError(name, err))
		case entry.IsDir() && (relative != "." && strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules"):
			return fs.SkipDir
		case !entry.IsDir() && slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(name))):
			l.addFound(name)
		}
		return nil
	}
	return errors.Join(fs.WalkDir(os.DirFS(path), ".", walk), errors.Join(errs...))
}

// addFound passes over what it cannot read, unless that plainly matters.
func (l *Linter) addFound(name string) {
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() || inChartTemplates(name) {
		l.report.Skipped++
		return
	}
	err := l.addFile(name)
	if err == nil {
		return
	}
	text := textOf(name)
	fault, located := errors.AsType[*yamlfile.Error](err)
	if !located || !relevantText.MatchString(text) || templateAction.MatchString(text) || slices.Contains(l.options.Disabled, invalidYAML.ID) {
		l.report.Skipped++
		return
	}
	l.report.Checked++
	message, fix, _ := strings.Cut(fault.Message, "; ")
	l.report.Findings = append(l.report.Findings, Finding{
		Rule: invalidYAML.ID, Severity: invalidYAML.Severity, File: name, Line: fault.Pos.Line, Column: fault.Pos.Column,
		Message: message, Fix: cmp.Or(fix, "correct the YAML"),
	})
}

var invalidYAML = Rule{
	ID: "invalid-yaml", Severity: Error,
	Doc: "A file in a folder mentions a customization or a hook, is no template, and cannot be read.",
}

var (
	relevantText   = regexp.MustCompile(`resource\.customizations|resourceHealthChecks|(argocd\.argoproj\.io|helm\.sh)/hook`)
	templateAction = regexp.MustCompile(`\{\{-?\s*[.$A-Za-z/]|\{%|\$\{`)
)

// textOf returns "" for a file that cannot be read, which is then skipped.
func textOf(name string) string {
	content, _ := yamlfile.ReadBytes(name)
	return yamlfile.Text(content)
}

func inChartTemplates(name string) bool {
	for dir := filepath.Dir(name); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if filepath.Base(dir) == "templates" {
			if _, err := os.Stat(filepath.Join(filepath.Dir(dir), "Chart.yaml")); err == nil || templateAction.MatchString(textOf(name)) {
				return true
			}
		}
	}
	return false
}

func (l *Linter) addFile(name string) error {
	if l.seen[filepath.Clean(name)] {
		return nil
	}
	file, err := os.Open(name)
	if err != nil {
		return yamlfile.FileError(name, err)
	}
	defer file.Close()
	err = l.Add(name, file)
	l.seen[filepath.Clean(name)] = err == nil
	return err
}

// Add lints one stream, on every core. With an error it adds nothing.
func (l *Linter) Add(name string, r io.Reader) error {
	documents := func(yield func(*pass) bool) {
		for doc, err := range yamlfile.Split(name, yamlfile.Limit(r)) {
			if !yield(&pass{Options: l.options, doc: doc, err: err}) {
				return
			}
		}
	}
	var all facts
	for p := range parallel.Map(documents, (*pass).run) {
		if p.err != nil {
			return p.err
		}
		all.add(p.facts)
	}
	if !all.relevant {
		l.report.Skipped++
		return nil
	}
	l.report.Checked++
	folder := filepath.Dir(name)
	l.folders[folder] = cmp.Or(l.folders[folder], &facts{})
	l.folders[folder].add(all)
	return nil
}

// Report returns the findings, in order of file and line.
func (l *Linter) Report() Report {
	report := l.report
	var everything facts
	for _, folder := range l.folders {
		report.Findings = slices.Concat(report.Findings, folder.findings, folder.missingDependencies())
		everything.add(*folder)
	}
	report.Findings = append(report.Findings, everything.withoutHealth()...)
	slices.SortStableFunc(report.Findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column), cmp.Compare(a.Rule, b.Rule))
	})
	report.Findings = append([]Finding{}, slices.Compact(report.Findings)...)
	return report
}
