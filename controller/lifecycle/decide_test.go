package lifecycle_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	. "github.com/hookhealth/hookhealth/controller/lifecycle" //nolint:revive // the table reads better
	"github.com/hookhealth/hookhealth/internal/argocd"
)

var (
	now           = time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)
	before2111, _ = argocd.ParseVersion("2.11.0")
	syncHook      = argocd.Version{}.Hook(map[string]string{argocd.HookAnnotation: "PreSync"})
	deleteHook    = argocd.Version{}.Hook(map[string]string{argocd.HelmHookAnnotation: "post-delete"})
)

func ago(seconds int) time.Time { return now.Add(-time.Duration(seconds) * time.Second) }

type world struct {
	Object
	app    Application
	policy Policy
}

// Each case changes a Job that succeeded 100 seconds ago, in an idle Application, under --keep-jobs always.
func TestDecide(t *testing.T) {
	type change func(*world)
	var (
		parked   change = func(w *world) { w.TTL = ReadTTL(ParkOffset + 60) }
		short    change = func(w *world) { w.TTL = ReadTTL(60) }
		sync     change = func(w *world) { w.Hook = syncHook }
		leaked   change = func(w *world) { w.Hook, w.HasFinalizer = syncHook, true }
		syncing  change = func(w *world) { w.app.Operation = Operation{InFlight: true, Started: ago(200)} }
		failed   change = func(w *world) { w.Outcome = Failed }
		running  change = func(w *world) { w.Outcome, w.Finished = Running, time.Time{} }
		differs  change = func(w *world) { w.app.Differs = true }
		guard    change = func(w *world) { w.policy.StaleGuard = true }
		spent    change = func(w *world) { w.Spent = Marked }
		exempt   change = func(w *world) { w.Exempt = true }
		safe     change = func(w *world) { w.policy.KeepJobs = Policy{}.KeepJobs }
		forced   change = func(w *world) { w.Force = true }
		held     change = func(w *world) { w.Held, w.HasFinalizer = true, true }
		deleting change = func(w *world) {
			w.Hook, w.app.Deleted, w.app.AwaitsPostDelete, w.policy.HoldDeleteHooks = deleteHook, w.Created, true, true
		}
	)
	presence := func(p Presence) change { return func(w *world) { w.app = Application{Presence: p} } }

	for name, c := range map[string]struct {
		changes []change
		want    string
		after   time.Duration
	}{
		"no TTL":                    {nil, "None ", 0},
		"malformed":                 {[]change{leaked, func(w *world) { w.Malformed = "bad" }}, "Warn Malformed", 0},
		"not Argo CD's":             {[]change{leaked, short, guard, presence(Untracked)}, "None ", 0},
		"a copy":                    {[]change{leaked, parked, presence(Untracked)}, "Delete NoApplication", 0},
		"a copy, running":           {[]change{parked, running, presence(Untracked)}, "None ", 0},
		"unreadable":                {[]change{leaked, parked, presence(Unknown)}, "Wait ApplicationUnknown", 0},
		"missed":                    {[]change{short}, "Park AdmissionMissed", 0},
		"missed, unlisted":          {[]change{short, func(w *world) { w.app.Lists = false }}, "None ", 0},
		"missed, healed":            {[]change{short, func(w *world) { w.app.UndoesParking = true }}, "None ", 0},
		"missed, skipped":           {[]change{short, exempt}, "None ", 0},
		"TTL running":               {[]change{func(w *world) { w.TTL = ReadTTL(ParkOffset + 130) }}, "Wait TTLRunning", 30 * time.Second},
		"kept":                      {[]change{parked}, "DeletePods JobKept", 0},
		"changed":                   {[]change{parked, differs}, "Delete JobChanged", 0},
		"compared as it ended":      {[]change{parked, differs, func(w *world) { w.app.Compared = w.Finished }}, "DeletePods JobKept", 0},
		"renamed, just now":         {[]change{parked, differs, func(w *world) { w.app.Prunable, w.app.Compared = true, ago(1) }}, "Wait Grace", 4 * time.Second},
		"renamed, being pruned":     {[]change{parked, differs, syncing, func(w *world) { w.app.Prunable = true }}, "Wait SyncInFlight", 0},
		"renamed, not pruned":       {[]change{parked, differs, func(w *world) { w.app.Prunable = true }}, "Delete JobChanged", 0},
		"Git is down":               {[]change{parked, func(w *world) { w.app.Prunable = true }}, "DeletePods JobKept", 0},
		"changed, not applied yet":  {[]change{parked, differs, syncing}, "Delete JobChanged", 0},
		"changed, updated in place": {[]change{parked, differs, syncing, func(w *world) { w.app.Applied = true }}, "Wait SyncInFlight", 0},
		"forced, on 2.11.0":         {[]change{parked, func(w *world) { w.Replace, w.Force, w.policy.Version = true, true, before2111 }}, "Delete ReplaceWithoutForce", 0},
		"leak, blocking a sync":     {[]change{leaked, syncing, func(w *world) { w.Terminating, w.app.Operation.Started = true, ago(5) }}, "Release EarlierSync", 0},
		"held, only a label":        {[]change{deleting, held, presence(Unmatched)}, "Release ApplicationGone", 0},
		"replaced":                  {[]change{parked, func(w *world) { w.app.Replace = true }}, "Delete ReplaceWithoutForce", 0},
		"forced":                    {[]change{parked, func(w *world) { w.app.Replace, w.Force = true, true }}, "DeletePods JobKept", 0},
		"failed":                    {[]change{parked, failed}, "Delete JobFailed", 0},
		"skipped later":             {[]change{parked, exempt}, "Delete Exempt", 0},
		"only a label":              {[]change{parked, presence(Unmatched)}, "Delete NoApplication", 0},
		"awaiting archiving":        {[]change{parked, sync, func(w *world) { w.IsJob, w.Busy = false, true }}, "None ", 0},

		"refused":              {[]change{parked, syncing, func(w *world) { w.app.Refused, w.app.Compared = true, ago(500) }}, "Delete SyncRefused", 0},
		"refused, TTL running": {[]change{func(w *world) { w.TTL, w.app.Refused = ReadTTL(ParkOffset+130), true }}, "Wait TTLRunning", 30 * time.Second},
		"unlisted":             {[]change{parked, func(w *world) { w.app.Lists, w.app.Disowns = false, true }}, "Delete JobUnlisted", 0},
		"not listed yet":       {[]change{parked, func(w *world) { w.app.Lists, w.app.Disowns, w.app.Compared = false, true, ago(500) }}, "DeletePods JobKept", 0},

		"safe":                        {[]change{parked, safe}, "Delete NotWorthKeeping", 0},
		"safe, forced":                {[]change{parked, safe, forced}, "DeletePods JobKept", 0},
		"safe, forced, changed":       {[]change{parked, safe, forced, differs}, "Delete JobChanged", 0},
		"safe, missed":                {[]change{short, safe}, "None ", 0},
		"safe, missed, forced":        {[]change{short, safe, forced}, "Park AdmissionMissed", 0},
		"safe, its sync waits":        {[]change{parked, safe, syncing}, "Wait SyncInFlight", 0},
		"safe, its sync has moved on": {[]change{parked, safe, syncing, func(w *world) { w.app.Applied, w.app.Passed = true, true }}, "Delete NotWorthKeeping", 0},
		"safe, being pruned":          {[]change{parked, safe, func(w *world) { w.app.Operation.InFlight, w.app.Prunable = true, true }}, "Wait SyncInFlight", 0},
		"safe, a later sync":          {[]change{parked, safe, syncing, func(w *world) { w.app.Operation.Started = ago(1) }}, "Delete NotWorthKeeping", 0},
		"safe, a later sync waits":    {[]change{parked, safe, syncing, func(w *world) { w.app.Operation.Started, w.app.Applied = ago(1), true }}, "Wait SyncInFlight", 0},

		"hook, acknowledged":    {[]change{parked, sync}, "Delete HookAcknowledged", 0},
		"hook, needed":          {[]change{parked, sync, syncing}, "Wait SyncInFlight", 0},
		"hook, sync requested":  {[]change{parked, sync, func(w *world) { w.app.Operation = Operation{InFlight: true} }}, "Wait SyncInFlight", 0},
		"hook, earlier sync":    {[]change{parked, sync, syncing, func(w *world) { w.app.Operation.Started = ago(99) }}, "Delete EarlierSync", 0},
		"hook, between retries": {[]change{parked, sync, syncing, func(w *world) { w.app.Operation.BetweenRetries = true }}, "Delete BetweenRetries", 0},

		"leak":               {[]change{leaked}, "Release SyncEnded", 0},
		"leak, in grace":     {[]change{leaked, func(w *world) { w.app.Operation.Finished = ago(10) }}, "Wait Grace", 20 * time.Second},
		"leak, syncing":      {[]change{leaked, syncing}, "Wait SyncInFlight", 0},
		"leak, app gone":     {[]change{leaked, running, presence(Gone)}, "Release ApplicationGone", 0},
		"leak, only a label": {[]change{leaked, presence(Unmatched)}, "Wait ApplicationUnknown", 0},

		"delete hook":              {[]change{deleting, running}, "Hold DeleteHookRunning", 0},
		"delete hook, not asked":   {[]change{deleting, func(w *world) { w.policy.HoldDeleteHooks = false }}, "None ", 0},
		"delete hook, left over":   {[]change{deleting, func(w *world) { w.app.Deleted = ago(1) }}, "None ", 0},
		"delete hook, needed":      {[]change{deleting, held, parked}, "Wait DeletionInFlight", 0},
		"delete hook, done":        {[]change{deleting, held, func(w *world) { w.app.AwaitsPostDelete = false }}, "Release DeleteHookAcknowledged", 0},
		"delete hook, failing":     {[]change{deleting, held, func(w *world) { w.Outcome = Failing }}, "Release DeleteHookFailed", 0},
		"delete hook, deleted":     {[]change{deleting, held, running, func(w *world) { w.Terminating = true }}, "Release DeleteHookFailed", 0},
		"delete hook, not re-held": {[]change{deleting, failed}, "None ", 0},

		"guard":              {[]change{sync, guard, parked}, "Mark SyncHookAcknowledged", 0},
		"guard, by the hook": {[]change{sync, func(w *world) { w.Guard = WantsGuard }}, "Mark SyncHookAcknowledged", 0},
		"guard, refused":     {[]change{sync, guard, func(w *world) { w.Guard = RefusesGuard }}, "None ", 0},
		"spent":              {[]change{sync, guard, spent}, "None ", 0},
		"spent, old mark":    {[]change{sync, guard, func(w *world) { w.Spent = MarkedWithoutPolicy }}, "Mark SyncHookAcknowledged", 0},
		"spent, lapsed":      {[]change{sync, guard, func(w *world) { w.Spent = Lapsed }}, "Mark SyncHookAcknowledged", 0},
		"spent, refused":     {[]change{sync, guard, spent, func(w *world) { w.Guard = RefusesGuard }}, "Unmark NoLongerGuarded", 0},
		"guard, needed":      {[]change{sync, guard, syncing}, "None ", 0},
		"guard, failed":      {[]change{sync, guard, failed}, "None ", 0},
		"guard, delete too":  {[]change{sync, guard, func(w *world) { w.Hook.Phases = []argocd.Phase{argocd.PreSync, argocd.PostDelete} }}, "None ", 0},
		"spent, next sync":   {[]change{sync, guard, spent, syncing}, "None ", 0},
		"spent, new policy":  {[]change{sync, guard, spent, syncing, func(w *world) { w.Hook.BeforeHookCreation = false }}, "Unmark NoLongerGuarded", 0},
		"spent, no opt-in":   {[]change{sync, spent}, "Unmark NoLongerGuarded", 0},
	} {
		w := world{
			Object: Object{IsJob: true, Created: ago(150), Outcome: Succeeded, Finished: ago(100)},
			app:    Application{Presence: Found, Lists: true, Compared: ago(50)},
			policy: Policy{Grace: 30 * time.Second, KeepJobs: KeepAlways},
		}
		for _, change := range c.changes {
			change(&w)
		}
		d := Decide(w.Object, w.app, w.policy, now)
		assert.Equal(t, c.want, string(d.Action)+" "+d.Reason, name)
		assert.Equal(t, c.after, d.After, name)
	}
}

func TestReadTTL(t *testing.T) {
	for seconds, want := range map[int64]TTL{
		-1: {}, 0: {Parkable: true}, 99_999_999: {Duration: 99_999_999 * time.Second, Parkable: true}, 100_000_000: {},
		1_899_999_999: {}, 1_900_000_030: {Duration: 30 * time.Second, Parked: true}, 2_000_000_000: {},
	} {
		assert.Equal(t, want, ReadTTL(seconds), seconds)
	}
}
