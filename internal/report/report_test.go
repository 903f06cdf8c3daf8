package report_test

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/internal/eval"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/report"
	"github.com/hookhealth/hookhealth/internal/testutil/golden"
	"github.com/hookhealth/hookhealth/testcases"
)

type writeFunc func(io.Writer, report.Format) error

func findings(list ...finding.Finding) writeFunc {
	r := finding.Report{Findings: append([]finding.Finding{}, list...), Checked: 2}
	return func(w io.Writer, format report.Format) error { return report.Findings(w, r, format) }
}

func evaluations(batches ...[]eval.Evaluation) writeFunc {
	return func(w io.Writer, format report.Format) error {
		out := report.NewEvaluations(w, format)
		for _, v := range slices.Concat(batches...) {
			if err := out.Write(v); err != nil {
				return err
			}
		}
		return out.Close()
	}
}

var (
	findingFormats    = []report.Format{report.Text, report.JSON, report.GitHub, report.Markdown}
	testFormats       = []report.Format{report.Text, report.JSON, report.JUnit, report.GitHub}
	evaluationFormats = []report.Format{report.Text, report.JSON}
)

// Each result has a golden file for each format: testdata/NAME.FORMAT.
var results = map[string]struct {
	write   writeFunc
	formats []report.Format
}{
	"findings":           {findings(someFindings...), findingFormats},
	"findings-none":      {findings(), findingFormats},
	"findings-unruly":    {findings(unrulyFinding), findingFormats},
	"tests":              {failingRun.Write, testFormats},
	"tests-passing":      {passingRun.Write, testFormats},
	"tests-unruly":       {unrulyRun.Write, testFormats},
	"evaluations":        {evaluations(someEvaluations[:2], nil, someEvaluations[2:]), evaluationFormats},
	"evaluations-none":   {evaluations(nil), evaluationFormats},
	"evaluations-unruly": {evaluations(unrulyEvaluations), evaluationFormats},
	"plan-unruly":        {planned(unrulyPlan(), false), planFormats},
	"comparisons-none":   {comparisons(), comparisonFormats},
	"comparisons-unruly": {comparisons(changeOf(unruly), gapOf(unruly)), comparisonFormats},
}

func written(t *testing.T, write writeFunc, format report.Format) []byte {
	t.Helper()
	var out bytes.Buffer
	require.NoError(t, write(&out, format))
	return out.Bytes()
}

func TestGoldenFiles(t *testing.T) {
	for name, result := range results {
		for _, format := range result.formats {
			file := name + "." + string(format)
			t.Run(file, func(t *testing.T) {
				golden.Check(t, filepath.Join("testdata", file), string(written(t, result.write, format)))
			})
		}
	}
}

// This holds even if the golden files are updated without being read.
func TestUsersTextStaysText(t *testing.T) {
	for name, result := range results {
		for _, format := range result.formats {
			t.Run(name+"."+string(format), func(t *testing.T) {
				got := written(t, result.write, format)
				assert.NotContains(t, string(got), "\x1b")
				assert.NotContains(t, string(got), "\r")
				assert.NotRegexp(t, `(?m)^\s*::error::forged`, string(got))
				if format == report.JSON {
					assert.True(t, json.Valid(got))
				} else if format != report.JUnit {
					assert.NotContains(t, string(got), "##[")
				}
			})
		}
	}
}

func TestJSONGivesUsersTextBack(t *testing.T) {
	var got []eval.Evaluation
	require.NoError(t, json.Unmarshal(written(t, evaluations(unrulyEvaluations), report.JSON), &got))
	assert.Equal(t, unrulyEvaluations, got)
}

func TestJUnitGivesUsersTextBack(t *testing.T) {
	var got struct {
		Cases []struct {
			Name string `xml:"name,attr"`
		} `xml:"testsuite>testcase"`
	}
	require.NoError(t, xml.Unmarshal(written(t, unrulyRun.Write, report.JUnit), &got))
	require.Len(t, got.Cases, 4)
	// XML has no way to write an escape character.
	assert.Equal(t, strings.ReplaceAll(unruly, "\x1b", "\ufffd"), got.Cases[0].Name)
}

type fullDisk struct{}

var errFull = errors.New("the disk is full")

func (fullDisk) Write([]byte) (int, error) { return 0, errFull }

func TestAFailedWriteIsReturned(t *testing.T) {
	for _, name := range []string{"findings", "tests", "evaluations", "comparisons-unruly", "plan-unruly"} {
		for _, format := range results[name].formats {
			require.ErrorIs(t, results[name].write(fullDisk{}, format), errFull, "%s as %s", name, format)
		}
	}
}

func TestWhatFailsARun(t *testing.T) {
	for name, c := range map[string]struct {
		run   testcases.Report
		fails bool
	}{
		"a pass":                  {testcases.Report{Cases: []testcases.Case{{OK: true}}}, false},
		"a failed case":           {testcases.Report{Cases: []testcases.Case{{OK: true}, {}}}, true},
		"a realistic crash":       {testcases.Report{Crashes: []testcases.Crash{{Realistic: true}}}, true},
		"another crash":           {testcases.Report{Crashes: []testcases.Crash{{}}}, false},
		"coverage at the minimum": {testcases.Report{Coverage: []testcases.Coverage{{Percent: 80}}}, false},
		"coverage under it":       {testcases.Report{Coverage: []testcases.Coverage{{Percent: 79.9}}}, true},
	} {
		assert.Equal(t, c.fails, report.Tests{Report: &c.run, MinCover: 80}.Fails(), name)
	}
}
