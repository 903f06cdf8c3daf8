package command

import (
	"fmt"
	"slices"

	"github.com/hookhealth/hookhealth/generator"
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/project"
)

// mergeNotes says what a merge means for what was in the file.
type mergeNotes struct {
	Run
	name    string
	options MergeOptions
	// own lists the kinds that the user's rule files gave.
	own []health.GroupKind
}

func (n mergeNotes) print(merged generator.Merged) {
	for _, o := range merged.Replaced {
		n.replaced(o)
	}
	for _, l := range merged.Stale {
		n.stale(l)
	}
	for _, l := range merged.Doubtful {
		n.at(l.Line, "%s stays, as %s", describeLeftover(l), doubts[l.Field])
	}
	for _, o := range merged.Outranked {
		n.at(o.Line, "the script for %s no longer answers for %s", o.Theirs, o.Kind)
	}
	for _, o := range merged.Shadowing {
		n.at(o.Line, "the check for %s does not answer for %s, which has this script", o.Kind, o.Theirs)
	}
	for _, o := range merged.Overlapping {
		n.at(o.Line, overlapNote, o.Kind, o.Theirs)
	}
}

func (n mergeNotes) at(line int, format string, args ...any) {
	n.Notef("%s:%d: %s", n.name, line, fmt.Sprintf(format, args...))
}

func (n mergeNotes) replaced(o generator.Override) {
	origin, keep := "was not written by hookhealth, or was edited since", n.howToKeep(o.Kind)
	if o.Compiled {
		origin, keep = "was compiled from rules of yours, and hookhealth's own check would take its place", n.howToKeepRules()
	}
	advice := "replace it with --force, or " + keep
	if n.options.Force {
		advice = "--force overrides it"
	}
	n.at(o.Line, "the script for %s %s; %s", o.Kind, origin, advice)
}

func (n mergeNotes) howToKeepRules() string {
	if p := n.Project; p != nil {
		return "keep it by listing those rules in " + p.File + ", and giving no --rules"
	}
	return "keep it by giving those rules with --rules"
}

// howToKeep says how to have no check for a kind, which depends on where its check comes from.
func (n mergeNotes) howToKeep(gk health.GroupKind) string {
	isOwn := slices.Contains(n.own, gk)
	isBuiltin := health.IsBuiltin(gk)
	// In a project, a flag would drop the file's list, and the next check would not have it.
	p := n.Project
	switch {
	case p != nil && isOwn && isBuiltin:
		return fmt.Sprintf("keep it by taking that check out of your rules and adding %s to exclude in %s", gk, p.File)
	case p != nil && isBuiltin:
		return fmt.Sprintf("keep it by adding %s to exclude in %s", gk, p.File)
	case n.Include.InProject() && !isOwn:
		return "keep it by taking that kind out of include in " + p.File
	case isOwn && isBuiltin:
		return fmt.Sprintf("keep it by taking that check out of your rules and adding --exclude %s", gk)
	case isOwn:
		return "keep it by taking that check out of your rules"
	case isBuiltin:
		return fmt.Sprintf("keep it with --exclude %s", gk)
	default:
		return "keep it by taking that kind out of --include"
	}
}

func (n mergeNotes) stale(l generator.Leftover) {
	switch {
	case n.options.Remove:
		// Everything of ours goes, which needs no list.
	case n.options.Prune:
		n.at(l.Line, "%s is not among these checks, so --prune takes it out", describeLeftover(l))
	default:
		n.at(l.Line, "%s is not among these checks; take it out with --prune", describeLeftover(l))
	}
}

// doubts says why a leftover of each sort may be the user's, and what to do about it.
var doubts = map[argocd.Field]string{
	argocd.Health:            "it was edited; delete it yourself, or only its first line to make it yours",
	argocd.UseOpenLibs:       "your script may need it; delete it yourself if it does not",
	argocd.IgnoreDifferences: "nothing shows whether hookhealth added it; delete it yourself if you no longer want it",
}

func describeLeftover(l generator.Leftover) string {
	switch l.Field {
	case argocd.Health:
		return fmt.Sprintf("the generated script for %s", l.Kind)
	case argocd.UseOpenLibs:
		return fmt.Sprintf("useOpenLibs for %s", l.Kind)
	default:
		return fmt.Sprintf("%s in the ignoreDifferences for %s", l.Item, l.Kind)
	}
}

// noteEarlierConfigs says what a merge into one of a project's configs means for those
// before it, and returns that.
func (r Run) noteEarlierConfigs(path string, before, after []byte, o MergeOptions) (project.Earlier, error) {
	if r.Project == nil {
		return project.Earlier{}, nil
	}
	earlier, err := r.Project.EarlierConfigs(path, before, after)
	if err != nil {
		return earlier, err
	}
	for _, entry := range earlier.NewlyHidden {
		if !o.Force {
			r.Notef("%s: a merge into %s would hide what %s says here; move that key there, or merge with --force",
				entry.Node.Pos(), path, entry.Key)
		}
	}
	for _, entry := range earlier.AlreadyHidden {
		r.Notef("%s: hookhealth's keys in %s hide what %s says here; move it there, or delete it", entry.Node.Pos(), path, entry.Key)
	}
	for _, l := range earlier.Leftovers {
		r.Notef("%s: the generated script for %s still answers from this file; take it out with: %s",
			l.Pos, l.Kind, r.commandLine("merge "+l.Pos.File+" --remove --write"))
	}
	return earlier, nil
}
