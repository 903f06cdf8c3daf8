package project

import (
	"path/filepath"
	"slices"

	"github.com/hookhealth/hookhealth/internal/yamlfile/input"
)

// Earlier returns the project, which may be nil, and the settings, as they were in an earlier copy of the
// repository. OnDisk says where that has each file. Only what says where things are, and which checks
// there are, is taken from its project file. The rest describes the cluster, which is the same.
func (s Settings) Earlier(p *Project, onDisk func(string) string) (*Project, Settings) {
	var old Settings
	if p != nil {
		old = p.readEarlier(onDisk)
		p = &Project{File: onDisk(p.File)}
	}
	move := func(now, then Paths) Paths {
		if then.InProject() && !now.IsGiven() {
			now = then
		}
		now.Value = slices.Clone(now.Value)
		for i, path := range now.Value {
			now.Value[i] = onDisk(path)
		}
		now.Value = slices.DeleteFunc(now.Value, func(path string) bool { return !input.Exists(path) })
		return now
	}
	s.Config, s.Rules = move(s.Config, old.Config), move(s.Rules, old.Rules)
	s.Tests, s.LintPaths = move(s.Tests, old.Tests), move(s.LintPaths, old.LintPaths)
	if p != nil && input.Exists(p.File) {
		s.Include, s.Exclude = old.Include, old.Exclude
	}
	// To list a root, or to stop listing one, changes nothing in a cluster. To delete or move its file does.
	if s.Apps != nil && old.Apps != nil && len(s.Apps.Roots.Value) > 0 {
		s.Apps = new(*s.Apps)
		s.Apps.Roots.Value = slices.Concat(s.Apps.Roots.Value, slices.DeleteFunc(old.Apps.Roots.Value, input.Exists))
	}
	if s.Apps != nil {
		s.Apps = new(*s.Apps)
		s.Apps.Roots.Origin = Origin{} // None needs to exist.
	}
	if p != nil {
		p.Settings = s
	}
	return p, s
}

// readEarlier returns paths as the working tree would have them.
func (p *Project) readEarlier(onDisk func(string) string) Settings {
	old, err := Read(onDisk(p.File))
	if err != nil {
		return p.Settings
	}
	lists := []*Paths{&old.Config, &old.Rules, &old.Tests, &old.LintPaths}
	if old.Apps != nil {
		lists = append(lists, &old.Apps.Roots)
	}
	for _, list := range lists {
		for i, written := range list.written {
			if !filepath.IsAbs(written) {
				list.Value[i] = filepath.Join(p.Dir(), written)
			}
		}
	}
	return old.Settings
}
