package main

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"
)

func TestTheLintHookPassesUnrelatedYAML(t *testing.T) {
	var hooks []struct{ ID, Entry string }
	require.NoError(t, yaml.Unmarshal([]byte(read(t, ".pre-commit-hooks.yaml")), &hooks))
	require.Equal(t, "hookhealth-lint", hooks[0].ID)
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("ci.yaml", []byte("steps: [build]\n"), 0o644))

	// The second is what it gets with pass_filenames.
	for _, files := range []string{"", " ci.yaml"} {
		code, output := run(strings.TrimPrefix(hooks[0].Entry, "hookhealth ") + files)
		assert.Zero(t, code, output)
	}
}
