package generator_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/hookhealth/hookhealth/generator"
	"github.com/hookhealth/hookhealth/health"
	_ "github.com/hookhealth/hookhealth/internal/testutil/seeded"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

func smallBundle(t testing.TB) *generator.Bundle {
	bundle, err := generator.NewBundle([]health.Check{
		{GroupKind: "batch/Job", Rules: []health.Rule{{Status: health.Healthy}}, IgnoreDifferences: []string{ttl}},
		{GroupKind: "*.a.com/*", Rules: []health.Rule{{Status: health.Missing}}},
	})
	require.NoError(t, err)
	return bundle
}

// mergesOrRefuses holds for any file: the result has the bundle and all that
// was there, or the error says where the trouble is.
func mergesOrRefuses(t require.TestingT, bundle *generator.Bundle, text string) (merges bool) {
	merged, err := bundle.Merge("f.yaml", []byte(text))
	if err != nil {
		require.ErrorContains(t, err, "f.yaml")
		return false
	}
	merge(t, bundle, text)
	if len(merged.Replaced) == 0 && !strings.Contains(text, "ignoreDifferences") {
		require.Subset(t, comments(merged.Content), comments([]byte(text)))
	}
	return true
}

func comments(content []byte) []string {
	return slices.DeleteFunc(strings.Fields(yamlfile.Text(content)), func(word string) bool { return word != "#kept" })
}

func TestMergeIntoRandomFiles(t *testing.T) {
	bundle, merges := smallBundle(t), 0
	lines := rapid.SampledFrom([]string{"", "#kept", "a: b #kept", "c: |", "d: >+", "e: {", "}", "- f", "g: &x", "h: *x", "i: 'j", "k'", "---", "\t", "<<: {l: m}"})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Split(rapid.SampledFrom(slices.Sorted(maps.Values(userFiles))).Draw(t, "file"), "\n")
		for range rapid.IntRange(1, 3).Draw(t, "changes") {
			line := strings.Repeat(" ", rapid.IntRange(0, 8).Draw(t, "indent")) + lines.Draw(t, "line")
			text = slices.Insert(text, len(text)-rapid.IntRange(0, len(text)).Draw(t, "from the end"), line)
		}
		if mergesOrRefuses(t, bundle, strings.Join(text, "\n")) {
			merges++
		}
	})
	require.Greater(t, merges, 100)
}

func FuzzMerge(f *testing.F) {
	bundle := smallBundle(f)
	for _, text := range userFiles {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) { mergesOrRefuses(t, bundle, text) })
}
