package lint_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint"
	"github.com/hookhealth/hookhealth/internal/lint/deadlock"
	"github.com/hookhealth/hookhealth/internal/lint/linttest"
	"github.com/hookhealth/hookhealth/internal/lint/repository"
	"github.com/hookhealth/hookhealth/internal/lint/review"
)

func TestEveryRuleHasItsAdviceFollowed(t *testing.T) {
	examples := linttest.Examples(t, "testdata")
	for _, family := range lint.Families() {
		// The tests of package deadlock follow the advice of all its examples, word for word,
		// and the scripts of package cli follow that of the rules about a repository or a change.
		if family.Title == deadlock.Family.Title || family.Title == repository.Family.Title || family.Title == review.Family.Title {
			continue
		}
		for _, rule := range family.Table() {
			hasFix := func(e linttest.Example) bool { return e.Rule == rule.ID && e.Fixes != nil }
			// That rule needs a folder, and has the next test to itself.
			assert.True(t, rule.ID == "invalid-yaml" || slices.ContainsFunc(examples, hasFix), "no example of %s has a fix", rule.ID)
		}
	}
}

func TestAdviceWorksWhenItIsFollowed(t *testing.T) {
	for _, e := range linttest.Examples(t, "testdata") {
		for _, fix := range e.Fixes {
			t.Run(e.Name, func(t *testing.T) {
				fix.Options.Disabled = e.Options.Disabled
				before, after := run(t, e.Options, e.Text), run(t, fix.Options, fix.Text)
				i := slices.IndexFunc(before, func(f finding.Finding) bool { return fix.Quotes(f.Fix) })
				require.NotEqual(t, -1, i, "no finding advises %q: %+v", fix.Advice, before)

				isAdvised := func(f finding.Finding) bool { return fix.Quotes(f.Fix) }
				isOfRule := func(f finding.Finding) bool { return f.Rule == e.Rule }
				assert.Less(t, count(after, isAdvised), count(before, isAdvised), "the advice stays:\n%s%+v", fix.Text, after)
				assert.Less(t, count(after, isOfRule), count(before, isOfRule), "the finding stays:\n%s%+v", fix.Text, after)
				for _, f := range after {
					isOld := func(old finding.Finding) bool { return old.Rule == f.Rule && old.Severity == f.Severity }
					assert.True(t, f.Severity == finding.Note || slices.ContainsFunc(before, isOld), "this is new:\n%s%+v", fix.Text, f)
				}
			})
		}
	}
}

func count(findings []finding.Finding, matches func(finding.Finding) bool) int {
	n := 0
	for _, f := range findings {
		if matches(f) {
			n++
		}
	}
	return n
}
