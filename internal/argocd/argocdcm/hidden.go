package argocdcm

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
)

// HiddenBy returns the entries of s that have no effect once a later file has gone from
// before to after: those that the change hides, and those that the keys of our kinds hid
// already. isOurs tells a generated script, and one that the later script updates is no loss.
func (s *Source) HiddenBy(
	before, after *Source, isOurs func(script string) bool, updates func(gk health.GroupKind, next, script string) bool,
) (newly, already []Entry) {
	// Whoever loads these files reports their faults.
	lower, _ := argocd.Load(s.Data())
	upper, _ := argocd.Load(after.Data())
	existing := before.Data()

	for _, later := range after.Entries {
		key, _ := argocd.ParseKey(later.Key)
		was := lower[key.GroupKind]
		losesScript := key.Field == argocd.Health && was.Health != "" && !updates(key.GroupKind, upper[key.GroupKind].Health, was.Health)
		losesIgnored := key.Field == argocd.IgnoreDifferences && !covers(upper[key.GroupKind].IgnoreDifferences, was.IgnoreDifferences)
		if !losesScript && !losesIgnored && later.Key != argocd.BlobKey {
			continue
		}
		// What has no key of its own is in the blob.
		entry, exists := s.Entry(later.Key)
		if !exists {
			entry, exists = s.Entry(argocd.BlobKey)
		}
		_, existed := existing[later.Key]
		switch {
		case !exists:
		case !existed && !slices.Contains(newly, entry):
			newly = append(newly, entry)
		case existed && isOurs(upper[key.GroupKind].Health) && !slices.Contains(already, entry):
			already = append(already, entry)
		}
	}
	return newly, already
}

// covers reports whether a ignores all that b does.
func covers(a, b argocd.Ignore) bool {
	has := func(all, some []string) bool { return sets.New(all...).HasAll(some...) }
	return has(a.JSONPointers, b.JSONPointers) && has(a.JQPathExpressions, b.JQPathExpressions) &&
		has(a.ManagedFieldsManagers, b.ManagedFieldsManagers)
}
