// Package argocd holds Argo CD's conventions: what differs by [Version], how
// argocd-cm names and loads [Customizations], and what Argo CD does with a
// health status.
//
// It works on plain values. It runs no Lua, reads no files and does not import
// Argo CD.
package argocd

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
)

// A Version is a minor release of Argo CD. The zero value is the newest known.
type Version struct{ major, minor int }

var (
	oldest  = Version{2, 8}
	lastOf2 = Version{2, 14}
	newest  = Version{3, 5}
)

// A Behavior is something that only some versions do.
type Behavior int

// The behaviors that hookhealth has to know of.
const (
	// LenientResults turns a script's nil, list or mistyped result into an
	// empty status, where earlier versions report an error.
	LenientResults Behavior = iota
	// ActionParams gives every script the global actionParams.
	ActionParams
	// StackTraces appends a traceback to a script's error.
	StackTraces
	// WildcardFolders reads "_" in the folder of a built-in script as "*".
	WildcardFolders
	// MissingResources makes an app Missing while one of its objects is absent
	// and that object's kind has a health check.
	MissingResources
	// HookFinalizers puts [HookFinalizer] on sync hooks, and asks for the
	// health of a terminating object that has it.
	HookFinalizers
	// PostDeleteHooks runs PostDelete hooks.
	PostDeleteHooks
	// PreDeleteHooks runs PreDelete hooks.
	PreDeleteHooks
	// NilHealthPanic crashes the controller on a delete hook without health.
	NilHealthPanic
	// deleteHookRetries deletes a Degraded delete hook and runs it again,
	// where earlier versions count it as done.
	deleteHookRetries
	// DeleteHookLists runs a delete hook that names other phases too.
	DeleteHookLists
	// ForceOption honours the sync option Force=true.
	ForceOption
	// UpdatesIgnored honours ignoreResourceUpdates without being asked to.
	UpdatesIgnored
)

// The first and last version with each behavior; zero leaves that end open.
// Where a patch release made the change, its whole minor counts.
var behaviors = map[Behavior]struct{ from, through Version }{
	PostDeleteHooks:   {from: Version{2, 10}},
	NilHealthPanic:    {from: Version{2, 10}, through: Version{2, 11}},
	LenientResults:    {from: Version{2, 12}},
	ForceOption:       {from: Version{2, 12}},
	UpdatesIgnored:    {from: Version{2, 14}},
	HookFinalizers:    {from: Version{3, 0}},
	StackTraces:       {through: Version{3, 0}},
	ActionParams:      {from: Version{3, 1}},
	WildcardFolders:   {from: Version{3, 1}},
	PreDeleteHooks:    {from: Version{3, 3}},
	deleteHookRetries: {from: Version{3, 3}},
	DeleteHookLists:   {from: Version{3, 3}},
	MissingResources:  {through: Version{3, 3}},
}

// Has reports whether v behaves so.
func (v Version) Has(b Behavior) bool {
	span := behaviors[b]
	v = cmp.Or(v, newest)
	return !v.before(span.from) && (span.through == Version{} || !span.through.before(v))
}

func (v Version) before(other Version) bool {
	return cmp.Or(cmp.Compare(v.major, other.major), cmp.Compare(v.minor, other.minor)) < 0
}

// String returns the version as "3.5".
func (v Version) String() string {
	v = cmp.Or(v, newest)
	return fmt.Sprintf("%d.%d", v.major, v.minor)
}

var versionPattern = regexp.MustCompile(`^v?(\d)\.(\d\d?)(\.\d+([-+].*)?)?$`)

// ParseVersion reads "3.2" or "v3.2.11". A later 3.x than it knows is taken to
// behave as the newest known.
func ParseVersion(text string) (Version, error) {
	var v Version
	if m := versionPattern.FindStringSubmatch(text); m != nil {
		v.major, _ = strconv.Atoi(m[1])
		v.minor, _ = strconv.Atoi(m[2])
	}
	if v.major != newest.major && (v.before(oldest) || lastOf2.before(v)) {
		return Version{}, fmt.Errorf("unknown Argo CD version %q; use %s to %s, or 3.0 to %s", text, oldest, lastOf2, newest)
	}
	return v, nil
}
