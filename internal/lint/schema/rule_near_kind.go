package schema

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/suggest"
)

func init() {
	keyRules.Add(rule.Rule[keyed]{
		ID: "near-kind",
		// It is no error, because the kind's own CRD may be kept somewhere else.
		Severity: finding.Warning,
		Order:    40,
		Check:    checkNearKind,
		Doc:      "A key, a rule file or an Application's entry names a kind that has no CRD in the input, and nearly matches one that has.",
	})
}

func checkNearKind(k keyed) []rule.Problem {
	if k.Kind.IsGlob() || k.CRDs[k.Kind] != nil {
		return nil
	}
	near := slices.DeleteFunc(k.CRDs.Kinds(), func(gk health.GroupKind) bool { return !nearlyMatches(k.Kind, gk) })
	if len(near) == 0 || k.Exists(k.Kind) {
		return nil
	}
	meant := suggest.Nearest(k.Kind, near)
	return []rule.Problem{{
		At:      k.At,
		Message: fmt.Sprintf("%s is for %s, but the CRD in the input is for %s, to which it does not apply", k.Name, k.Kind, meant),
		Fix:     k.Rename(meant),
	}}
}

func nearlyMatches(written, defined health.GroupKind) bool {
	group, kind := written.Split()
	realGroup, realKind := defined.Split()
	if group == realGroup {
		_, isNear := suggest.Closest(kind, []string{realKind})
		return isNear
	}
	_, isNear := suggest.Closest(group, []string{realGroup})
	// A part is often left out or added, as in "cert-manager" or "certificates.cert-manager.io".
	hasPart := func(long, short string) bool {
		return strings.HasPrefix(long, short+".") || strings.HasSuffix(long, "."+short)
	}
	return kind == realKind && group != "" && (isNear || hasPart(group, realGroup) || hasPart(realGroup, group))
}
