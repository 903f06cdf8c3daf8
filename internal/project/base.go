package project

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/hookhealth/hookhealth/internal/yamlfile/input"
)

// A Base is a project as it was in an earlier copy of the repository.
type Base struct {
	// Project is nil outside one.
	Project *Project
	Settings
	// HadApps is set if its project file had that field.
	HadApps bool
}

// AtBase takes a project, which may be nil, and where the copy has each file. Only what says where things are,
// and which checks there are, comes from the copy's project file. The rest describes the cluster, which is the same.
func (s Settings) AtBase(p *Project, onDisk func(string) string) Base {
	old, hadFile := p.readEarlier(onDisk)
	move := func(now, then Paths) Paths {
		if then.InProject() && !now.IsGiven() {
			now = then
		}
		var paths []string
		for _, path := range now.Value {
			if input.Exists(onDisk(path)) {
				paths = append(paths, onDisk(path))
			}
		}
		now.Value = paths
		return now
	}
	s.Config, s.Rules = move(s.Config, old.Config), move(s.Rules, old.Rules)
	s.Tests, s.LintPaths = move(s.Tests, old.Tests), move(s.LintPaths, old.LintPaths)
	if hadFile {
		s.Include, s.Exclude = old.Include, old.Exclude
	}
	// To list a root, or to stop listing one, changes nothing in a cluster, so each side is read from those of both.
	if s.Apps != nil && len(s.Apps.Roots.Value) > 0 {
		isListed := func(root string) bool { return slices.Contains(s.Apps.Roots.Value, root) }
		unlisted := slices.DeleteFunc(cmp.Or(old.Apps, &Apps{}).Roots.Value, isListed)
		s.Apps = new(*s.Apps)
		s.Apps.Roots = Paths{Setting: Setting[[]string]{Value: slices.Concat(s.Apps.Roots.Value, unlisted)}}
	}
	earlier := Base{Settings: s, HadApps: old.Apps != nil}
	if p != nil {
		earlier.Project = &Project{File: onDisk(p.File), Settings: s}
	}
	return earlier
}

// readEarlier returns paths as the working tree would have them.
func (p *Project) readEarlier(onDisk func(string) string) (s Settings, isRead bool) {
	if p == nil || onDisk(p.File) == p.File {
		return s, false
	}
	old, err := Read(onDisk(p.File))
	if err != nil {
		return s, false
	}
	for _, list := range []*Paths{&old.Config, &old.Rules, &old.Tests, &old.LintPaths, &cmp.Or(old.Apps, &Apps{}).Roots} {
		for i, written := range list.written {
			if !filepath.IsAbs(written) {
				list.Value[i] = filepath.Join(p.Dir(), written)
			}
		}
	}
	return old.Settings, true
}
