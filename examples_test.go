package main

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/internal/cli"
)

const exampleRule = "rules/example.com/Database.yaml"

// inCopyOfExamples moves the test into a copy of examples/ that it may change.
func inCopyOfExamples(t *testing.T) {
	t.Helper()
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS("examples")))
	t.Chdir(dir)
}

func replaceIn(t *testing.T, path, from, to string) {
	t.Helper()
	content := read(t, path)
	require.Contains(t, content, from)
	require.NoError(t, os.WriteFile(path, []byte(strings.Replace(content, from, to, 1)), 0o644))
}

// run runs a command line, and returns its exit code and both of its streams.
func run(command string) (code int, output string) {
	var streams strings.Builder
	code = cli.Run(strings.Fields(command), nil, &streams, &streams)
	return code, streams.String()
}

// What needs Helm and Kustomize is in e2e.
func TestTheExampleHoldsTheBundleAndPassesItsTests(t *testing.T) {
	inCopyOfExamples(t)
	for _, command := range []string{"merge --prune --check", "test --mutate"} {
		code, output := run(command)
		assert.Zero(t, code, output)
	}
}
