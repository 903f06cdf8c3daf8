package gitops

import (
	"path"
	"regexp"
	"slices"

	"github.com/hookhealth/hookhealth/internal/gitops/source"
	"github.com/hookhealth/hookhealth/internal/yamlfile/input"
)

// A Skip is an item of apps.skip that excuses what cannot be rendered, and the reason.
type Skip struct{ Pattern, Reason string }

// skipIfNamed reports whether one of some globs has the node's name, without its kind.
func (n *node) skipIfNamed(globs []string) bool {
	isNamed := slices.ContainsFunc(globs, func(glob string) bool { return matches(glob, n.Name, n.Namespace+"/"+n.Name) })
	if isNamed {
		n.err, n.State, n.Reason, n.IsExcused = nil, Skipped, "apps.skip names it", true
	}
	return isNamed
}

func matches(glob string, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		isMatch, _ := path.Match(glob, name) // The project file has checked the glob.
		return isMatch
	})
}

// withKind returns the name by which apps.skip excuses a node, and has it tried all the same.
func (r *Reader) withKind(n *node) string {
	if n.isRoot() {
		return string(n.Kind) + "/" + input.PathFrom(r.Sources.Root, n.Name)
	}
	return n.subject()
}

// entry returns what is reported of a node.
func (r *Reader) entry(n *node) Entry {
	e := n.Entry
	if e.State == Skipped && !e.IsExcused {
		name := r.withKind(n)
		isNamed := slices.ContainsFunc(r.Skip, func(glob string) bool { return matches(glob, name) })
		e.IsExcused = isNamed || r.ExcusesSkipped && !source.IsTransient(n.err) && !n.mayHaveFailed
	}
	return e
}

var globSign = regexp.MustCompile(`[*?\[\\]`)

// skips returns what apps.skip lacks. It leaves out what may have failed, which the right root would show.
func (w *walk) skips() (skips []Skip) {
	isListed := map[string]bool{}
	for _, n := range w.nodes {
		if e, name := w.entry(n), w.withKind(n); e.State == Skipped && !e.IsExcused && !n.mayHaveFailed && !isListed[name] {
			isListed[name], skips = true, append(skips, Skip{Pattern: globSign.ReplaceAllString(name, `\$0`), Reason: e.Reason})
		}
	}
	return skips
}
