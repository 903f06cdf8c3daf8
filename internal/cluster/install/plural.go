package install

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/hookhealth/hookhealth/health"
)

// ReleaseResources returns the resource of each of the ReleaseKinds, for RBAC.
func (o Options) ReleaseResources() (resources []schema.GroupResource) {
	for _, gk := range o.ReleaseKinds {
		group, _ := gk.Split()
		resources = append(resources, schema.GroupResource{Group: group, Resource: o.plural(gk)})
	}
	return resources
}

func (o Options) plural(gk health.GroupKind) string {
	_, kind := gk.Split()
	return cmp.Or(o.Plurals[gk], guessPlural(kind))
}

var (
	takesES  = regexp.MustCompile(`(s|x|ch|sh)$`)
	takesIES = regexp.MustCompile(`[^aeiou]y$`)
)

// guessPlural follows English. The guess in apimachinery makes "gatewaies".
func guessPlural(kind string) string {
	name := strings.ToLower(kind)
	switch {
	case name == "endpoints":
		return name
	case takesES.MatchString(name):
		return name + "es"
	case takesIES.MatchString(name):
		return strings.TrimSuffix(name, "y") + "ies"
	}
	return name + "s"
}

// pluralNotes says where each plural comes from.
func (o Options) pluralNotes() (notes []string) {
	for _, gk := range o.ReleaseKinds {
		note := "guessed that the resource of %s is %s; --from-cluster asks the cluster"
		switch {
		case o.Plurals[gk] != "":
			note = "the resource of %s is %s, says the cluster's discovery"
		case o.Plurals != nil:
			note = "the cluster has no %s yet, so guessed that its resource is %s; " +
				"the controller waits for the CRD, and if that has another plural, run this again"
		}
		notes = append(notes, fmt.Sprintf(note, gk, o.plural(gk)))
	}
	return notes
}
