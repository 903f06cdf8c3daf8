// Package project holds what the user chose: the typed [Settings], and .hookhealth.yaml, the
// file in which a repository says where its config, rules, tests and manifests are.
//
// Start with [Find] and [Read]. Package cli lays the flags over a project's settings, and
// each function of package command takes the result.
package project

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/controller/lifecycle"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
	"github.com/hookhealth/hookhealth/internal/yamlfile/input"
)

// Settings are the choices that commands share. A flag or the project file may give each.
type Settings struct {
	Version Setting[argocd.Version]
	// Source is a checkout of Argo CD.
	Source Setting[string]
	// Config is the files that together hold argocd-cm.
	Config, Rules, Tests, LintPaths Paths
	// Include and Exclude name hookhealth's own checks, and Disable rules of lint.
	Include, Exclude, Disable Setting[[]string]
	// Merge, if it is given as false, says that the config is not to hold the bundle.
	Merge Setting[bool]
	// These say what is installed in the cluster, and how it is set up.
	Admission, ServerSideDiff Setting[bool]
	KeepJobs                  Setting[lifecycle.KeepJobs]
	// Apps is nil unless the project file has that field.
	Apps *Apps
}

// Apps says how to read the repository's Applications. The zero value searches for them.
type Apps struct {
	Roots Paths
	// Repositories has the folder in which each of some others is checked out, by URL.
	Repositories map[string]Setting[string]
	Clusters     []argocd.Cluster
	Skip         []string
	argocd.Capabilities
}

// Or returns the settings, with the defaults for those that were not given.
func (s Settings) Or(defaults Settings) Settings {
	return Settings{
		Version: or(s.Version, defaults.Version), Source: or(s.Source, defaults.Source),
		Config: or(s.Config, defaults.Config), Rules: or(s.Rules, defaults.Rules),
		Tests: or(s.Tests, defaults.Tests), LintPaths: or(s.LintPaths, defaults.LintPaths),
		Include: or(s.Include, defaults.Include), Exclude: or(s.Exclude, defaults.Exclude), Disable: or(s.Disable, defaults.Disable),
		Admission: or(s.Admission, defaults.Admission), ServerSideDiff: or(s.ServerSideDiff, defaults.ServerSideDiff),
		KeepJobs: or(s.KeepJobs, defaults.KeepJobs), Merge: defaults.Merge, Apps: defaults.Apps,
	}
}

func or[S interface{ IsGiven() bool }](setting, fallback S) S {
	if setting.IsGiven() {
		return setting
	}
	return fallback
}

// A Setting is a value, and where it came from.
type Setting[T any] struct {
	Value T
	Origin
}

// An Origin is a flag, or a field of the project file. It is zero for a setting that neither gave.
type Origin struct {
	// Name is such as --rules or lint.paths, and Pos is set for a field.
	Name string
	Pos  yamlfile.Pos
}

// IsGiven reports whether the setting is on the command line.
func (o Origin) IsGiven() bool { return o.Name != "" && !o.InProject() }

// InProject reports whether the setting is the project file's.
func (o Origin) InProject() bool { return o.Pos != yamlfile.Pos{} }

// String starts a message about the setting.
func (o Origin) String() string {
	if o.InProject() {
		return o.Pos.String() + ": " + o.Name
	}
	return o.Name
}

// Paths lead from the working folder.
type Paths struct {
	Setting[[]string]
	// written has them as the project file gives them.
	written []string
}

// Check returns an error for the first of a project's paths that does not exist.
func (p Paths) Check() error {
	for _, path := range p.Value {
		if _, err := os.Stat(path); p.InProject() && errors.Is(err, fs.ErrNotExist) {
			fix := "create it, take it out of this file, or correct its path, which starts at this file's folder"
			if strings.Contains(path, "*") {
				fix = "a path takes no wildcard, so list its folder"
			}
			return p.Pos.Fault(p.Name+": "+path+" does not exist", fix)
		}
	}
	return nil
}

// Covers reports whether a path is one of these, or is under one.
func (p Paths) Covers(path string) bool { return input.IsWithin(path, p.Value) }

// WithoutEmptyFolders leaves out those of a project, whose folder of rules is empty before its
// first rule and after its last. A file that keeps a folder in Git, such as a README, does not count.
func (p Paths) WithoutEmptyFolders() []string {
	isContent := func(file input.File) bool {
		isPlaceholder := strings.HasPrefix(filepath.Base(file.Name), ".") || filepath.Ext(file.Name) == ".md"
		return !isPlaceholder || input.IsYAMLOrJSON(file.Name)
	}
	return slices.DeleteFunc(slices.Clone(p.Value), func(path string) bool {
		folder := input.Walk([]string{path})[path]
		return p.InProject() && folder != nil && len(folder.Errs)+len(folder.Notes) == 0 && !slices.ContainsFunc(folder.Files, isContent)
	})
}
