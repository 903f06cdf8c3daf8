package lifecycle_test

import (
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/hookhealth/hookhealth/controller/lifecycle"
	_ "github.com/hookhealth/hookhealth/internal/testutil/seeded"
)

// A model is one hook's name in a cluster, and an Argo CD that knows what the
// lifecycle has to infer: whether it still needs this run's result.
type model struct {
	*rapid.T
	policy lifecycle.Policy
	now    time.Time
	app    lifecycle.Application
	blind  bool // the Application cannot be read

	hook   *lifecycle.Object
	needed bool
	taken  map[lifecycle.Action]int
}

func (m *model) stamp() time.Time { return m.now.Truncate(time.Second) } // as the API does

func (m *model) chance(label string) bool { return rapid.Bool().Draw(m.T, label) }

func (m *model) create(o lifecycle.Object) {
	o.IsJob, o.Created = true, m.stamp()
	if m.chance("parked") {
		o.TTL = lifecycle.ReadTTL(lifecycle.ParkOffset + rapid.Int64Range(0, 2).Draw(m.T, "ttl"))
	}
	m.hook, m.needed = &o, true
}

func (m *model) delete() {
	if m.hook.Terminating = true; !m.hook.HasFinalizer {
		m.hook, m.needed = nil, false
	}
}

func (m *model) dropFinalizer() {
	if m.hook.HasFinalizer, m.hook.Held = false, false; m.hook.Terminating {
		m.delete()
	}
}

// events are what can happen, each with the states that it can happen in.
func (m *model) events() map[string]func() {
	op, events := &m.app.Operation, map[string]func(){}
	when := func(possible bool, name string, happen func()) {
		if possible {
			events[name] = happen
		}
	}
	alive := m.app.Presence == lifecycle.Found
	attempting := op.InFlight && !op.Started.IsZero() && !op.BetweenRetries

	when(true, "time passes", func() { m.now = m.now.Add(time.Duration(rapid.IntRange(1, 3000).Draw(m.T, "ms")) * time.Millisecond) })
	when(true, "the hub comes or goes", func() { m.blind = !m.blind && m.chance("outage") })
	when(alive && !op.InFlight && m.app.Deleted.IsZero(), "a sync is requested", func() { *op = lifecycle.Operation{InFlight: true} })
	when(op.InFlight && op.Started.IsZero(), "the sync starts", func() { op.Started = m.stamp() })
	when(attempting && !m.needed, "Argo CD replaces the sync hook", func() {
		m.create(lifecycle.Object{Hook: syncHook, HasFinalizer: m.chance("Argo CD 3")})
	})
	when(attempting, "the attempt ends", func() {
		op.Finished, m.needed = m.stamp(), false
		op.BetweenRetries = m.chance("retry")
		if op.InFlight = op.BetweenRetries; m.hook != nil && !m.chance("leak") {
			m.dropFinalizer()
		}
	})
	when(op.BetweenRetries, "the retry starts", func() { op.BetweenRetries, op.Finished = false, time.Time{} })
	when(alive && !op.InFlight && m.app.Deleted.IsZero(), "deletion starts", func() { m.app.Deleted, m.app.AwaitsPostDelete = m.stamp(), true })
	when(m.app.AwaitsPostDelete && !m.needed, "Argo CD creates the delete hook", func() { m.create(lifecycle.Object{Hook: deleteHook}) })
	when(m.app.AwaitsPostDelete && m.needed, "Argo CD reads the delete hook", func() {
		if m.hook.Outcome == lifecycle.Succeeded {
			m.app.AwaitsPostDelete, m.needed = false, false
		}
	})
	when(alive && (m.app.Deleted.IsZero() && m.needed || !m.app.Deleted.IsZero() && !m.app.AwaitsPostDelete), "the Application goes", func() {
		m.app, m.needed = lifecycle.Application{Presence: lifecycle.Gone}, false
		// Under label tracking, which comes without Argo CD's own finalizer.
		if m.hook != nil && (m.hook.Held || !m.hook.HasFinalizer) && m.chance("label") {
			m.app.Presence = lifecycle.Unmatched
		}
	})
	when(m.hook != nil && m.hook.Finished.IsZero() && !m.hook.Terminating, "the hook ends", func() {
		m.hook.Outcome = rapid.SampledFrom([]lifecycle.Outcome{lifecycle.Succeeded, lifecycle.Failed}).Draw(m.T, "outcome")
		m.hook.Finished = m.stamp()
	})
	when(m.hook != nil && m.hook.HasFinalizer, "someone deletes the hook", m.delete)
	return events
}

// reconcile takes one step, and fails if that loses what Argo CD needs.
func (m *model) reconcile() lifecycle.Decision {
	app := m.app
	if m.blind {
		app = lifecycle.Application{Presence: lifecycle.Unknown}
	}
	d := lifecycle.Decide(*m.hook, app, m.policy, m.now)
	m.Logf("%s %s", d.Action, d.Reason)
	m.taken[d.Action]++
	require.False(m, m.blind && d.Action.Writes(), "acted without knowing")

	switch d.Action {
	case lifecycle.Hold:
		require.False(m, m.hook.Terminating, "the API server refuses a new finalizer")
		m.hook.HasFinalizer, m.hook.Held = true, true
	case lifecycle.Release:
		// Argo CD needs a delete hook that cannot succeed to go.
		hopeless := m.hook.Hook.Delete() && (m.hook.Outcome == lifecycle.Failed || m.hook.Terminating && m.hook.Finished.IsZero())
		require.False(m, m.needed && !hopeless, "released too early")
		m.dropFinalizer()
	case lifecycle.Mark:
		require.False(m, m.needed, "marked too early")
		m.hook.Spent = lifecycle.Marked
	case lifecycle.Delete:
		require.False(m, m.needed, "deleted too early")
		require.False(m, m.now.Before(m.hook.Finished.Add(m.hook.TTL.Duration)), "deleted before its TTL")
		m.delete()
	default:
		require.False(m, d.Action.Writes(), "%s is not for hooks", d.Action)
	}
	return d
}

// settle lets Argo CD finish, and then wakes only when the lifecycle asks.
func (m *model) settle() {
	m.blind, m.needed, m.app.AwaitsPostDelete = false, false, false
	m.app.Operation.InFlight, m.app.Operation.BetweenRetries = false, false
	if m.hook != nil && m.hook.Finished.IsZero() && !m.hook.Terminating {
		m.hook.Outcome, m.hook.Finished = lifecycle.Succeeded, m.stamp()
	}
	for steps := 0; m.hook != nil; steps++ {
		require.Less(m, steps, 10, "it never comes to rest")
		d := m.reconcile()
		if !d.Action.Writes() && d.After == 0 {
			require.False(m, m.hook.HasFinalizer || m.hook.TTL.Parked, "left behind: %+v", m.hook)
			return
		}
		m.now = m.now.Add(d.After)
	}
}

func TestNeverTooEarlyAndAlwaysInTheEnd(t *testing.T) {
	taken := map[lifecycle.Action]int{}
	rapid.Check(t, func(t *rapid.T) {
		m := &model{T: t, now: now, app: lifecycle.Application{Presence: lifecycle.Found}, taken: taken}
		m.policy = lifecycle.Policy{Grace: 2 * time.Second, StaleGuard: m.chance("guard"), HoldDeleteHooks: m.chance("hold")}
		for range 60 {
			events := m.events()
			events[rapid.SampledFrom(slices.Sorted(maps.Keys(events))).Draw(t, "event")]()
			for m.hook != nil && m.chance("the controller runs") && m.reconcile().Action.Writes() {
				t.Log("and again")
			}
		}
		m.settle()
	})
	for _, action := range []lifecycle.Action{lifecycle.Hold, lifecycle.Release, lifecycle.Mark, lifecycle.Delete} {
		require.Greater(t, taken[action], 10, "the events must reach %s", action)
	}
}
