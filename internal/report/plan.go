package report

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/plan"
	"github.com/hookhealth/hookhealth/internal/plan/order"
)

// Plan writes a plan as text, with or without GitHub annotations, JSON, Markdown or a Mermaid picture.
// Unless listAll is
// set, all but JSON fold long runs of objects that hold nothing up.
func Plan(w io.Writer, of plan.Plan, format Format, listAll bool) error {
	var p page
	switch format {
	case JSON:
		p.json(of, "")
	case Markdown:
		p.markdownPlan(outlineOf(of, listAll))
	case Mermaid:
		p.mermaidPlan(outlineOf(of, listAll))
	default:
		p.textPlan(outlineOf(of, listAll))
	}
	if format == GitHub {
		p.annotateFindings(of.Findings)
	}
	return p.flush(w)
}

// An outline is a plan in words, which each format lays out in its own way.
type outline struct {
	title, checks string
	steps         []section
	// untouched has no rows if every object is in a step.
	untouched section
	elsewhere []finding.Finding
	findings  []finding.Finding
}

type section struct {
	heading string
	// onFailure is set for the step that only a failed sync runs.
	onFailure bool
	rows      []row
}

// A row is one object, or a count of several by kind.
type row struct {
	subject, words string
	findings       []finding.Finding
}

func outlineOf(of plan.Plan, listAll bool) outline {
	operation, untouched := "First sync", "Not applied"
	if of.IsDeletion {
		operation, untouched = "Deletion", "Not deleted"
	}
	o := outline{
		title:     fmt.Sprintf("%s by Argo CD %s: %s", operation, of.ArgoCDVersion, plural(len(of.Steps), "step", "steps")),
		checks:    checksAssumed(of),
		untouched: section{heading: untouched, rows: rowsOf(of.Untouched, listAll)},
		elsewhere: of.Elsewhere,
		findings:  of.Findings,
	}
	for i, step := range of.Steps {
		s := section{heading: fmt.Sprintf("Step %d: %s", i+1, step.Name), rows: rowsOf(step.Entries, listAll)}
		if step.Phase == argocd.SyncFail {
			s.onFailure = true
			s.heading += ", only if the sync fails"
		}
		o.steps = append(o.steps, s)
	}
	return o
}

func checksAssumed(of plan.Plan) string {
	switch {
	case of.SeesConfig && of.AssumesBundle:
		return "The checks are those in your argocd-cm, hookhealth's default bundle, and Argo CD's own."
	case of.SeesConfig:
		return "The checks are those in your argocd-cm, and Argo CD's own."
	case of.AssumesBundle:
		return "The checks are hookhealth's default bundle and Argo CD's own; --config adds yours."
	}
	return "The checks are Argo CD's own, without hookhealth's bundle; --config adds yours."
}

// maxUnfolded is the most objects with the same words that get a row each.
const maxUnfolded = 5

// rowsOf puts a folded run where its first object would be.
func rowsOf(entries []plan.Entry, listAll bool) []row {
	words := make([]string, len(entries))
	alike := map[string][]plan.Entry{}
	for i, e := range entries {
		words[i] = entryWords(e)
		if canFold(e) && !listAll {
			alike[words[i]] = append(alike[words[i]], e)
		}
	}
	var rows []row
	isFolded := map[string]bool{}
	for i, e := range entries {
		r := row{subject: plan.Name(e.ID), words: words[i], findings: e.Findings}
		switch {
		case !canFold(e) || len(alike[words[i]]) <= maxUnfolded:
			rows = append(rows, r)
		case !isFolded[words[i]]:
			r.subject = countByKind(alike[words[i]])
			rows = append(rows, r)
			isFolded[words[i]] = true
		}
	}
	return rows
}

// canFold includes CRDs, which come by the dozen and are healthy within moments.
func canFold(e plan.Entry) bool {
	holdsUp := e.Wait == plan.ForHealth && e.ID.Kind != order.CRDKind
	return !holdsUp && len(e.Findings) == 0
}

// countByKind returns such as "7 objects (2 Secret, 5 ConfigMap)", or "7 Secret objects".
func countByKind(entries []plan.Entry) string {
	var kinds []string
	counts := map[string]int{}
	for _, e := range entries {
		_, kind := e.ID.Kind.Split()
		if counts[kind] == 0 {
			kinds = append(kinds, kind)
		}
		counts[kind]++
	}
	if len(kinds) == 1 {
		return fmt.Sprintf("%d %s objects", len(entries), kinds[0])
	}
	for i, kind := range kinds {
		kinds[i] = fmt.Sprint(counts[kind], " ", kind)
	}
	return fmt.Sprintf("%d objects (%s)", len(entries), strings.Join(kinds, ", "))
}

var (
	waitWords = map[plan.Wait]string{
		plan.ForDeletion: "waits until gone",
		plan.NoCheck:     "passes at once",
		plan.LastStep:    "passes at once, as the sync ends here",
		plan.Crash:       "has no check, which crashes this Argo CD",
	}
	checkWords = map[plan.Source]string{
		plan.User:       "your script",
		plan.Hookhealth: "hookhealth's check",
		plan.BuiltinGo:  "Argo CD's Go check",
		plan.BuiltinLua: "Argo CD's Lua check",
	}
)

func entryWords(e plan.Entry) string {
	wait := waitWords[e.Wait]
	if e.Wait == plan.ForHealth {
		wait = strings.TrimSpace("waits for " + checkWords[e.Check.Source] + " " + e.Check.Key)
	}
	parts := []string{wait}
	if e.Deleted != "" {
		parts = append(parts, "hook, deleted "+e.Deleted)
	}
	parts = append(parts, e.Notes...)
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "; ")
}

// maxSubject is the widest that the column of objects grows. A longer one has its
// words on the next line.
const maxSubject = 56

func (p *page) textPlan(o outline) {
	p.linef("%s", o.title)
	p.linef("%s", o.checks)
	for _, step := range o.steps {
		p.textSection(step)
	}
	if len(o.untouched.rows) > 0 {
		p.textSection(o.untouched)
	}
	if len(o.elsewhere) > 0 {
		p.linef("")
		p.linef("Other findings")
	}
	for _, f := range o.elsewhere {
		p.linef("  %s", findingLine(f))
		p.linef("    fix: %s", f.Fix)
	}
	// In a long plan the findings have scrolled away by now.
	if len(o.findings) > 0 {
		p.linef("")
		p.linef("Findings: %s.", countBySeverity(o.findings))
	}
}

func (p *page) textSection(s section) {
	p.linef("")
	p.linef("%s", s.heading)
	p.textRows("  ", s.rows)
}

func (p *page) textRows(indent string, rows []row) {
	width := 0
	for _, r := range rows {
		length := utf8.RuneCountInString(r.subject)
		if length <= maxSubject {
			width = max(width, length)
		}
	}
	for _, r := range rows {
		if utf8.RuneCountInString(r.subject) > maxSubject {
			p.linef("%s%s", indent, r.subject)
			r.subject = ""
		}
		p.linef("%s%-*s  %s", indent, width, r.subject, r.words)
		for _, f := range r.findings {
			p.linef("    %s", findingLine(f))
			p.linef("      fix: %s", f.Fix)
		}
	}
}
