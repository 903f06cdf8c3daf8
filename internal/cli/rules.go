package cli

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// readRules reads the checks in files and folders.
func readRules(cmd *cobra.Command, paths []string) ([]health.Check, error) {
	var files []string
	for _, path := range paths {
		found, err := ruleFiles(path)
		if err != nil {
			return nil, err
		}
		files = append(files, slices.DeleteFunc(found, func(name string) bool { return slices.Contains(files, name) })...)
	}
	var checks []health.Check
	origins := map[health.GroupKind]string{}
	for _, file := range files {
		name, content, err := readInput(cmd, file)
		if err != nil {
			return nil, err
		}
		parsed, err := health.Parse(name, content)
		if err != nil {
			return nil, err
		}
		for _, check := range parsed {
			if first, again := origins[check.GroupKind]; again {
				return nil, fmt.Errorf("%s: a second check for %s, after the one in %s; Argo CD takes one for each kind", name, check.GroupKind, first)
			}
			origins[check.GroupKind] = name
		}
		checks = append(checks, parsed...)
	}
	if len(paths) > 0 && len(checks) == 0 {
		return nil, fmt.Errorf("no checks in %s; want rule files, or Flux resources with healthCheckExprs", strings.Join(paths, ", "))
	}
	return checks, nil
}

// ruleFiles passes over fixtures, which may share a folder with their rules.
func ruleFiles(path string) (files []string, err error) {
	if info, err := os.Stat(path); path == stdinPath || err != nil || !info.IsDir() {
		return []string{filepath.Clean(path)}, nil //nolint:nilerr // reading it reports the error
	}
	err = fs.WalkDir(os.DirFS(path), ".", func(relative string, entry fs.DirEntry, err error) error {
		name := filepath.Join(path, relative)
		switch extension := filepath.Ext(name); {
		case err != nil:
			return yamlfile.FileError(name, err)
		case entry.IsDir() && relative != "." && (entry.Name() == "testdata" || strings.HasPrefix(entry.Name(), ".")):
			return fs.SkipDir
		case !entry.IsDir() && (extension == ".yaml" || extension == ".yml") && entry.Name() != "health_test"+extension:
			files = append(files, name)
		}
		return nil
	})
	return files, err
}
