package update

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/kube/fieldpath"
	"github.com/hookhealth/hookhealth/internal/kube/redact"
)

// definition knows of one version that objects were stored in. Only the live CRD knows of earlier ones.
func (c change) definition() []Refusal {
	// Making a CRD anew would delete all its objects.
	refusals := cured("keep it as it was, and add a CRD for a kind of another name",
		c.fixed("spec.group", "spec.scope", "spec.names.kind", "spec.names.plural"))
	for _, old := range c.live.List("spec", "versions") {
		name := old.Text("name")
		stays := slices.ContainsFunc(c.next.List("spec", "versions"), func(v kube.Fields) bool { return v.Text("name") == name })
		if old["storage"] == true && !stays {
			refusals = append(refusals, Refusal{
				Path: at("spec.versions"), Does: fmt.Sprintf("drops the version %s, in which its objects are stored", name),
				Cure: fmt.Sprintf("keep %s in spec.versions, with served: false and storage: false", name),
			})
		}
	}
	return refusals
}

// custom refuses what every CRD of the kind forbids, since any one of them may be the cluster's.
func (c change) custom() (refusals []Refusal) {
	// A rule may read the name.
	name := c.To.Text("metadata", "name")
	live := fieldpath.With(trim(c.From), at("metadata.name"), name)
	next := fieldpath.With(c.to, at("metadata.name"), name)
	for _, version := range slices.Backward(c.CRDs.Versions(c.to)) {
		// Each CRD has its own defaults, and those are all that a merge would keep of the old object.
		old := version.Defaulted(live)
		violations := version.Violations(old, alike(version.Defaulted(next), old, c.Untouched))
		if len(violations) == 0 {
			return nil
		}
		refusals = nil
		for _, v := range violations {
			does := "makes a change that its CRD forbids: "
			if len(v.Path) > 0 {
				does = "changes " + fieldpath.Describe(next, v.Path) + " in a way that its CRD forbids: "
			}
			message := redact.SecretsOf(object{"from": object(c.From), "to": object(c.To)}).Text(v.Message)
			refusals = append(refusals, Refusal{Path: v.Path, Does: does + strings.Join(strings.Fields(message), " ")})
		}
	}
	return refusals
}
