package report_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/eval"
	"github.com/hookhealth/hookhealth/internal/report"
)

var comparisonFormats = []report.Format{report.Text, report.JSON, report.Markdown}

func comparisons(list ...eval.Comparison) writeFunc {
	return func(w io.Writer, format report.Format) error {
		out := report.NewComparisons(w, format, report.Sides{Before: "old", After: "new"})
		for _, c := range list {
			if err := out.Write(c); err != nil {
				return err
			}
		}
		return out.Close()
	}
}

// changeOf and gapOf have the same text wherever a user's can be.
func changeOf(text string) eval.Comparison {
	return eval.Comparison{
		Kind: text, Name: text,
		Before: eval.Answer{NoHealth: true},
		After:  eval.Answer{Result: health.Result{Status: health.Degraded, Message: text}, Source: text},
	}
}

func gapOf(text string) eval.Comparison {
	return eval.Comparison{Kind: text, Name: text, After: eval.Answer{Gap: eval.Gap{Reason: text, Fix: "mend it"}}}
}

func TestMarkdownKeepsUsersTextInCode(t *testing.T) {
	for text, want := range map[string]string{
		"@team <b>#1</b>": "`@team <b>#1</b>`",
		"a`b":             "`` a`b ``",
		"``[x](y)`":       "``` ``[x](y)` ```",
		"a\n\n# b":        "`a\\n\\n# b`",
	} {
		got := string(written(t, comparisons(changeOf(text), gapOf(text)), report.Markdown))
		assert.Equal(t, 6, strings.Count(got, want), got)
	}
}

func TestMarkdownFitsInAComment(t *testing.T) {
	const groups = 1000
	var list []eval.Comparison
	for i := range groups {
		text := fmt.Sprint(i, strings.Repeat("long ", 1000))
		list = append(list, changeOf(text), gapOf(text))
	}
	got := string(written(t, comparisons(list...), report.Markdown))
	assert.Less(t, len(got), 65536)
	assert.Contains(t, got, "1000 changed, 0 unchanged, 1000 unanswered")
	for _, mark := range []string{"→", "such as"} {
		shown := strings.Count(got, mark)
		assert.Positive(t, shown)
		assert.Contains(t, got, fmt.Sprintf("\n- %d more did not fit", groups-shown))
	}
}

func TestJSONHasEachChangeAsItComes(t *testing.T) {
	var buffer bytes.Buffer
	out := report.NewComparisons(&buffer, report.JSON, report.Sides{})
	changes := []eval.Comparison{changeOf("first"), changeOf(unruly)}
	for _, change := range changes {
		require.NoError(t, out.Write(change))
	}
	assert.Contains(t, buffer.String(), `"first"`)
	require.NoError(t, out.Close())

	var got struct{ Changes []eval.Comparison }
	require.NoError(t, json.Unmarshal(buffer.Bytes(), &got))
	assert.Equal(t, changes, got.Changes)
}
