package lifecycle

import (
	"time"

	"github.com/hookhealth/hookhealth/internal/argocd"
)

// The annotations that hookhealth reads and writes.
const (
	// SkipAnnotation, set to "true", tells hookhealth to leave an object alone.
	SkipAnnotation = "hookhealth.io/skip"
	// StaleGuardAnnotation, set to "true" or "false", outranks [Policy.StaleGuard] for one hook.
	StaleGuardAnnotation = "hookhealth.io/stale-guard"
	// KeepAnnotation, set to "true", makes a Job worth keeping under [KeepSafe].
	KeepAnnotation = "hookhealth.io/keep"
	// HeldAnnotation notes that hookhealth added the hook finalizer.
	HeldAnnotation = "hookhealth.io/held"
	// SpentAnnotation holds the UID of a hook that an earlier sync has used.
	SpentAnnotation = "hookhealth.io/spent"
	// SpentPolicyAnnotation holds the delete policy that the hook had when it was marked.
	// The health checks heed the mark only while that stays the same.
	SpentPolicyAnnotation = "hookhealth.io/spent-policy"
)

// An Object is what a decision needs to know of a Job or Workflow.
type Object struct {
	// Malformed says what could not be read, if anything.
	Malformed string
	IsJob     bool
	Hook      argocd.Hook
	// Exempt is set if it has an owner or [SkipAnnotation].
	Exempt bool

	Created     time.Time
	Outcome     Outcome
	Finished    time.Time // zero until it has Succeeded or Failed
	Terminating bool

	HasFinalizer bool // Argo CD's hook finalizer
	Held         bool // has HeldAnnotation
	Spent        SpentMark
	Guard        Guard

	// TTL is the one that applies to its outcome.
	TTL TTL
	// Busy is set for a finished Workflow that its own controller would not
	// delete yet: it is not labelled completed, or it awaits archiving.
	Busy bool
	// Replace, Force and ServerSideApply are its own sync options.
	Replace, Force, ServerSideApply bool
	// WantsKeeping is set if it has [KeepAnnotation].
	WantsKeeping bool
}

// A SpentMark says whether [SpentAnnotation] holds an object's own UID, and whether that counts.
type SpentMark int

// The marks.
const (
	Unmarked SpentMark = iota
	// Marked has the hook's present delete policy in [SpentPolicyAnnotation].
	Marked
	// MarkedWithoutPolicy is an earlier release's mark. The checks heed it whatever the policy.
	MarkedWithoutPolicy
	// Lapsed has another policy, so the checks pass over it.
	Lapsed
)

// A Guard is what [StaleGuardAnnotation] says.
type Guard int

// The guards.
const (
	DefaultGuard Guard = iota
	WantsGuard
	RefusesGuard
)

// An Outcome is how far a run has got.
type Outcome int

// The outcomes.
const (
	Running Outcome = iota
	// Failing is a Job that is bound to fail, once its Pods have stopped.
	Failing
	Succeeded
	Failed
)

// An Application is what a decision needs to know of an object's Application.
type Application struct {
	Presence Presence
	// Doubt says why the presence is Unknown.
	Doubt string

	Operation Operation
	// Deleted is its deletionTimestamp.
	Deleted time.Time
	// Which delete hooks it is waiting for now, if any.
	AwaitsPreDelete, AwaitsPostDelete bool

	// Compared is when it last compared Git with the cluster.
	Compared time.Time
	// Lists is set if the object is among its resources, and Differs if it is
	// OutOfSync there.
	Lists, Differs bool
	// Disowns is set if a comparison that had no error left the object out.
	Disowns bool
	// Refused is set if the last attempt to sync or to compare failed on the object.
	Refused bool
	// Prunable is set if it is listed as requiring pruning. That is no ground for
	// an action, since a Git outage sets it too.
	Prunable bool
	// Applied is set if the last attempt to sync has updated the object, and Passed
	// if it has also stopped waiting for it.
	Applied, Passed bool
	// Replace and ServerSideApply are the sync options that the next sync of the
	// object is likely to have. Argo CD reads Force on the object alone.
	Replace, ServerSideApply bool
	// Diff is the kind of diff that it asks for.
	Diff Diff
	// SelfHeals is set if auto-sync is on, with selfHeal.
	SelfHeals bool
	// UndoesParking is set if it would see a parked TTL as drift, and heal it.
	UndoesParking bool
}

// A Diff is what an Application says about server-side diff.
type Diff int

// The diffs.
const (
	// DefaultDiff leaves it to Argo CD's own setting.
	DefaultDiff Diff = iota
	// ImpliedServerSideDiff follows from server-side apply, on some versions.
	ImpliedServerSideDiff
	ServerSideDiff
	ClientSideDiff
)

// A Presence says what is known of an object's Application.
type Presence int

// The presences. The zero value leads to no action.
const (
	// Unknown means that it cannot be read, or belongs to another Argo CD.
	Unknown Presence = iota
	// Untracked means that the object names no Application.
	Untracked
	Found
	// Gone means that a tracking ID names it, and it does not exist.
	Gone
	// Unmatched means that only a label names it, and it does not exist. Others
	// use that label too, so this is no proof that it is gone.
	Unmatched
)

// An Operation is an Application's current or last sync.
type Operation struct {
	// InFlight lasts from the request until the last retry has ended.
	InFlight       bool
	BetweenRetries bool
	// Started is zero if it is only requested, and Finished while it runs.
	Started, Finished time.Time
}

// A Policy is what the operator has asked for.
type Policy struct {
	// Version is the Argo CD that runs the objects.
	Version argocd.Version
	// Grace is how long Argo CD gets to remove its own finalizer.
	Grace time.Duration
	// StaleGuard marks each qualifying hook as spent, unless it refuses that. Without
	// it, only those that ask are marked.
	StaleGuard bool
	// HoldDeleteHooks adds the hook finalizer to delete hooks. It is safe only
	// from Argo CD 3.0: before, a terminating object always reads Progressing.
	HoldDeleteHooks bool
	// KeepJobs says which ordinary Jobs outlive their TTL.
	KeepJobs KeepJobs
	// ServerSideDiff is set if Argo CD has that on for every Application.
	ServerSideDiff bool
}
