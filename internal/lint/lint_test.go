package lint_test

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint"
	"github.com/hookhealth/hookhealth/internal/lint/linttest"
	"github.com/hookhealth/hookhealth/internal/lint/repository"
	"github.com/hookhealth/hookhealth/internal/lint/review"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/testutil/golden"
)

func run(t require.TestingT, options lint.Options, text string) []finding.Finding {
	return linttest.Findings(t, options, "f.yaml", text)
}

func TestExamples(t *testing.T) {
	severities := map[string]finding.Severity{}
	for _, family := range lint.Families() {
		for _, r := range family.Table() {
			if family.Title == repository.Family.Title || family.Title == review.Family.Title {
				continue // These need a repository, and have their examples in package cli.
			}
			severities[r.ID] = r.Severity
		}
	}
	untested := slices.DeleteFunc(slices.Collect(maps.Keys(severities)), func(id string) bool { return id == "invalid-yaml" }) // which needs a folder
	for _, e := range linttest.Examples(t, "testdata") {
		untested = slices.DeleteFunc(untested, func(id string) bool { return id == e.Rule })
		t.Run(e.Name, func(t *testing.T) {
			require.Equal(t, e.Rule == "clean", e.Lines == nil)
			var want, got []string
			for _, line := range e.Lines {
				want = append(want, fmt.Sprint(line.Number, " ", e.Rule, " ", cmp.Or(line.Severity, severities[e.Rule])))
			}
			findings := run(t, e.Options, e.Text)
			for _, f := range findings {
				got = append(got, fmt.Sprint(f.Line, " ", f.Rule, " ", f.Severity))
				assert.NotEmpty(t, f.Fix)
			}
			require.Equal(t, want, got, "%+v", findings)

			e.Options.Disabled = append(e.Options.Disabled, e.Rule)
			assert.Empty(t, run(t, e.Options, e.Text))
		})
	}
	assert.Empty(t, untested)
}

func TestWeightsOfDeleteHooksInTwoFilesMayBeOfTwoCharts(t *testing.T) {
	const job = `{apiVersion: batch/v1, kind: Job,
  metadata: {name: j%[1]d, annotations: {helm.sh/hook: pre-delete, helm.sh/hook-weight: "%[1]d"}}}`
	for want, app := range map[finding.Severity]*argocd.Application{finding.Note: nil, finding.Warning: {}} {
		findings := linttest.Findings(t, lint.Options{Application: app}, "a.yaml", fmt.Sprintf(job, 1), "b.yaml", fmt.Sprintf(job, 2))
		require.Len(t, findings, 2)
		for _, f := range findings {
			assert.Equal(t, want, f.Severity)
		}
	}
}

func TestEveryRuleHasAnIDOfItsOwnAndAPlaceInTheManual(t *testing.T) {
	seen := map[string]bool{}
	for _, family := range lint.Families() {
		for _, r := range family.Table() {
			assert.False(t, seen[r.ID], "%s is used twice", r.ID)
			assert.NotEmpty(t, r.Severity, r.ID)
			assert.NotEmpty(t, r.Doc, r.ID)
			seen[r.ID] = true
		}
	}
}

func TestHowAFileIsSavedChangesNothing(t *testing.T) {
	for _, e := range linttest.Examples(t, "testdata") {
		want := run(t, e.Options, "#\n"+e.Text)
		text := "# café ☕ \u2028\n" + e.Text
		utf16, err := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(text)
		require.NoError(t, err)
		for _, saved := range []string{
			text, "\ufeff" + text, utf16, strings.ReplaceAll(text, "\n", "\r\n"), strings.ReplaceAll(text, "\n", "\r"), text + "---\n---\n",
		} {
			assert.Equal(t, want, run(t, e.Options, saved), e.Name)
		}
	}
}

func TestTheKeyThatWasMeant(t *testing.T) {
	for key, want := range map[string]string{
		"resource.customizations.heatlh.batch_Job":                "health.batch_Job",
		"resource.customizations.ignoredifferences.Service":       "ignoreDifferences.Service",
		"resource.customizations.example.com_Queue":               "health.example.com_Queue",
		"resource.customizations.health.apps_v1_Deployment":       "health.apps_Deployment",
		"resource.customisations.health.Pod":                      "health.Pod",
		"resource.customizations.health_batch_Job":                "health.batch_Job",
		"resource.customizations.health.core_Service":             "health.Service",
		"resource.customizations.health.batch.Job":                "health.batch_Job",
		"resource.customizations.health.batch_job":                "health.batch_Job",
		"resource.customizations.health.useOpenLibs.batch_Job":    "useOpenLibs.batch_Job",
		"resource.customizations.health.lua.batch_Job":            "health.batch_Job",
		"resource.customizations.health.apps.v1_Deployment":       "health.apps_Deployment",
		"resource.customizations.health.argoproj.io_applications": "health.argoproj.io_Application",
		"resource.customizations.health.Job_batch":                "health.batch_Job",
		"resource.customizations.health.example.com-Queue":        "health.example.com_Queue",
		"resource.customizations.health-Job":                      "health.batch_Job",
		"resource.customizations.health.Ingress":                  "health.networking.k8s.io_Ingress",
		"resource.customizations.health.argoproj.io.Application":  "health.argoproj.io_Application",
	} {
		findings := run(t, lint.Options{}, "kind: ConfigMap\ndata:\n  "+key+`: 'return {status = "Healthy"}'`)
		require.Len(t, findings, 1, key)
		assert.Equal(t, "rename the key to resource.customizations."+want, findings[0].Fix, key)
	}
}

const referenceHead = `<!-- Generated by make generate. Do not edit. -->

# Lint rules

A finding ends with its rule's ID in brackets. Each rule here has the highest [severity](../repository.md#lint) that it reports.
A case that is less sure, or does less harm, gets a lower one.
`

func TestGeneratedFilesAreFresh(t *testing.T) {
	var index []string
	var sections strings.Builder
	for _, family := range lint.Families() {
		require.NotEmpty(t, family.Doc, family.Title)
		fmt.Fprintf(&sections, "\n## %s\n\n%s\n", family.Title, family.Doc)
		rules := family.Table()
		slices.SortFunc(rules, func(a, b rule.Info) int { return cmp.Compare(a.ID, b.ID) })
		for _, r := range rules {
			if r.BreaksLoad {
				r.Doc += " **Argo CD then rejects every customization.**"
			}
			fmt.Fprintf(&sections, "\n### %s\n\n*%s:* %s\n", r.ID, r.Severity, r.Doc)
			index = append(index, r.ID)
		}
	}
	slices.Sort(index)
	for i, id := range index {
		index[i] = fmt.Sprintf("[%s](#%[1]s)", id)
	}
	golden.Check(t, "../../docs/reference/lint.md", referenceHead+"\n"+strings.Join(index, ",\n")+"\n"+sections.String())
}

func FuzzLint(f *testing.F) {
	for _, e := range linttest.Examples(f, "testdata") {
		f.Add(e.Text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var options lint.Options
		read := func(doc kube.Document) []finding.Finding {
			facts, _ := options.Read(doc)
			return options.Findings(facts)
		}
		for piece := range kube.Read(kube.Stream("f.yaml", strings.NewReader(text)).Files, read) {
			for _, f := range piece.Value {
				require.Positive(t, f.Line, f)
			}
		}
	})
}

func TestEveryRuleFileIsListedInItsFamily(t *testing.T) {
	files, err := filepath.Glob("*/rule_*.go")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		id := strings.TrimSuffix(strings.TrimPrefix(filepath.Base(file), "rule_"), ".go")
		assert.NoError(t, lint.CheckID(strings.ReplaceAll(id, "_", "-")), file)
	}
}
