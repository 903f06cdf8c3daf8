// Package argocd is Argo CD as data. An [Instance] is a [Version] with its argocd-cm, and
// says which check answers for a kind. An [Application] is what it syncs, and a [Hook]
// says when an object is applied.
//
// It works on plain values. It runs no Lua, reads no files and does not import
// Argo CD.
package argocd

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
)

// A Version is a release of Argo CD. The zero value is the newest known.
type Version struct{ major, minor, patch int }

// lastPatch stands for the last patch release of a minor, whichever that is.
const lastPatch = math.MaxInt

var (
	oldest  = Version{2, 8, 0}
	lastOf2 = Version{2, 14, lastPatch}
	newest  = Version{3, 6, lastPatch}
)

// Oldest returns the first version that hookhealth knows.
func Oldest() Version { return oldest }

// A Behavior is something that only some versions do.
type Behavior int

// The behaviors that hookhealth has to know of.
const (
	// LenientResults turns a script's list or mistyped result into an empty
	// status, where earlier versions report an error. It does the same to nil,
	// unless the version has [NilFallsThrough].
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
	// LabelsByDefault tracks objects by label, unless argocd-cm says otherwise.
	LabelsByDefault
	// PostDeleteHooks runs PostDelete hooks.
	PostDeleteHooks
	// PreDeleteHooks runs PreDelete hooks.
	PreDeleteHooks
	// NilHealthPanic crashes the controller on a delete hook without health.
	NilHealthPanic
	// deleteHookRetries deletes a Degraded delete hook and runs it again,
	// where earlier versions count it as done.
	deleteHookRetries
	// DeleteHookLists runs a delete hook whose annotation is a list of phases.
	DeleteHookLists
	// ForceOption honours the sync option Force=true.
	ForceOption
	// UpdatesIgnored honours ignoreResourceUpdates without being asked to.
	UpdatesIgnored
	// DeleteHooksInSyncs runs a hook that names both a delete phase and a sync
	// phase in each of them. From 3.3.0 to 3.3.4, a sync leaves out whatever is
	// taken for a delete hook.
	DeleteHooksInSyncs
	// DeleteHookDoubles creates a delete hook again if it is not in the cache yet,
	// and takes AlreadyExists to mean that the hook is done.
	DeleteHookDoubles
	// ResumedJobsPass calls a Job that was suspended and resumed Healthy while it
	// runs, unless a script answers for it.
	ResumedJobsPass
	// DeletionMessages runs the script of a terminating object, and takes its
	// status if it comes with a deletionMessage.
	DeletionMessages
	// NilFallsThrough asks the Go check when a script returns nil. An object of a
	// kind without one then has no health.
	NilFallsThrough
	// ServerSideApplyDiffs turns server-side diff on for an Application whose sync
	// policy has ServerSideApply=true.
	ServerSideApplyDiffs
	// IgnoreAnnotations ignores the jsonPointers in an object's annotation
	// argocd.argoproj.io/ignore-differences.
	IgnoreAnnotations
	// ListsRestored applies a list as it is in Git under RespectIgnoreDifferences=true, if no
	// item there has an ignored field. Earlier versions may apply the live list all the same.
	ListsRestored
	// BetaAutoscalers checks a HorizontalPodAutoscaler of v2beta1 or v2beta2, on
	// which later versions fail.
	BetaAutoscalers
	// AutoscalerFailuresFirst looks for a failure in all the conditions of a
	// HorizontalPodAutoscaler, and counts that of any type of metric. Earlier
	// versions stop at a healthy condition, and count only resource metrics.
	AutoscalerFailuresFirst
	// AutoscalerMetricGrace calls a HorizontalPodAutoscaler Progressing for the first
	// two minutes in which it cannot get a metric.
	AutoscalerMetricGrace
	// RestartPolicyIgnorable checks a Pod as if its restartPolicy were Always, if it is
	// no hook and its annotation argocd.argoproj.io/ignore-restart-policy is "true".
	RestartPolicyIgnorable
	// DestinationFirst creates the destination's Namespace, if it is among the
	// manifests, before anything else and whatever its wave.
	DestinationFirst
	// SkipMarker passes over a file of a directory that has +argocd:skip-file-rendering.
	SkipMarker
	// ValueFileGlobs expands a glob among an Application's valueFiles.
	ValueFileGlobs
	// Helm4 renders charts with Helm 4, where earlier versions have Helm 3.
	Helm4
	// NestedSelectors obeys the selector of a generator at any depth, without applyNestedSelectors.
	NestedSelectors
	// ReversedPrunes prunes the highest wave first.
	ReversedPrunes
	// Confirmations honours Prune=confirm and Delete=confirm.
	Confirmations
	// DefaultProtections takes an Application's Prune= and Delete= for each object that has
	// none, and lets Prune=confirm hold a cascade too.
	DefaultProtections
	// policySkipsDryRun reads SkipDryRunOnMissingResource=true in an Application's sync policy too.
	policySkipsDryRun
)

// A span is the first and last version with a behavior. Zero leaves an end open.
type span struct{ from, through Version }

var behaviors = map[Behavior][]span{
	PostDeleteHooks:      {{from: Version{2, 10, 0}}},
	NilHealthPanic:       {{from: Version{2, 10, 0}, through: Version{2, 11, lastPatch}}},
	ForceOption:          {{from: Version{2, 10, 10}, through: Version{2, 10, lastPatch}}, {from: Version{2, 11, 1}}},
	LenientResults:       {{from: Version{2, 12, 0}}},
	UpdatesIgnored:       {{from: Version{2, 14, 0}}},
	HookFinalizers:       {{from: Version{2, 14, 3}, through: Version{2, 14, 3}}, {from: Version{3, 0, 0}}},
	LabelsByDefault:      {{through: lastOf2}},
	StackTraces:          {{through: Version{3, 0, lastPatch}}},
	ActionParams:         {{from: Version{3, 1, 0}}},
	WildcardFolders:      {{from: Version{3, 1, 0}}},
	DestinationFirst:     {{from: Version{3, 1, 0}}},
	SkipMarker:           {{from: Version{3, 1, 0}}},
	policySkipsDryRun:    {{from: Version{3, 1, 0}}},
	NestedSelectors:      {{from: Version{3, 0, 0}}},
	ReversedPrunes:       {{from: Version{2, 10, 10}}},
	Confirmations:        {{from: Version{2, 14, 0}}},
	DefaultProtections:   {{from: Version{3, 4, 0}}},
	ValueFileGlobs:       {{from: Version{3, 4, 0}}},
	Helm4:                {{from: Version{3, 5, 0}}},
	ListsRestored:        {{from: Version{3, 5, 0}}},
	PreDeleteHooks:       {{from: Version{3, 3, 0}}},
	deleteHookRetries:    {{from: Version{3, 3, 0}}},
	DeleteHookLists:      {{from: Version{3, 3, 3}}},
	DeleteHooksInSyncs:   {{from: Version{3, 3, 5}}},
	MissingResources:     {{through: Version{3, 3, lastPatch}}},
	DeleteHookDoubles:    {{from: Version{3, 4, 0}, through: Version{3, 5, lastPatch}}},
	ResumedJobsPass:      {{through: Version{3, 5, lastPatch}}},
	DeletionMessages:     {{from: Version{3, 6, 0}}},
	IgnoreAnnotations:    {{from: Version{3, 6, 0}}},
	NilFallsThrough:      {{from: Version{3, 6, 0}}},
	ServerSideApplyDiffs: {{from: Version{3, 6, 0}}},

	BetaAutoscalers:         {{through: Version{3, 4, lastPatch}}},
	AutoscalerFailuresFirst: {{from: Version{3, 5, 0}}},
	AutoscalerMetricGrace:   {{from: Version{3, 6, 0}}},
	RestartPolicyIgnorable:  {{from: Version{3, 6, 0}}},
}

// Has reports whether v behaves so.
func (v Version) Has(b Behavior) bool {
	v = cmp.Or(v, newest)
	return slices.ContainsFunc(behaviors[b], func(s span) bool {
		started := !v.before(s.from)
		ended := s.through != Version{} && s.through.before(v)
		return started && !ended
	})
}

func (v Version) before(other Version) bool {
	return slices.Compare([]int{v.major, v.minor, v.patch}, []int{other.major, other.minor, other.patch}) < 0
}

// CompareMinor orders two versions as [cmp.Compare] does, whatever their patches.
func (v Version) CompareMinor(other Version) int {
	v, other = cmp.Or(v, newest), cmp.Or(other, newest)
	return cmp.Or(cmp.Compare(v.major, other.major), cmp.Compare(v.minor, other.minor))
}

// String returns the version without its patch, as "3.5".
func (v Version) String() string {
	v = cmp.Or(v, newest)
	return fmt.Sprintf("%d.%d", v.major, v.minor)
}

// Full returns the version with its patch, if it was given one, as "3.5.1".
func (v Version) Full() string {
	if cmp.Or(v, newest).patch == lastPatch {
		return v.String()
	}
	return fmt.Sprintf("%s.%d", v, v.patch)
}

// Set makes v the version that some text names, such as "3.2".
func (v *Version) Set(text string) (err error) {
	*v, err = ParseVersion(text)
	return err
}

// IsAssumed reports whether v is the zero value, which nobody has asked for.
func (v Version) IsAssumed() bool { return v == Version{} }

var versionPattern = regexp.MustCompile(`^v?(\d)\.(\d\d?)(?:\.(\d+)(?:[-+].*)?)?$`)

// ParseVersion reads "v3.2.11", or "3.2" for the last patch of that minor. A later
// 3.x than it knows is taken to behave as the newest known.
func ParseVersion(text string) (Version, error) {
	v := Version{patch: lastPatch}
	m := versionPattern.FindStringSubmatch(text)
	if m != nil {
		v.major, _ = strconv.Atoi(m[1])
		v.minor, _ = strconv.Atoi(m[2])
	}
	if m != nil && m[3] != "" {
		v.patch, _ = strconv.Atoi(m[3])
	}
	isKnown2 := !v.before(oldest) && !lastOf2.before(v)
	if !isKnown2 && v.major != newest.major {
		const unknown = "unknown Argo CD version %q; use %s to %s, or 3.0 to %s"
		return Version{}, fmt.Errorf(unknown, text, oldest, lastOf2, newest)
	}
	return v, nil
}
