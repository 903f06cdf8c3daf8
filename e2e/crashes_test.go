package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint"
	"github.com/hookhealth/hookhealth/internal/lint/linttest"
	"github.com/hookhealth/hookhealth/testcases"
)

// scriptStart is the number of lines that come before the script in lintShipped's config.
const scriptStart = 5

// lintShipped lints one of Argo CD's scripts alone, as a user's own with open libraries.
func lintShipped(t *testing.T, root, path string) (source string, findings []finding.Finding) {
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	kind, err := filepath.Rel(root, filepath.Dir(path))
	require.NoError(t, err)
	config := fmt.Sprintf("kind: ConfigMap\ndata:\n  resource.customizations: |\n    '%s':\n      health.lua: |2\n", strings.ReplaceAll(kind, "_", "*"))
	for line := range strings.Lines(strings.TrimRight(string(content), "\n") + "\n") {
		config += "        " + line
	}
	return string(content), linttest.Findings(t, lint.Options{}, "cm.yaml", config+"      health.lua.useOpenLibs: true\n")
}

var exampleObject = regexp.MustCompile(`if it is like (\{.*\})$`)

// crashingObject returns the object that a finding shows or describes, or nil if it is about no crash.
func crashingObject(t *testing.T, f finding.Finding) map[string]any {
	obj := map[string]any{}
	switch f.Rule {
	case "crashes-without-field":
		match := exampleObject.FindStringSubmatch(f.Message)
		require.NotNil(t, match, f.Message)
		require.NoError(t, json.Unmarshal([]byte(match[1]), &obj))
	case "crashes-when-new":
		obj = map[string]any{"metadata": map[string]any{"generation": 1.0}, "spec": map[string]any{}}
		if f.Severity == finding.Note {
			obj["status"] = map[string]any{}
		}
	default:
		return nil
	}
	return obj
}

func TestLintFindsCrashesWithoutFixtures(t *testing.T) {
	root := corpus(t)
	report, err := testcases.Run(testcases.Options{OpenLibs: true, Mutate: true}, root)
	require.NoError(t, err)
	// The other crashes need an object without its metadata, kind or spec, and fail no run.
	crashes, crashesOnAny := map[string]bool{}, map[string]bool{}
	// A script that gives no status is a crash to --mutate, and has a rule of its own in lint.
	givesNoStatus := map[string]bool{}
	for _, crash := range report.Crashes {
		crashesOnAny[crash.Script.File] = true
		if crash.Realistic {
			crashes[crash.Script.File] = true
			givesNoStatus[crash.Script.File] = givesNoStatus[crash.Script.File] || statusFault.MatchString(crash.Error)
		}
	}

	paths, err := filepath.Glob(filepath.Join(root, "*", "*", "health.lua"))
	require.NoError(t, err)
	found, reproduced := map[string]bool{}, 0
	for _, path := range paths {
		source, findings := lintShipped(t, root, path)
		for _, f := range findings {
			if givesNoStatus[path] && f.Rule == "no-status" {
				found[path] = true
			}
			obj := crashingObject(t, f)
			if obj == nil {
				continue
			}
			found[path] = true
			_, err := argoEval(source, true, obj)
			if assert.ErrorContains(t, err, fmt.Sprintf("<string>:%d:", f.Line-scriptStart), "%s: %s", path, f.Message) {
				reproduced++
			}
		}
	}

	missed := slices.DeleteFunc(slices.Sorted(maps.Keys(crashes)), func(path string) bool { return found[path] })
	t.Logf("of %d scripts, --mutate fails %d, and crashes %d more on an object without its kind, metadata or spec",
		len(paths), len(crashes), len(crashesOnAny)-len(crashes))
	t.Logf("lint finds a crash in %d of the first, and %d crashes in all; it misses %v", len(crashes)-len(missed), reproduced, missed)
	require.NotEmpty(t, crashes)
	assert.LessOrEqual(t, 5*len(missed), len(crashes))
}
