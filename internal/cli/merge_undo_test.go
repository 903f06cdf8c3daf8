package cli_test

import (
	"bytes"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/cli"
	"github.com/hookhealth/hookhealth/internal/lint/linttest"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// undoRules adds each sort of entry that the built-in checks lack.
const undoRules = `group: undo.example.com
kind: Queue
openLibs: true
ignoreDifferences: {jsonPointers: [/spec/size]}
rules: [{status: Healthy}]
---
group: "*.undo.example.com"
kind: "*"
ignoreDifferences: {jsonPointers: [/spec/size]}
rules: [{status: Healthy}]
`

// TestEveryConfigInTheTestsCanBeUndone merges into each config that the other tests and the
// manual use, and removes the bundle again. Many are broken on purpose, and are refused.
func TestEveryConfigInTheTestsCanBeUndone(t *testing.T) {
	files := sampleFiles(t, "testdata", "../../generator/testdata", "../../docs/samples")
	for _, example := range linttest.Examples(t, "../lint/testdata") {
		files[example.Name] = []byte(example.Text)
	}
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("rules.yaml", []byte(undoRules), 0o644))

	var refused, undone, identical int
	for name, original := range files {
		before := configIn(original)
		if before == nil || bytes.Contains(original, []byte("hookhealth; do not edit")) {
			continue
		}
		require.NoError(t, os.WriteFile("config.yaml", original, 0o644))
		if cli.Run(strings.Fields("merge config.yaml --write --rules rules.yaml"), nil, io.Discard, io.Discard) != 0 {
			assert.Equal(t, string(original), readText(t, "config.yaml"), name)
			refused++
			continue
		}
		merged := readText(t, "config.yaml")
		require.Contains(t, merged, "undo.example.com_Queue", name)

		var stderr bytes.Buffer
		require.Zero(t, cli.Run(strings.Fields("merge config.yaml --write --remove"), nil, io.Discard, &stderr), "%s: %s", name, &stderr)
		result := readText(t, "config.yaml")
		assert.Equal(t, loadedFrom(t, before), loadedFrom(t, configIn([]byte(result))), name)
		undone++
		if result == string(original) {
			identical++
			continue
		}
		theirs := withoutSharedKeys(string(original), before, configIn([]byte(merged)))
		mayDiffer := len(before.Entries) == 0 || theirs != string(original)
		assert.True(t, mayDiffer && isSubsequence(theirs, result), "%s was\n%s\nand came back as\n%s", name, original, result)
	}
	t.Logf("%d configs refused, %d undone, %d of them to the same bytes", refused, undone, identical)
	assert.Greater(t, identical, 100)
}

// sampleFiles returns the files under some folders by name, with each archive unpacked.
func sampleFiles(t *testing.T, folders ...string) map[string][]byte {
	files := map[string][]byte{}
	for _, folder := range folders {
		require.NoError(t, filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			content := []byte(readText(t, path))
			if filepath.Ext(path) != ".txtar" {
				files[path] = content
				return nil
			}
			for _, file := range txtar.Parse(content).Files {
				files[path+": "+file.Name] = file.Data
			}
			return nil
		}))
	}
	return files
}

func readText(t *testing.T, path string) string {
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(content)
}

// configIn returns nil for a file that does not hold exactly one argocd-cm.
func configIn(content []byte) *argocdcm.Source {
	file, err := yamlfile.Parse("config.yaml", content)
	if err != nil {
		return nil
	}
	source, _ := argocdcm.One(file)
	return source
}

func loadedFrom(t *testing.T, source *argocdcm.Source) argocd.Customizations {
	require.NotNil(t, source)
	loaded, err := source.Load()
	require.NoError(t, err)
	// An empty script is no script.
	maps.DeleteFunc(loaded, func(_ health.GroupKind, c argocd.Customization) bool {
		return reflect.DeepEqual(c, argocd.Customization{HealthKey: c.HealthKey})
	})
	return loaded
}

// withoutSharedKeys drops the first line of each key of the user's that the merge wrote into.
func withoutSharedKeys(text string, before, merged *argocdcm.Source) string {
	lines := slices.Collect(strings.Lines(text))
	for _, entry := range before.Entries {
		if merged.Data()[entry.Key] != before.Data()[entry.Key] {
			lines[entry.Node.Pos().Line-1] = ""
		}
	}
	return strings.Join(lines, "")
}

// isSubsequence reports whether whole has every character of part, in order.
func isSubsequence(part, whole string) bool {
	for _, character := range part {
		_, rest, found := strings.Cut(whole, string(character))
		if !found {
			return false
		}
		whole = rest
	}
	return true
}
