package argocdcm_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
)

func TestRivalsAndShadowingMissNoPair(t *testing.T) {
	all := argocd.Customizations{}
	parts := []string{"", "a", "ab", "*", "a*", "*b", "b*a", "?b", "{a,b}*"}
	for _, group := range parts {
		for _, kind := range parts[1:] {
			all[health.NewGroupKind(group, kind)] = argocd.Customization{Health: "x"}
		}
	}
	names := slices.Sorted(maps.Keys(all))
	scripted := argocdcm.ScriptedIn(all)
	for _, glob := range names {
		var met []health.GroupKind
		for _, gk := range names {
			isShadowing := glob.IsGlob() && !gk.IsGlob() && argocd.Match(glob, gk)
			if isShadowing || argocdcm.AreRivals(glob, "y", gk, "x") {
				met = append(met, gk)
			}
		}
		assert.ElementsMatch(t, met, slices.Concat(scripted.Shadowing(glob), scripted.Rivals(glob, "y")), glob)
	}
}
