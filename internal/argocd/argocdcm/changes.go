package argocdcm

import (
	"maps"
	"slices"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
)

// A Change is a kind's health check, or its ignored fields, in which two argocd-cm differ.
type Change struct {
	Kind  health.GroupKind `json:"kind"`
	Field argocd.Field     `json:"field"`
	Verb  Verb             `json:"change"`
}

// A Verb is what the second does to it.
type Verb string

// The verbs.
const (
	Adds   Verb = "adds"
	Alters Verb = "alters"
	Drops  Verb = "drops"
)

// Changes compares two argocd-cm.
func Changes(before, after argocd.Customizations) (changes []Change) {
	for _, kind := range KindsOfBoth(before, after) {
		add := func(field argocd.Field, had, has, isSame bool) {
			switch {
			case has && !had:
				changes = append(changes, Change{kind, field, Adds})
			case had && !has:
				changes = append(changes, Change{kind, field, Drops})
			case had && !isSame:
				changes = append(changes, Change{kind, field, Alters})
			}
		}
		old, next := before[kind], after[kind]
		add(argocd.Health, old.Health != "", next.Health != "", old.Health == next.Health && old.UseOpenLibs == next.UseOpenLibs)
		oldItems, nextItems := IgnoredIn(old.IgnoreDifferences), IgnoredIn(next.IgnoreDifferences)
		add(argocd.IgnoreDifferences, len(oldItems) > 0, len(nextItems) > 0, slices.Equal(oldItems, nextItems))
	}
	return changes
}

// KindsOfBoth returns each kind that either has, in order.
func KindsOfBoth(a, b argocd.Customizations) []health.GroupKind {
	kinds := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(kinds)
	return slices.Compact(kinds)
}
