package eval

import (
	"slices"

	"github.com/hookhealth/hookhealth/health"
)

// Edited returns the kinds and wildcards whose script in argocd-cm was added, removed
// or changed, in order.
func (c Comparer) Edited() []health.GroupKind {
	before, after := c.Before.Scripts.Customizations(), c.After.Scripts.Customizations()
	var edited []health.GroupKind
	for _, script := range slices.Concat(c.Before.Scripts.All(), c.After.Scripts.All()) {
		old, current := before[script.GroupKind], after[script.GroupKind]
		if old.Health != current.Health || old.UseOpenLibs != current.UseOpenLibs {
			edited = append(edited, script.GroupKind)
		}
	}
	slices.Sort(edited)
	return slices.Compact(edited)
}

// Untried deletes from checks those that apply to a compared object on either side.
func (c Comparer) Untried(checks []health.GroupKind, compared Comparison) []health.GroupKind {
	gk := health.NewGroupKind(compared.Group, compared.Kind)
	for _, script := range slices.Concat(c.Before.Scripts.Lookup(gk), c.After.Scripts.Lookup(gk)) {
		checks = slices.DeleteFunc(checks, func(check health.GroupKind) bool { return check == script.GroupKind })
	}
	return checks
}
