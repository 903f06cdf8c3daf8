package cli

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hookhealth/hookhealth/generator"
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/lint"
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
	type origin struct{ file, script string }
	origins := map[health.GroupKind]origin{}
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
			script, err := generator.Compile(check)
			if err != nil {
				return nil, err
			}
			// Flux repositories repeat a check wherever its kind is deployed.
			if first, again := origins[check.GroupKind]; again && first.script != script {
				return nil, fmt.Errorf("%s: a second check for %s, unlike the one in %s; Argo CD takes one for each kind", name, check.GroupKind, first.file)
			}
			origins[check.GroupKind] = origin{name, script}
		}
		checks = append(checks, parsed...)
	}
	if len(paths) > 0 && len(checks) == 0 {
		return nil, fmt.Errorf("no checks in %s; want rule files, or Flux resources with healthCheckExprs", strings.Join(paths, ", "))
	}
	return checks, nil
}

// noteOddKind only warns, since an aggregated API may go by any name.
func noteOddKind(cmd *cobra.Command, gk health.GroupKind) {
	if meant, ok := lint.Misspelt(gk); ok {
		notef(cmd, "no object is a %s, so this never applies; write %s", gk, meant)
	} else if gk == "*/*" {
		notef(cmd, "a check for */* also replaces Argo CD's own, such as that for Deployments; name a group")
	}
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
