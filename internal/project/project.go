package project

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hookhealth/hookhealth/internal/yamlfile/input"
)

// FileName is the name of the project file.
const FileName = ".hookhealth.yaml"

// A Project is what a project file says.
type Project struct {
	// File is the path of the project file.
	File string
	// IsDiscovered is set if there is no such file, and the settings are what the repository shows.
	IsDiscovered bool
	Settings
}

// Dir returns the folder of the project file.
func (p *Project) Dir() string { return filepath.Dir(p.File) }

// PathsToLint returns the config, the rules and lint.paths. Without lint.paths it adds the
// project's whole folder, so that adding a project file hides nothing from lint.
func (p *Project) PathsToLint() ([]string, error) {
	paths := slices.Concat(p.Config.Value, p.Rules.Value, p.LintPaths.Value)
	if !p.LintPaths.InProject() {
		paths = append(paths, p.Dir())
	}
	if len(paths) == 0 {
		return nil, fmt.Errorf("%s is empty, and there is no config or rules; list a path there", p.LintPaths)
	}
	return paths, cmp.Or(p.Config.Check(), p.Rules.Check(), p.LintPaths.Check())
}

// IsFixture reports whether a file is in a folder named testdata, under the project's tests.
// Such a file may show a fault on purpose, and is never deployed.
func (p *Project) IsFixture(name string) bool {
	return slices.Contains(strings.Split(filepath.ToSlash(name), "/"), "testdata") && p.Tests.Covers(name)
}

// SampleFolder returns the folder of another program's tests that a file is in, or "". A file there
// is seldom a manifest, though it may look like one. The user may say otherwise, with lint.paths.
func (p *Project) SampleFolder(name string) string {
	relative, err := filepath.Rel(p.Dir(), filepath.Dir(name))
	steps := strings.Split(filepath.ToSlash(relative), "/")
	i := slices.IndexFunc(steps, func(step string) bool { return step == "tests" || step == "testdata" || step == "fixtures" })
	if err != nil || i < 0 || p.LintPaths.InProject() {
		return ""
	}
	return filepath.Join(p.Dir(), strings.Join(steps[:i+1], "/"))
}

// LineWith returns a line for the project file that gives a field some paths and
// one more. That path leads from the working folder.
func (p *Project) LineWith(field string, paths Paths, path string) string {
	return field + ": " + Flow(append(slices.Clip(paths.written), input.PathFrom(p.Dir(), path))...)
}

// Flow returns a list as one line of YAML.
func Flow(items ...string) string {
	quoted := make([]string, len(items))
	for i, item := range items {
		quoted[i] = Quoted(item)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

var plainWord = regexp.MustCompile(`^[\w./][\w./-]*$`)

// Quoted returns a string as YAML, on one line. The reader takes a plain word as it is written.
func Quoted(text string) string {
	if plainWord.MatchString(text) && !strings.EqualFold(text, "null") {
		return text
	}
	return strconv.Quote(text)
}

const misspeltName = ".hookhealth.yml"

// Find returns the path of the nearest project file, or "" if there is none. It looks
// in the working folder and then above it, and stops at the root of a Git repository.
func Find() (string, error) {
	// The path stays relative, so that messages are short and CI can place its annotations.
	for dir := "."; ; dir = filepath.Join(dir, "..") {
		file := filepath.Join(dir, FileName)
		misspelt := filepath.Join(dir, misspeltName)
		switch {
		case input.Exists(file):
			return file, nil
		case input.Exists(misspelt):
			return "", fmt.Errorf("%s would not be read; rename it to %s", misspelt, FileName)
		case input.Exists(filepath.Join(dir, ".git")), IsTop(dir):
			return "", nil
		}
	}
}

// IsTop reports whether a folder has no parent, or none that can be entered.
func IsTop(dir string) bool {
	self, selfErr := os.Stat(dir)
	parent, parentErr := os.Stat(filepath.Join(dir, ".."))
	return selfErr != nil || parentErr != nil || os.SameFile(self, parent)
}
