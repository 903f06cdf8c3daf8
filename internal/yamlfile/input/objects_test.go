package input_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/internal/yamlfile/input"
)

func TestABrokenLinkInAFolderIsUnreadableAndNotEmpty(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.Symlink("absent", filepath.Join(dir, "a.yaml")))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "b.yaml"), []byte("{apiVersion: v1, kind: Pod}"), 0o644))

	var kinds []any
	var failures []error
	for outcome := range input.MapObjects([]string{dir}, nil, func(obj map[string]any) any { return obj["kind"] }) {
		assert.Empty(t, outcome.Note)
		kinds = append(kinds, outcome.Results...)
		if outcome.Err != nil {
			failures = append(failures, outcome.Err)
		}
	}
	assert.Equal(t, []any{"Pod"}, kinds)
	require.Len(t, failures, 1)
	assert.ErrorIs(t, failures[0], fs.ErrNotExist)
}
