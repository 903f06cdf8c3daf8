// Package generator turns checks into what Argo CD loads.
//
// [Compile] gives the Lua for one check. A [Bundle] holds several: [NewBundle]
// makes one of given checks, and [Load] makes one of hookhealth's checks and a
// user's rule files. [Bundle.Render] writes it for each way of installing
// Argo CD, and [Bundle.Merge] puts it into a user's own file.
package generator

import (
	"errors"
	"maps"
	"slices"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
)

// A Bundle is a set of compiled checks.
type Bundle struct {
	entries argocd.Customizations
	checks  map[health.GroupKind]health.Check
}

// NewBundle compiles checks. Of two for one kind, the later gives the script, and
// both give their ignoreDifferences. A user's own Job check thus keeps the list
// that parking a TTL depends on. The error joins those of every check.
func NewBundle(checks []health.Check) (*Bundle, error) {
	b := &Bundle{entries: argocd.Customizations{}, checks: map[health.GroupKind]health.Check{}}
	var faults []error
	for _, check := range checks {
		script, err := Compile(check)
		if err != nil {
			faults = append(faults, err)
			continue
		}
		b.add(check, script)
	}
	if len(faults) > 0 {
		return nil, errors.Join(faults...)
	}
	return b, nil
}

// add puts in a check that has been compiled to script.
func (b *Bundle) add(check health.Check, script string) {
	key := argocd.Key{Field: argocd.Health, GroupKind: check.GroupKind}.String()
	if check.GroupKind.IsGlob() {
		// A ConfigMap's key cannot hold a wildcard.
		key = argocd.BlobKey
	}
	b.checks[check.GroupKind] = check
	ignored := b.entries[check.GroupKind].IgnoreDifferences.JSONPointers
	b.entries[check.GroupKind] = argocd.Customization{
		Health:            script,
		HealthKey:         key,
		UseOpenLibs:       check.OpenLibs,
		IgnoreDifferences: argocd.Ignore{JSONPointers: distinct(slices.Concat(ignored, check.IgnoreDifferences))},
	}
}

// Customizations returns the bundle as Argo CD would load it. A nil bundle has none.
func (b *Bundle) Customizations() argocd.Customizations {
	if b == nil {
		return nil
	}
	return maps.Clone(b.entries)
}

// Check returns the check that the script for a kind or glob was compiled from.
func (b *Bundle) Check(gk health.GroupKind) (health.Check, bool) {
	check, ok := b.checks[gk]
	return check, ok
}

func (b *Bundle) kinds() []health.GroupKind { return slices.Sorted(maps.Keys(b.entries)) }
