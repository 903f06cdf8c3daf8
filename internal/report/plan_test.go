package report_test

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/plan"
	"github.com/hookhealth/hookhealth/internal/plan/order"
	"github.com/hookhealth/hookhealth/internal/report"
)

var planFormats = []report.Format{report.Text, report.JSON, report.Markdown, report.Mermaid}

func planned(p plan.Plan, listAll bool) writeFunc {
	p.ArgoCDVersion = "3.6"
	return func(w io.Writer, format report.Format) error { return report.Plan(w, p, format, listAll) }
}

func entry(kind health.GroupKind, name string, wait plan.Wait) plan.Entry {
	id := kube.ID{Kind: kind, Name: name}
	return plan.Entry{ID: id, Object: id.String(), File: "app.yaml", Line: 1, Wait: wait}
}

func unrulyPlan() plan.Plan {
	const markup = "`@a` *b* fa:fa-car #35; %%{init}%% <br>\"] --> x[\""
	job := entry("batch/Job", unruly, plan.ForHealth)
	job.Check, job.Findings = plan.Check{Source: plan.User, Key: markup}, []finding.Finding{unrulyFinding}
	skipped := entry("Secret", markup, "")
	skipped.Notes = []string{unruly}
	return plan.Plan{
		Steps: []plan.Step{
			{Name: "Sync wave 0", Phase: argocd.Sync, Entries: []plan.Entry{job}},
			{Name: "SyncFail", Phase: argocd.SyncFail, Entries: []plan.Entry{entry("Secret", "alert", plan.NoCheck)}},
		},
		Untouched: []plan.Entry{skipped},
		Findings:  []finding.Finding{unrulyFinding, someFindings[0]},
		Elsewhere: someFindings[:1],
	}
}

func TestObjectsThatHoldNothingUpAreFolded(t *testing.T) {
	var entries []plan.Entry
	for i := range 7 {
		web := entry("apps/Deployment", fmt.Sprint("web-", i), plan.ForHealth)
		entries = append(entries, entry("Secret", fmt.Sprint("key-", i), plan.NoCheck), entry("Role", "r", plan.NoCheck), web)
	}
	entries[3].Findings = someFindings[:1]
	p := plan.Plan{Steps: []plan.Step{{Entries: entries}}}

	for _, format := range []report.Format{report.Text, report.Markdown} {
		folded := string(written(t, planned(p, false), format))
		assert.Contains(t, folded, "13 objects (6 Secret, 7 Role)")
		assert.Equal(t, 7, strings.Count(folded, "Deployment/web-"))
		assert.Equal(t, 1, strings.Count(folded, "Secret/key-"), "the one with a finding")
		assert.Equal(t, 7, strings.Count(string(written(t, planned(p, true), format)), "Secret/key-"))
	}
}

func TestCRDsAreFoldedAlthoughTheyAreWaitedFor(t *testing.T) {
	entries := slices.Repeat([]plan.Entry{entry(order.CRDKind, "queues.example.com", plan.ForHealth)}, 6)
	p := plan.Plan{Steps: []plan.Step{{Entries: entries}}}
	assert.Contains(t, string(written(t, planned(p, false), report.Text)), "6 CustomResourceDefinition objects")
}

func TestALongPlanStaysWithinWhatIsShown(t *testing.T) {
	for _, name := range []string{"a", strings.Repeat("<", 300)} {
		var p plan.Plan
		for range 5000 {
			p.Steps = append(p.Steps, plan.Step{Entries: []plan.Entry{entry("Secret", name, plan.NoCheck)}})
		}
		comment := string(written(t, planned(p, false), report.Markdown))
		assert.Less(t, len(comment), 65_536)
		assert.Contains(t, comment, "more did not fit")

		picture := string(written(t, planned(p, false), report.Mermaid))
		assert.Less(t, len(picture), 50_000)
		assert.Less(t, strings.Count(picture, "-->"), 500)
		assert.Contains(t, picture, "more did not fit")
	}
}

func TestALabelInAPictureHasNoMarkup(t *testing.T) {
	picture := string(written(t, planned(unrulyPlan(), false), report.Mermaid))
	const box = `\w+\["([\pL\d ,.;/'()-]|: |#\d+;|<br>)*"\]`
	for _, line := range strings.Split(strings.TrimSpace(picture), "\n")[2:] {
		assert.Regexp(t, `^  (`+box+`|\w+ -\.?-> \w+|class \w+ failing)$`, line)
	}
}

func TestAKindCannotStartALineAsACommandToARunner(t *testing.T) {
	p := plan.Plan{Steps: []plan.Step{{Entries: []plan.Entry{entry("::error::forged", "a", plan.NoCheck)}}}}
	assert.Contains(t, string(written(t, planned(p, false), report.Text)), "\n  \\::error::forged/a ")
}
