package lint

import (
	"maps"
	"path/filepath"
	"slices"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/lint/finding"
	"github.com/hookhealth/hookhealth/internal/lint/manifest"
)

// checkApplications runs the rules about several objects, with each folder for one Application.
func (l *Linter) checkApplications(ruleKinds []health.GroupKind) []finding.Finding {
	app := manifest.Application{
		Cluster: l.cluster, Customizations: l.customizations, RuleKinds: ruleKinds,
		Destination: l.options.Destination, IsWhole: l.options.OneApplication,
	}
	var findings []finding.Finding
	for _, objects := range l.folders {
		app.Objects = objects
		if app.IsWhole {
			app.Objects = withoutReplaced(objects, app.Destination)
		}
		findings = append(findings, manifest.CheckApplication(app)...)
	}

	isKnown := map[spot]bool{}
	for _, f := range findings {
		isKnown[spotOf(f)] = true
	}
	// A subfolder is as often an Application of its own, so these are only notes.
	for _, objects := range l.foldersWithSubfolders() {
		app.Objects = objects
		for _, f := range manifest.CheckDeadlocks(app) {
			if !isKnown[spotOf(f)] {
				isKnown[spotOf(f)] = true
				f.Severity = finding.Note
				findings = append(findings, f)
			}
		}
	}
	return findings
}

// A spot is a rule at a place, whatever the words of its finding.
type spot struct {
	rule, file   string
	line, column int
}

func spotOf(f finding.Finding) spot {
	return spot{rule: f.Rule, file: f.File, line: f.Line, column: f.Column}
}

// foldersWithSubfolders returns the objects of each folder together with those of the
// folders just below it, where both have any. The order is that of the folders' names.
func (l *Linter) foldersWithSubfolders() [][]manifest.Summary {
	joined := map[string][]manifest.Summary{}
	for _, folder := range slices.Sorted(maps.Keys(l.folders)) {
		parent := filepath.Dir(folder)
		if parent != folder && len(l.folders[parent]) > 0 {
			joined[parent] = append(joined[parent], l.folders[folder]...)
		}
	}
	var all [][]manifest.Summary
	for _, parent := range slices.Sorted(maps.Keys(joined)) {
		all = append(all, slices.Concat(l.folders[parent], joined[parent]))
	}
	return all
}
