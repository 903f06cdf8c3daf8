package main

import (
	"crypto/x509"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/generator"
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/cli"
	"github.com/hookhealth/hookhealth/internal/yamlfile/checksum"
)

var update = flag.Bool("update", false, "rewrite the generated files")

// generated lists each folder of generated files, and the command that fills it.
var generated = map[string]string{
	"deploy":      "generate",
	"lua/scripts": "generate --format scripts --include " + strings.Join(optionalKinds(), ","),
	"deploy/base": "manifests",
}

func optionalKinds() []string {
	var kinds []string
	for _, check := range health.Optional() {
		kinds = append(kinds, string(check.GroupKind))
	}
	return kinds
}

func TestGeneratedFilesAreFresh(t *testing.T) {
	for dir, command := range generated {
		fresh := t.TempDir()
		if *update {
			fresh = dir
		}
		var stderr strings.Builder
		require.Zero(t, cli.Run(append(strings.Fields(command), "--out", fresh, "--force"), nil, nil, &stderr), stderr.String())
		require.NoError(t, fs.WalkDir(os.DirFS(fresh), ".", func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				assert.Equal(t, read(t, fresh, name), read(t, dir, name), "run make generate")
			}
			return err
		}))
	}
	checkShippedScriptsAreListed(t)
}

// checkShippedScriptsAreListed keeps merge able to tell today's scripts from a user's,
// once a later release has changed them. It only ever adds to the list.
func checkShippedScriptsAreListed(t *testing.T) {
	const list = "generator/shipped.txt"
	lines := slices.Collect(strings.Lines(read(t, list)))
	for _, check := range slices.Concat(health.Builtin(), health.Optional()) {
		script, err := generator.Compile(check)
		require.NoError(t, err)
		_, body, _ := strings.Cut(script, "\n")
		lines = append(lines, string(check.GroupKind)+" "+checksum.Of(body)+"\n")
	}
	slices.Sort(lines)
	want := strings.Join(slices.Compact(lines), "")
	if *update {
		require.NoError(t, os.WriteFile(list, []byte(want), 0o644))
	}
	assert.Equal(t, want, read(t, list), "run make generate")
}

func TestEachOptionalCheckIsCoveredAndSurvivesMutation(t *testing.T) {
	for _, check := range health.Optional() {
		_, kind := check.GroupKind.Split()
		t.Run(kind, func(t *testing.T) {
			var output strings.Builder
			args := []string{"test", "--include", kind, "--exclude", "Job,Workflow", "--mutate", "--cover"}
			require.Zero(t, cli.Run(args, nil, &output, &output), output.String())
			assert.Contains(t, output.String(), "cover "+string(check.GroupKind)+": 100%")
			assert.Contains(t, output.String(), "found 0 crashes that real objects can cause, and 0 others")
		})
	}
}

func TestOptionalFixturesRunOnlyOnRequest(t *testing.T) {
	var output strings.Builder
	require.Zero(t, cli.Run([]string{"test"}, nil, &output, &output), output.String())
	assert.Equal(t, "53 passed, 0 failed\n", output.String())
}

// The image holds nothing but the binary.
func TestThereAreRootCertificatesWhereTheSystemHasNone(t *testing.T) {
	t.Setenv("SSL_CERT_FILE", os.DevNull)
	t.Setenv("SSL_CERT_DIR", t.TempDir())
	roots, err := x509.SystemCertPool()
	require.NoError(t, err)
	assert.False(t, roots.Equal(x509.NewCertPool()))
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	require.NoError(t, err)
	return string(content)
}
