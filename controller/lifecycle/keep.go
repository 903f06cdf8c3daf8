package lifecycle

import (
	"errors"
	"slices"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/suggest"
)

// KeepJobs says which ordinary Jobs are kept once their TTL has passed. A Job's
// template is immutable, so a kept Job is in the way of a sync that changes it.
type KeepJobs int

// The choices.
const (
	// KeepSafe keeps a Job only where Argo CD can replace it, or where letting it go
	// is worse than a sync that fails once.
	KeepSafe KeepJobs = iota
	// KeepAlways keeps every Job that succeeded. A sync can fail once for each kept
	// Job that it changes.
	KeepAlways
)

var keepJobsWords = []string{KeepSafe: "safe", KeepAlways: "always"}

// Set reads a choice as users write it.
func (k *KeepJobs) Set(text string) error {
	i := slices.Index(keepJobsWords, text)
	if i < 0 {
		return errors.New(suggest.From(text, keepJobsWords))
	}
	*k = KeepJobs(i)
	return nil
}

func (k *KeepJobs) String() string { return keepJobsWords[*k] }

// A Keeping says whether an ordinary Job is worth keeping.
type Keeping struct {
	Keep bool
	// Reason is a word for Events and metrics, if the Job is not kept.
	Reason string
	// Why is a clause that gives the grounds. If the Job is not kept, it names
	// each thing that the Job lacks.
	Why string
	// Fix says what would have the Job kept, if it is not.
	Fix string
}

const (
	// keepRequest is the annotation with the only value that counts.
	keepRequest = KeepAnnotation + `: "true"`
	// runsAtEverySync is the price of having both Force=true and Replace=true.
	runsAtEverySync = " (the Job then runs at every sync)"
)

// WorthKeeping judges an ordinary Job by how it would be synced, whatever state
// it is in. Lint and doctor ask it too.
func WorthKeeping(job Object, app Application, policy Policy) Keeping {
	replaces := job.Replace || app.Replace
	forces := job.Force && policy.Version.Has(argocd.ForceOption)
	obstacle, fix := whyNotReplaceable(job, app, policy)

	switch {
	case replaces && !forces:
		// Every sync would fail on the Job's selector, even if nothing has changed.
		keeping := Keeping{Reason: "ReplaceWithoutForce", Why: "Replace=true without Force=true would fail on a kept Job"}
		keeping.Fix = addOptions(argocd.SyncOptionForce) + runsAtEverySync
		if !policy.Version.Has(argocd.ForceOption) {
			keeping.Fix = "sync without " + argocd.SyncOptionReplace
		}
		return keeping
	case policy.KeepJobs == KeepAlways:
		return Keeping{Keep: true, Why: "--keep-jobs is always"}
	case job.WantsKeeping:
		return Keeping{Keep: true, Why: "it has " + KeepAnnotation}
	case app.SelfHeals:
		return Keeping{Keep: true, Why: "its Application self-heals, and would run it again"}
	case obstacle == "":
		return Keeping{Keep: true, Why: "its sync options let Argo CD replace it"}
	}
	return Keeping{
		Reason: "NotWorthKeeping",
		Why:    obstacle + ", its Application does not self-heal, and it is not annotated " + keepRequest,
		Fix:    fix,
	}
}

// whyNotReplaceable returns nothing if a sync that changes the Job would delete
// and create it at the first try. hookhealth never adds Force=true itself, which
// would fight the user's own annotation and break server-side syncs.
func whyNotReplaceable(job Object, app Application, policy Policy) (obstacle, fix string) {
	const acceptRetry = "annotate the Job with " + keepRequest + ", and accept that a sync " +
		"can fail once for each kept Job that it changes"
	serverSide := job.ServerSideApply || app.ServerSideApply
	recreates := job.Force && (job.Replace || app.Replace)

	switch {
	case !policy.Version.Has(argocd.ForceOption):
		return "Argo CD " + policy.Version.Full() + " does not know Force=true", acceptRetry
	case DiffsOnServer(app, policy):
		// The diff fails on the old Job before any sync option is read.
		return "server-side diff fails on a changed Job, even with Force=true", acceptRetry
	case serverSide && !recreates:
		both := argocd.SyncOptionForce + "," + argocd.SyncOptionReplace
		return "it lacks " + both + ", which server-side apply needs", addOptions(both) + runsAtEverySync
	case !job.Force:
		return "it lacks Force=true", addOptions(argocd.SyncOptionForce)
	}
	return "", ""
}

// DiffsOnServer reports whether Argo CD compares an Application by a dry run on the API server.
func DiffsOnServer(app Application, policy Policy) bool {
	switch app.Diff {
	case ServerSideDiff:
		return true
	case ClientSideDiff:
		return false
	case ImpliedServerSideDiff:
		return policy.ServerSideDiff || policy.Version.Has(argocd.ServerSideApplyDiffs)
	default:
		return policy.ServerSideDiff
	}
}

func addOptions(options string) string {
	return "add " + options + " to the Job's " + argocd.SyncOptionsAnnotation + " annotation"
}
