package main

import (
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/internal/cli"
)

var update = flag.Bool("update", false, "rewrite the generated files")

// generated lists each folder of generated files, and the command that fills it.
var generated = map[string]string{
	"deploy":      "generate",
	"lua/scripts": "generate --format scripts --include Application",
	"deploy/base": "manifests",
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

func read(t *testing.T, path ...string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	require.NoError(t, err)
	return string(content)
}
