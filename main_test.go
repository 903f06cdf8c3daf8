package main

import (
	"crypto/x509"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/cli"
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
	assert.Equal(t, "49 passed, 0 failed\n", output.String())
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
