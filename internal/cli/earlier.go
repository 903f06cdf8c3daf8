package cli

import (
	"github.com/spf13/cobra"

	"github.com/hookhealth/hookhealth/internal/project"
)

// noteEarlierConfigs says what a merge into one of a project's configs means for those
// before it, and returns that.
func noteEarlierConfigs(cmd *cobra.Command, path string, before, after []byte, o mergeOptions) (project.Earlier, error) {
	p := projectOf(cmd)
	if p == nil {
		return project.Earlier{}, nil
	}
	earlier, err := p.EarlierConfigs(path, before, after)
	if err != nil {
		return earlier, err
	}
	for _, entry := range earlier.NewlyHidden {
		if !o.force {
			notef(cmd, "%s: a merge into %s would hide what %s says here; move that key there, or merge with --force",
				entry.Node.Pos(), path, entry.Key)
		}
	}
	for _, entry := range earlier.AlreadyHidden {
		notef(cmd, "%s: hookhealth's keys in %s hide what %s says here; move it there, or delete it", entry.Node.Pos(), path, entry.Key)
	}
	for _, l := range earlier.Leftovers {
		notef(cmd, "%s: the generated script for %s still answers from this file; take it out with: %s",
			l.Pos, l.Kind, commandLine(cmd, "merge "+l.Pos.File+" --remove --write"))
	}
	return earlier, nil
}
