// Package discover works out a project from what a repository holds: its argocd-cm, the Argo CD that
// it pins, and its rules and tests. Where the files leave a choice, it takes nothing and names the candidates.
//
// Start with [In]. [Found.File] is the project file that says the same, and a command that has none reads
// that text, so that the two say the same. The roots are left to the search of package gitops.
package discover

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/generator"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/gitops/source"
	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/machine/parallel"
	"github.com/hookhealth/hookhealth/internal/project"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
	"github.com/hookhealth/hookhealth/internal/yamlfile/input"
)

// Found is what a repository shows of its project. Its paths start at the top, and have slashes.
type Found struct {
	// version is zero unless the pins agree, or it was given.
	version argocd.Version
	pins    []pin
	// config is empty if there is none, or a choice among the candidates.
	config, candidates []string
	bundle             bundle
	rules, tests       []string
	// projects has the project files in other folders, as a flag would name them.
	projects []string
	// faults are those of files that may have pinned Argo CD.
	faults []error
}

// Given is what the user has said, and is not looked for. Its paths are as in [Found].
type Given struct {
	Version argocd.Version
	Config  []string
}

// In looks through a checkout.
func In(tree *source.Tree, given Given) *Found {
	f := &Found{version: given.Version, config: given.Config}
	files := slices.DeleteFunc(slices.Clone(tree.Under(".")), isPassedOver)
	var configs []config
	var pins []pin
	var ruleFiles, testFiles []string
	for c := range parallel.Map(slices.Values(files), func(file string) clues { return read(tree, file) }) {
		switch {
		case path.Base(c.file) == project.FileName && c.file != project.FileName:
			f.projects = append(f.projects, tree.Name(c.file))
		case input.IsTestFile(c.file):
			testFiles = append(testFiles, c.file)
		case input.IsSample(c.file):
		case c.hasRules:
			ruleFiles = append(ruleFiles, c.file)
		case c.config != nil:
			configs = append(configs, config{c.file, c.config})
		}
		if !input.IsSample(c.file) {
			pins = append(pins, c.pins...)
			if c.fault != nil {
				f.faults = append(f.faults, c.fault)
			}
		}
	}
	if f.config == nil {
		f.config, f.candidates = chooseConfig(configs)
	}
	if f.version.IsAssumed() {
		f.version, f.pins = chooseVersion(pins, f.config)
	}
	f.rules, f.tests = ruleFolders(tree, ruleFiles), testFolders(tree, testFiles)
	f.bundle = bundleIn(tree, f.config, len(f.rules) > 0)
	return f
}

// Merges reports whether there is a config that merge keeps up to date.
func (f *Found) Merges() bool { return f.bundle.isMerged }

// HasTests reports whether there are any.
func (f *Found) HasTests() bool { return len(f.tests) > 0 }

// isPassedOver reports whether a file is in a hidden folder, or is a fixture.
func isPassedOver(file string) bool {
	folders := strings.Split(file, "/")
	return slices.ContainsFunc(folders[:len(folders)-1], func(name string) bool { return strings.HasPrefix(name, ".") || name == "testdata" })
}

// clues are what one file tells.
type clues struct {
	file     string
	config   *argocdcm.Source
	pins     []pin
	hasRules bool
	fault    error
}

// worthParsing matches each file that may give a clue. Most of a repository's do not.
var worthParsing = regexp.MustCompile(`(?i)argo-?cd\b|resource\.customizations|\bconfigs"?:|\bHealthy|\bProgressing|\bDegraded`)

func read(tree *source.Tree, file string) clues {
	c := clues{file: file}
	isYAML := input.IsYAMLOrJSON(file) || path.Base(file) == chartLock
	// A link is read as the file that it leads to.
	if found, _ := tree.Find(file); found.Real != file || !isYAML && !mayInstall(file) {
		return c
	}
	content, _ := tree.Read(file)
	text := yamlfile.Text(content)
	if !worthParsing.MatchString(text) {
		return c
	}
	c.pins = pinsInText(file, text)
	if !isYAML {
		return c
	}
	parsed, err := yamlfile.Parse(tree.Name(file), content)
	if err != nil {
		// Lint reports any other file that matters.
		if path.Base(file) == kube.ChartFile && strings.Contains(text, argocd.ChartName) {
			c.fault = err
		}
		return c
	}
	c.config, _ = argocdcm.One(parsed)
	c.hasRules = generator.HasRules(parsed)
	c.pins = append(c.pins, pinsInYAML(file, parsed, c.config)...)
	return c
}
