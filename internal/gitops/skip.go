package gitops

import (
	"path"
	"regexp"
	"slices"

	"github.com/hookhealth/hookhealth/internal/gitops/source"
	"github.com/hookhealth/hookhealth/internal/yamlfile/input"
)

// A Skip is an item of apps.skip that excuses what cannot be rendered, and the reason.
type Skip struct {
	Pattern, Reason string
	// IsCurable is set if it may take only credentials, or the right root, to render it.
	IsCurable bool
}

// skipIfNamed reports whether one of some globs has the node's name, without its kind.
func (n *node) skipIfNamed(globs []string) bool {
	isNamed := slices.ContainsFunc(globs, n.matches)
	if isNamed {
		n.err, n.State, n.Reason, n.IsExcused = nil, Skipped, "apps.skip names it", true
	}
	return isNamed
}

func (n *node) matches(glob string) bool { return matches(glob, n.Name, n.Namespace+"/"+n.Name) }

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

// entry returns what is reported of a node. It is excused unasked only if init would have listed it in an earlier form, which may be nil.
func (r *Reader) entry(n, earlier *node) Entry {
	e := n.Entry
	if e.State == Skipped && !e.IsExcused {
		name := r.withKind(n)
		isNamed := slices.ContainsFunc(r.Skip, func(glob string) bool { return matches(glob, name) })
		e.IsExcused = isNamed || r.ExcusesSkipped && n.isUnknowable() && earlier != nil && earlier.isUnknowable()
	}
	return e
}

// isUnknowable reports whether a node is skipped for what the repository holds, and so would be in any run.
func (n *node) isUnknowable() bool {
	return n.State == Skipped && !n.IsExcused && !n.mayHaveFailed && !source.IsTransient(n.err)
}

var globSign = regexp.MustCompile(`[*?\[\\]`)

// skips returns what apps.skip lacks for a run to pass.
func (w *walk) skips() (skips []Skip) {
	isListed := map[string]bool{}
	for _, n := range w.nodes {
		if e, name := w.entry(n, n), w.withKind(n); e.State == Skipped && !e.IsExcused && !isListed[name] {
			pattern := globSign.ReplaceAllString(name, `\$0`)
			isListed[name], skips = true, append(skips, Skip{Pattern: pattern, Reason: e.Reason, IsCurable: !n.isUnknowable()})
		}
	}
	return skips
}
