package lint_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/internal/lint"
)

func TestABrokenManifestIsFoundWhateverEndsItsLines(t *testing.T) {
	for _, end := range []string{"\n", "\r\n", "\r"} {
		folder := t.TempDir()
		text := "apiVersion: v1" + end + "kind: Service" + end + "metadata: [" + end
		require.NoError(t, os.WriteFile(filepath.Join(folder, "web.yaml"), []byte(text), 0o644))
		linter := lint.New(lint.Options{})
		require.NoError(t, linter.AddPath(folder))
		require.True(t, linter.Report().Fails(), "%q", end)
	}
}

func TestAFileThatCannotBeReadIsNotTakenForUnrelated(t *testing.T) {
	name := filepath.Join(t.TempDir(), "all.yaml")
	require.NoError(t, os.WriteFile(name, nil, 0o644))
	require.NoError(t, os.Truncate(name, 1<<30))
	require.ErrorContains(t, lint.New(lint.Options{}).AddPath(filepath.Dir(name)), "larger than the limit")
}
