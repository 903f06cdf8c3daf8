package report

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/internal/gitops"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/review"
)

// maxText is the most characters of one message in a comment, so that none can crowd out the others.
const maxText = 1500

// plainWord matches what cannot be markup, a link or a mention.
var plainWord = regexp.MustCompile(`^([A-Za-z]+([-'][A-Za-z]+)*|\d{1,6})$`)

// quote keeps a sentence readable that holds a user's text. Each word that is not plain gets a code span.
func quote(text string) string {
	text = cut(text, maxText)
	// A line for the project file is to be copied whole.
	if before, line, hasLine := strings.Cut(text, " apps: {"); hasLine {
		return quote(before) + " " + code("apps: {"+line)
	}
	words := strings.Split(text, " ")
	for i, written := range words {
		word := strings.TrimRight(written, ",;:)")
		before := ""
		if strings.HasPrefix(word, "(") {
			before, word = "(", word[1:]
		}
		if word != "" && !plainWord.MatchString(word) {
			words[i] = before + code(word) + written[len(before)+len(word):]
		}
	}
	return strings.Join(words, " ")
}

// commentFinding gives the trailer a line of its own, to be copied.
func (p *page) commentFinding(f finding.Finding) {
	p.linef("- **%s** %s at %s: %s", f.Severity, code(f.Rule), code(shorten(placeOf(f))), quote(f.Message))
	cure, condition, trailer := review.SplitFix(f.Fix)
	p.linef("  - Fix: %s", quote(cure))
	if trailer != "" {
		p.linef("  - Or, %s, add this to a commit message: %s", quote(condition), code(cut(trailer, maxText)))
	}
}

// markdownReview has the verdict first, then what needs a decision, and the rest folded away. Each
// part has a share of the room, and may take what those before it have left.
func (p *page) markdownReview(r *Review) {
	c := cmp.Or(r.Change, &gitops.Change{})
	all := verdicts(c)
	foldedFrom := len(slices.DeleteFunc(slices.Clone(all), func(v verdict) bool { return v.rank == harmless }))
	findings := bySeverity(slices.Concat(c.Findings, r.Printed))
	notes := slices.DeleteFunc(slices.Clone(findings), needsALook)
	findings = slices.DeleteFunc(findings, func(f finding.Finding) bool { return !needsALook(f) })
	// A few lines are quicker to read than to unfold.
	if len(all) <= maxUnfolded {
		foldedFrom = len(all)
	}

	p.linef("### %s", commentTitle(r))
	p.markdownList(maxComment/5, foldedFrom, func(i int) { p.markdownVerdict(all[i]) })
	p.markdownSteps(r)
	if len(findings) > 0 {
		p.linef("")
		p.linef("#### Findings")
	}
	p.markdownList(maxComment*3/5, len(findings), func(i int) { p.commentFinding(findings[i]) })

	rest := all[foldedFrom:]
	more := plural(len(rest), "more Application", "more Applications")
	p.folded(more, maxComment*7/10, len(rest), func(i int) { p.markdownVerdict(rest[i]) })
	p.folded(plural(len(notes), "note", "notes"), maxComment*8/10, len(notes), func(i int) { p.commentFinding(notes[i]) })
	p.folded("What is assumed or left out", maxComment*17/20, len(c.Notes), func(i int) { p.linef("- %s", quote(c.Notes[i])) })
	var lines []func()
	for _, app := range c.Applications {
		for _, step := range stepsOf(app, WithSteps) {
			lines = append(lines, func() { p.linef("- **%s**", quote(step.heading)) })
			for _, r := range step.rows {
				lines = append(lines, func() { p.linef("  - %s: %s", code(shorten(r.subject)), quote(r.words)) })
			}
		}
	}
	p.folded("Each step", maxComment, len(lines), func(i int) { lines[i]() })
	if r.Change != nil {
		p.linef("")
		p.linef("%s", coverage(c, func(names string) string { return code(shorten(names)) }))
	}
}

// commentTitle never reads as a pass when a step has failed.
func commentTitle(r *Review) string {
	var sentences, failed []string
	if r.Change != nil {
		sentences = append(sentences, outlook(r.Change))
	}
	for _, step := range r.Steps {
		if step.Verdict == Failed && (step.Name != "apps" || r.Change == nil) {
			failed = append(failed, step.Name)
		}
	}
	if slices.ContainsFunc(r.Steps, func(s Step) bool { return s.Name == "apps" && s.Verdict == Skipped }) {
		sentences = append(sentences, "No Application is checked.")
	}
	if failed != nil {
		sentences = append(sentences, "Failed: "+strings.Join(failed, ", ")+".")
	}
	if failed == nil && r.Change == nil {
		sentences = append(sentences, "Every step that ran has passed.")
	}
	return strings.Join(sentences, " ")
}

// markdownSteps says what became of the checks, and of each step that has something to add.
func (p *page) markdownSteps(r *Review) {
	for _, line := range checkLines(r.Checks) {
		p.linef("")
		p.linef("%s %s.", line.words, code(shorten(line.subject)))
	}
	for _, step := range r.Steps {
		isTold := step.Name == "apps" && r.Change != nil || step.Name != "apps" && step.Verdict == Skipped
		if step.Reason != "" && !isTold {
			p.linef("")
			p.linef("The step **%s** %s: %s", step.Name, step.Verdict, quote(shorten(strings.Replace(step.Reason, "see above", "see the log", 1))))
		}
	}
}

func (p *page) markdownVerdict(v verdict) {
	line := code(shorten(v.names[0]))
	if len(v.names) > 1 {
		line += fmt.Sprintf(" (and %d more)", len(v.names)-1)
	}
	if line += " " + v.words; v.detail != "" {
		line += ": " + quote(v.detail)
	}
	p.linef("- %s", line)
	if v.halfDone != "" {
		p.linef("  - %s", quote(v.halfDone))
	}
}

func (p *page) markdownList(limit, count int, item func(i int)) {
	if count > 0 {
		p.linef("")
		p.listWithin(limit, count, item)
	}
}

func (p *page) folded(summary string, limit, count int, item func(i int)) {
	if count > 0 {
		p.linef("")
		p.linef("<details><summary>%s</summary>", summary)
		p.markdownList(limit, count, item)
		p.linef("")
		p.linef("</details>")
	}
}
