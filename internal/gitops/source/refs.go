package source

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
)

const (
	head     = "HEAD"
	branches = "refs/heads/"
	tags     = "refs/tags/"
)

var (
	fullCommit  = regexp.MustCompile(`^[0-9a-fA-F]{40}$`)
	shortCommit = regexp.MustCompile(`^[0-9a-fA-F]{7,}$`)
)

// refs has the commit of each ref.
type refs map[string]string

// readRefs reads what ls-remote or show-ref prints. The commit of an annotated tag follows the tag.
func readRefs(listing string) refs {
	all := refs{}
	for line := range strings.Lines(listing) {
		if words := strings.Fields(line); len(words) == 2 && shortCommit.MatchString(words[0]) {
			all[strings.TrimSuffix(words[1], "^{}")] = words[0]
		}
	}
	return all
}

// resolve returns the commit that Argo CD takes a revision for, or "". The result is all
// hex digits, so a revision never reaches git, which could take it for an option.
func (r refs) resolve(revision string) string {
	if isRange(revision) {
		var versions []string
		for _, ref := range slices.Sorted(maps.Keys(r)) {
			if tag, isTag := strings.CutPrefix(ref, tags); isTag {
				versions = append(versions, tag)
			}
		}
		if tag := highest(revision, versions); tag != "" {
			return r[tags+tag]
		}
	}
	// A local branch may be behind the server's.
	commit := cmp.Or(r["refs/remotes/origin/"+revision], r[revision], r[branches+revision], r[tags+revision])
	if commit == "" && shortCommit.MatchString(revision) {
		return strings.ToLower(revision)
	}
	return commit
}

// isRange reports whether a revision stands for several versions, as 1.x and ^1.2 do.
func isRange(revision string) bool {
	_, notVersion := semver.NewVersion(revision)
	_, notRange := semver.NewConstraint(revision)
	return notVersion != nil && notRange == nil
}

// highest returns the highest of some versions that meets a constraint, or "".
func highest(constraint string, versions []string) string {
	allowed, err := semver.NewConstraint(constraint)
	if err != nil {
		return ""
	}
	var best *semver.Version
	for _, text := range versions {
		if version, err := semver.NewVersion(text); err == nil && allowed.Check(version) && (best == nil || version.GreaterThan(best)) {
			best = version
		}
	}
	if best == nil {
		return ""
	}
	return best.Original()
}

// Allows reports whether a version meets a constraint.
func Allows(constraint, version string) bool {
	return constraint == version || highest(cmp.Or(constraint, "*"), []string{version}) != ""
}
