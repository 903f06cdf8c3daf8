package schema

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/suggest"
)

var nearKindRule = rule.Rule[keyed]{
	ID: "near-kind",
	// It is no error, because the kind's own CRD may be kept somewhere else.
	Severity: finding.Warning,
	Check:    checkNearKind,
	Doc:      "A key, a rule file or an Application's entry names a kind that has no CRD in the input, and nearly matches one that has.",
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
	problem := rule.Problem{
		At:      k.At,
		Message: fmt.Sprintf("%s is for %s, but the CRD in the input is for %s, to which it does not apply", k.Name, k.Kind, meant),
		Fix:     k.Rename(meant),
	}
	if mayBeSibling(k.Kind, meant) {
		problem.Severity, problem.Fix = finding.Note, problem.Fix+", if that is meant"
	}
	return []rule.Problem{problem}
}

// mayBeSibling reports whether two kinds differ as those of one project do, such as TCPRoute
// and TLSRoute, or a Cluster in ecs.aws.example.com and in eks.aws.example.com.
func mayBeSibling(written, defined health.GroupKind) bool {
	const abbreviation = 4
	first, _, _ := strings.Cut(string(written), ".")
	definedFirst, _, _ := strings.Cut(string(defined), ".")
	// A CRD's name starts with the plural of its kind, and no group does.
	_, kind := defined.Split()
	if strings.HasPrefix(first, strings.ToLower(strings.TrimSuffix(kind, "y"))) && strings.HasSuffix(string(written), "."+string(defined)) {
		return false
	}
	lacksEnding := strings.HasPrefix(string(defined), strings.TrimSuffix(string(written), "/"+kind)+".")
	return !lacksEnding && (suggest.Slips(written, defined) > 1 || (first != definedFirst && len(definedFirst) <= abbreviation))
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
