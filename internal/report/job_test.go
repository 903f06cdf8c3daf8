package report_test

import (
	"fmt"
	"io"
	"regexp"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/internal/gitops"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/report"
)

func many(count int, severity finding.Severity) (all []finding.Finding) {
	for i := range count {
		all = append(all, finding.Finding{Rule: "a-rule", Severity: severity, File: "a.yaml", Message: fmt.Sprint(severity, " number ", i)})
	}
	return all
}

// inJob writes some results to one job, and returns that and its output.
func inJob(t *testing.T, results ...writeFunc) (*report.Job, string) {
	t.Helper()
	var out strings.Builder
	job := report.NewJob("hookhealth check", &out)
	for _, write := range results {
		require.NoError(t, write(job.Stream(&out), report.GitHub))
	}
	require.NoError(t, job.Close())
	return job, out.String()
}

func reviewed(r *report.Review) writeFunc {
	return func(w io.Writer, format report.Format) error { return report.Change(w, r, format, report.Brief) }
}

func TestResultsShareTheAnnotationsOfAStep(t *testing.T) {
	review := &report.Review{
		Change: &gitops.Change{Findings: []finding.Finding{{Rule: "data-loss", Severity: finding.Error}}},
		Steps:  []report.Step{{Name: "merge", Verdict: report.Failed, Details: "a diff"}},
	}
	_, out := inJob(t, failingRun.Write, findings(many(10, finding.Warning)...), findings(many(12, finding.Error)...),
		findings(many(7, finding.Note)...), reviewed(review))

	var got strings.Builder
	for _, match := range regexp.MustCompile(`(?m)^::(\w+) .*title=(.*?)::`).FindAllStringSubmatch(out, -1) {
		fmt.Fprintln(&got, match[1], match[2])
	}
	assert.Equal(t, "error hookhealth merge\nerror data-loss\n"+strings.Repeat("error a-rule\n", 8)+strings.Repeat("warning a-rule\n", 10)+
		strings.Repeat("notice a-rule\n", 7)+strings.Repeat("notice a.com/Queue\n", 2)+"notice hookhealth\n", got.String())
	assert.Contains(t, out, "::GitHub has no room for 12 more errors, 1 more note. The log has them all.\n")
	assert.Contains(t, out, "a.yaml: error: error number 11 [a-rule]\n")
	assert.Contains(t, out, string(written(t, failingRun.Write, report.Text)))
}

func TestTenOfEachLevelNeedNoCount(t *testing.T) {
	_, out := inJob(t, findings(many(10, finding.Error)...), findings(many(10, finding.Note)...))
	assert.Equal(t, 20, strings.Count(out, "\n::"))
	assert.NotContains(t, out, "no room")
}

func TestALongMessageLeavesRoomForItsFix(t *testing.T) {
	for _, filler := range []string{"a", "😀", "\x1b", "%\n", "##["} {
		long := "start " + strings.Repeat(filler, 5000) + " end"
		for _, f := range []finding.Finding{{Message: long, Fix: "start end"}, {Message: "start end", Fix: long}, {Message: long, Fix: long}} {
			f.Severity, f.Rule = finding.Error, "a-rule"
			_, out := inJob(t, findings(f))
			log, message, _ := strings.Cut(strings.TrimSuffix(out, "\n"), "::error title=a-rule::")
			message = strings.NewReplacer("%0A", "\n", "%25", "%").Replace(message)

			assert.InDelta(t, 4095, len(utf16.Encode([]rune(message))), 1, "%q", filler)
			assert.Regexp(t, `(?s)^start.* end\nfix: start.* end$`, message)
			assert.Equal(t, string(written(t, findings(f), report.Text)), log)
		}
	}
}

func TestAStreamPassesOnNoCommand(t *testing.T) {
	var out strings.Builder
	_, err := io.WriteString(report.NewJob("", io.Discard).Stream(&out), "helm says:\n  ::error::a\nb ##[error]c\r::error::d\n")
	require.NoError(t, err)
	assert.Equal(t, "helm says:\n  \\::error::a\nb ##\\[error]c\\r::error::d\n", out.String())
}

func TestTheSummaryHasWhatACommentHasNoRoomFor(t *testing.T) {
	review := reviewed(&report.Review{Change: &gitops.Change{Findings: many(2000, finding.Error)}})
	comment := string(written(t, review, report.Markdown))
	require.NotContains(t, comment, "number 1999")

	job, _ := inJob(t, review)
	summary := job.Summary("")
	assert.Contains(t, summary, "\n    a.yaml: error: error number 1999 [a-rule]\n")
	assert.Equal(t, summary, comment+job.Summary(comment), "the comment is there once, if --summary has written it")
}

func TestTheSummaryStaysWithinItsLimit(t *testing.T) {
	const limit = 1 << 20
	job, _ := inJob(t, findings(many(30_000, finding.Error)...))
	for _, earlier := range []int{0, limit / 2, limit - 200} {
		summary := job.Summary(strings.Repeat("a", earlier))
		assert.InDelta(t, limit-50, earlier+len(summary), 50)
		shown := strings.Count(summary, "\n    ") - 1
		assert.Contains(t, summary, fmt.Sprintf("... and %d more lines", 60_000-shown))
	}
	assert.Empty(t, job.Summary(strings.Repeat("a", limit)))
}
