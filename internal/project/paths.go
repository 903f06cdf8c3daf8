package project

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/hookhealth/hookhealth/internal/yamlfile/input"
)

// LintPaths returns the config, the rules and lint.paths. Without lint.paths it adds the
// project's whole folder, so that adding a project file hides nothing from lint.
func (p *Project) LintPaths() ([]string, error) {
	paths := slices.Concat(p.Config.List(), p.Rules.List(), p.Lint.Paths.List())
	if p.Lint.Paths == nil {
		paths = append(paths, p.Dir())
	}
	if len(paths) == 0 {
		return nil, fmt.Errorf("%s is empty, and there is no config or rules; list a path there", p.Lint.Paths)
	}
	return paths, cmp.Or(p.Config.CheckPaths(), p.Rules.CheckPaths(), p.Lint.Paths.CheckPaths())
}

// IsFixture reports whether a file is in a folder named testdata, under the project's tests.
// Such a file may show a fault on purpose, and is never deployed.
func (p *Project) IsFixture(name string) bool {
	return slices.Contains(strings.Split(filepath.ToSlash(name), "/"), "testdata") && p.Tests.Covers(name)
}

// RulePaths returns the paths under rules, less the folders that are empty. A project's
// folder is so before its first rule, and after its last is deleted.
func (p *Project) RulePaths() []string {
	return slices.DeleteFunc(slices.Clone(p.Rules.List()), isEmptyFolder)
}

// isEmptyFolder does not count the files that keep a folder in Git, such as .gitkeep or a README.
func isEmptyFolder(path string) bool {
	folder := input.Walk([]string{path})[path]
	if folder == nil || len(folder.Errs) > 0 || len(folder.Notes) > 0 {
		return false
	}
	return !slices.ContainsFunc(folder.Files, func(file input.File) bool {
		isPlaceholder := strings.HasPrefix(filepath.Base(file.Name), ".") || filepath.Ext(file.Name) == ".md"
		return !isPlaceholder || input.IsYAMLOrJSON(file.Name)
	})
}

// Covers reports whether a path is one of the field's, or is under one.
func (s *Setting) Covers(path string) bool {
	return slices.ContainsFunc(s.List(), func(root string) bool { return isWithin(path, root) })
}

// AnyWithin reports whether any of the field's paths is one of roots, or is under one.
func (s *Setting) AnyWithin(roots []string) bool {
	return slices.ContainsFunc(s.List(), (&Setting{Values: roots}).Covers)
}

// LineWith returns a line for the project file that gives a field the paths of s, which
// may be nil, and one more. That path leads from the working folder.
func (p *Project) LineWith(field string, s *Setting, path string) string {
	path = input.RealPath(path)
	// There is no relative path to another drive on Windows.
	if relative, err := filepath.Rel(input.RealPath(p.Dir()), path); err == nil {
		path = relative
	}
	var paths []string
	if s != nil {
		paths = slices.Clone(s.written)
	}
	list := yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}
	for _, path := range append(paths, filepath.ToSlash(path)) {
		item := &yaml.Node{}
		item.SetString(path)
		list.Content = append(list.Content, item)
	}
	// A list of strings cannot fail to encode.
	text, _ := yaml.Marshal(&list)
	return field + ": " + strings.TrimSpace(string(text))
}

func isWithin(path, root string) bool {
	relative, err := filepath.Rel(input.RealPath(root), input.RealPath(path))
	return err == nil && filepath.IsLocal(relative)
}
