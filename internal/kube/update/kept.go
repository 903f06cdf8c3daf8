package update

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/kube/fieldpath"
)

// kept returns the fields, of those where it would be a surprise, in which the object stays unlike a new one.
func (c change) kept() (fields []Kept) {
	if serverType(c.to) == nil {
		return nil
	}
	wanted := c.Stored(c.to)
	for _, k := range c.mayKeep(wanted) {
		isTouched := len(fieldpath.Outside([][]string{k.Path}, c.Untouched)) > 0
		if isTouched && !differ(c.live, c.next, k.Path) && differ(c.next, wanted, k.Path) {
			fields = append(fields, k)
		}
	}
	return fields
}

func (c change) mayKeep(wanted kube.Fields) (fields []Kept) {
	anew := "give the " + c.to.Text("kind") + " a new name, or make it anew"
	switch c.kind {
	case service:
		if isHeadless(c.live.At("spec")) {
			return []Kept{{at("spec.clusterIP"), anew}}
		}
		return nil
	case claim:
		written, _ := c.sourceFields()
		return []Kept{{[]string{"spec", written}, "add a claim with a new name, if it is to start empty"}}
	case networkPolicy:
		types := strings.Join(texts(wanted.Get("spec", "policyTypes")), ", ")
		return []Kept{{at("spec.policyTypes"), "set spec.policyTypes: [" + types + "]"}}
	case secret:
		cure := "move the key to data with an empty value, sync, and then drop it"
		if c.next["immutable"] == true {
			cure = anew
		}
		for _, key := range slices.Sorted(maps.Keys(c.From.At("stringData"))) {
			fields = append(fields, Kept{[]string{"data", key}, cure})
		}
		return fields
	}

	field := "spec.template.spec.serviceAccountName"
	switch c.kind {
	case pod:
		field = "spec.serviceAccountName"
	case "batch/CronJob":
		field = "spec.jobTemplate." + field
	}
	account := cmp.Or(wanted.Text(at(field)...), "default")
	switch {
	case account == cmp.Or(c.live.Text(at(field)...), "default"):
		return nil
	case c.kind == pod || c.kind == job:
		return []Kept{{at(field), anew}}
	}
	return []Kept{{at(field), "set " + field + ": " + account}}
}
