package kinds

import (
	"slices"
	"sync"

	"github.com/hookhealth/hookhealth/health"
)

// Each call of [health.Builtin] or [health.Optional] parses the rule files again.
var (
	bundled  = sync.OnceValue(func() []health.GroupKind { return kindsOf(health.Builtin()) })
	optional = sync.OnceValue(func() []health.GroupKind { return kindsOf(health.Optional()) })
)

// Bundled returns the kinds that hookhealth's default bundle has checks for.
func Bundled() []health.GroupKind { return slices.Clone(bundled()) }

// IsBundled reports whether a kind is one of [Bundled].
func IsBundled(gk health.GroupKind) bool { return slices.Contains(bundled(), gk) }

// HasOptionalCheck reports whether hookhealth has a check for a kind that a bundle holds only on request.
func HasOptionalCheck(gk health.GroupKind) bool { return slices.Contains(optional(), gk) }

func kindsOf(checks []health.Check) []health.GroupKind {
	kinds := make([]health.GroupKind, len(checks))
	for i, check := range checks {
		kinds[i] = check.GroupKind
	}
	return kinds
}
