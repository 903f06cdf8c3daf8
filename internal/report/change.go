package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/gitops"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/plan"
	"github.com/hookhealth/hookhealth/internal/plan/change"
	"github.com/hookhealth/hookhealth/internal/suggest"
)

// A Review is all that is said of a change.
type Review struct {
	// Change is nil if no Application was read.
	*gitops.Change
	Checks []argocdcm.Change `json:"checks,omitempty"`
	// Steps are those of check, and Printed has the findings that those have printed.
	Steps   []Step            `json:"-"`
	Printed []finding.Finding `json:"-"`
}

// A Detail says how much of each Application's plan a text shows.
type Detail int

// The details.
const (
	Brief Detail = iota
	// WithSteps lists the objects that something happens to.
	WithSteps
	WithEverything
)

// Change writes a review as text, JSON, Markdown, or text with GitHub annotations.
func Change(w io.Writer, r *Review, format Format, detail Detail) error {
	var p page
	switch format {
	case JSON:
		p.json(r, "")
	case Markdown:
		p.markdownReview(r)
	default:
		p.textReview(r, detail)
		p.textSteps(r.Steps)
	}
	if format == GitHub {
		var comment page
		comment.markdownReview(r)
		p.comment = comment.String()
		p.annotateSteps(r.Steps)
		p.annotateFindings(cmp.Or(r.Change, &gitops.Change{}).Findings)
	}
	return p.flush(w)
}

func (p *page) textReview(r *Review, detail Detail) {
	if r.Change != nil {
		p.linef("%s", outlook(r.Change))
		p.textVerdicts(verdicts(r.Change))
	}
	for i, line := range checkLines(r.Checks) {
		if i == 0 {
			p.line("")
		}
		p.linef("%s %s.", line.words, line.subject)
	}
	if r.Change == nil {
		return
	}
	for _, app := range r.Applications {
		for _, step := range stepsOf(app, detail) {
			p.textSection(step)
		}
	}
	p.line("")
	if p.textFindings(finding.Report{Findings: r.Findings}); len(r.Findings) > 0 {
		p.line("")
	}
	p.linef("%s", coverage(r.Change, func(names string) string { return names }))
}

func (p *page) textVerdicts(all []verdict) {
	var rows []row
	for _, v := range all {
		rows = append(rows, row{subject: v.subject(), words: strings.TrimSuffix(v.words+": "+v.detail, ": ")})
		if v.halfDone != "" {
			rows = append(rows, row{words: v.halfDone})
		}
	}
	if rows != nil {
		p.line("")
		p.textRows("", rows)
	}
}

func willFail(app gitops.Changed) bool {
	return app.Outcome == change.Fails || app.Outcome == change.Hangs || app.State == gitops.Failed && app.Change != gitops.Removed
}

func needsALook(f finding.Finding) bool { return f.Severity != finding.Note || f.IsAccepted }

func losesData(app gitops.Changed) bool { return len(app.DeletesData) > 0 }

func isUnchecked(app gitops.Changed) bool { return !app.IsChecked }

func count(c *gitops.Change, holds func(gitops.Changed) bool) int {
	return len(slices.DeleteFunc(slices.Clone(c.Applications), func(app gitops.Changed) bool { return !holds(app) }))
}

// outlook is the verdict on the whole change, with what it must not be read without.
func outlook(c *gitops.Change) string {
	text := forecast(c)
	if accepted := len(slices.DeleteFunc(slices.Clone(c.Findings), func(f finding.Finding) bool { return !f.IsAccepted })); accepted > 0 {
		text += " " + plural(accepted, "finding is", "findings are") + " accepted."
	}
	if c.IsUnread {
		text += " No Application is known to take its files from this checkout."
	}
	return text
}

func forecast(c *gitops.Change) string {
	failing, losing, unchecked := count(c, willFail), count(c, losesData), count(c, isUnchecked)
	of := " of " + plural(len(c.Applications), "changed Application", "changed Applications")
	switch {
	case len(c.Applications) == 0:
		return "No Application changes."
	case failing > 0 && losing > 0:
		return fmt.Sprintf("%d%s will fail to sync, and %d will delete data.", failing, of, losing)
	case failing > 0:
		return fmt.Sprintf("%d%s will fail to sync.", failing, of)
	case losing > 0:
		return fmt.Sprintf("%d%s will delete data.", losing, of)
	case unchecked > 0:
		return fmt.Sprintf("%d%s could not be checked.", unchecked, of)
	case slices.ContainsFunc(c.Findings, needsALook):
		return plural(len(c.Applications), "Application changes", "Applications change") + ", with findings that need a look."
	}
	return plural(len(c.Applications), "Application changes", "Applications change") + ", and nothing is found that fails or deletes data."
}

// coverage says what was looked at, and what is assumed. Quote marks the user's text.
func coverage(c *gitops.Change, quote func(string) string) string {
	var sentences []string
	if total := len(c.Applications); total > 0 {
		sentences = append(sentences, fmt.Sprintf("Checked %d of %d.", total-count(c, isUnchecked), total))
	}
	if c.Unchanged > 0 && len(c.Applications) > 0 {
		sentences = append(sentences, plural(c.Unchanged, "other is", "others are")+" unchanged.")
	} else if c.Unchanged > 0 {
		sentences = append(sentences, plural(c.Unchanged, "is", "are")+" unchanged.")
	}
	var names []string
	for _, app := range c.Unchecked {
		names = append(names, appName(app))
	}
	if names != nil {
		sentences = append(sentences, fmt.Sprintf("%s no sign of a change, and cannot be rendered: %s.",
			plural(len(names), "shows", "show"), quote(suggest.Some(names, 3))))
	}
	if c.OldFindings > 0 {
		old := plural(c.OldFindings, "finding that the base has too is", "findings that the base has too are")
		sentences = append(sentences, old+" not shown.")
	}
	return strings.Join(append(sentences, fmt.Sprintf("The cluster is taken to hold %.7s, synced.", c.Base)), " ")
}

// A verdict is a line on the Applications that fare alike. Only its words are sure to be ours.
type verdict struct {
	// lost has what takes data with it.
	names, lost             []string
	words, detail, halfDone string
	// rank is lower for what is graver, and is harmless for what needs no decision.
	rank int
}

const harmless = 3

func (v verdict) subject() string {
	if len(v.names) == 1 {
		return v.names[0]
	}
	return fmt.Sprintf("%s (and %d more)", v.names[0], len(v.names)-1)
}

// verdicts puts the gravest first, and joins the Applications that share a finding, or of which the same is said.
func verdicts(c *gitops.Change) (all []verdict) {
	shared := map[string]int{}
	for _, app := range c.Applications {
		v := verdict{names: []string{appName(app.Entry)}, words: app.Verdict, detail: app.Detail, halfDone: app.HalfDone, rank: harmless}
		cause := gravest(c.Findings, app.Name)
		switch {
		case willFail(app):
			v.rank = 0
		case losesData(app):
			v.rank, v.words, v.lost = 1, v.words+", and deletes data", slices.Clone(app.DeletesData)
			v.detail = suggest.Some(v.lost, maxUnfolded)
		case cause >= 0 || isUnchecked(app):
			v.rank = 2
		}
		if app.Change == gitops.Added {
			v.words = "is new and " + v.words
		}
		key := fmt.Sprint(v.words, cause)
		if cause < 0 {
			key += v.detail
		}
		if i, isShared := shared[key]; isShared {
			all[i].names, all[i].lost = append(all[i].names, v.names...), append(all[i].lost, v.lost...)
			all[i].detail = cmp.Or(suggest.Some(all[i].lost, maxUnfolded), all[i].detail)
		} else {
			shared[key], all = len(all), append(all, v)
		}
	}
	slices.SortStableFunc(all, func(a, b verdict) int { return a.rank - b.rank })
	return all
}

// gravest returns the index of an Application's first error, or else of its first warning, or -1.
func gravest(findings []finding.Finding, app string) int {
	for _, severity := range []finding.Severity{finding.Error, finding.Warning} {
		if i := slices.IndexFunc(findings, func(f finding.Finding) bool {
			return f.Severity == severity && (f.Application == app || slices.Contains(f.Applications, app))
		}); i >= 0 {
			return i
		}
	}
	return -1
}

// stepsOf leaves out a step in which nothing happens.
func stepsOf(app gitops.Changed, detail Detail) (sections []section) {
	for _, step := range app.Steps {
		s := section{heading: appName(app.Entry) + ": " + step.Name}
		if step.Phase == argocd.SyncFail {
			s.heading += ", only if the sync fails"
		}
		for _, e := range step.Entries {
			if detail == WithEverything || detail == WithSteps && (e.Action != "" || slices.Contains(app.Kept, e.Object)) {
				s.rows = append(s.rows, row{subject: e.Object, words: actionWords(app, e, detail)})
			}
		}
		if s.rows != nil {
			sections = append(sections, s)
		}
	}
	return sections
}

func actionWords(app gitops.Changed, e plan.Entry, detail Detail) string {
	words := string(e.Action)
	fields := app.Fields[e.Object]
	switch {
	case e.Action == "" && slices.Contains(app.Kept, e.Object):
		words = "has left Git, and is not pruned"
	case e.Action == "":
		words = "unchanged"
	case fields != nil && detail == WithEverything:
		words += ": " + strings.Join(fields, ", ")
	case fields != nil:
		words += ": " + suggest.Some(fields, 3)
	}
	if e.Action != "" && slices.Contains(app.Undone, e.Object) {
		words += " (does not happen)"
	}
	return words
}

// checkLines returns such as "adds the health check of", each with its kinds.
func checkLines(checks []argocdcm.Change) (lines []row) {
	nouns := map[argocd.Field]string{argocd.Health: "the health check", argocd.IgnoreDifferences: "the ignored fields"}
	for _, field := range []argocd.Field{argocd.Health, argocd.IgnoreDifferences} {
		for _, verb := range []argocdcm.Verb{argocdcm.Adds, argocdcm.Alters, argocdcm.Drops} {
			var kinds []health.GroupKind
			for _, check := range checks {
				if check.Field == field && check.Verb == verb {
					kinds = append(kinds, check.Kind)
				}
			}
			if kinds != nil {
				lines = append(lines, row{words: "The change " + string(verb) + " " + nouns[field] + " of", subject: suggest.Some(kinds, 12)})
			}
		}
	}
	return lines
}
