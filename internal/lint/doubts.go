package lint

import (
	"maps"

	"github.com/hookhealth/hookhealth/internal/lint/finding"
)

// This file says how far a report can be trusted.

// Unchecked is a folder in which there was nothing to check.
type Unchecked struct {
	Folder string
	// Render is a command that renders a chart or a kustomization there, or "" if it has none.
	Render string
}

// UncheckedFolders returns those among the paths that were added.
func (l *Linter) UncheckedFolders() []Unchecked { return l.unchecked }

// CheckedAny reports whether any of the input held a manifest, an argocd-cm or a rule file.
func (l *Linter) CheckedAny() bool { return len(l.checked) > 0 }

// DependsOnVersion reports whether the version is only assumed, and the oldest Argo CD would
// get other errors or warnings than those of the linter's report. A fault of only the versions
// in between needs a feature that the oldest lacks, and so shows there too.
func (l *Linter) DependsOnVersion(report finding.Report) bool {
	return l.oldest != nil && !maps.Equal(failures(report), failures(l.oldest.Report()))
}

func failures(report finding.Report) map[spot]bool {
	spots := map[spot]bool{}
	for _, f := range report.Findings {
		if f.Severity != finding.Note {
			spots[spotOf(f)] = true
		}
	}
	return spots
}
