package update

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/kube/fieldpath"
)

// strategy refuses a type that cannot stand beside a rollingUpdate. The setting is one that is no default,
// so that Argo CD has something to sync.
func (c change) strategy(field, otherType, setting string) []Refusal {
	next := c.next.At(at(field)...)
	if !c.changes(field) || next.Text("type") != otherType || next["rollingUpdate"] == nil {
		return nil
	}
	refusal := Refusal{Path: at(field)}
	refusal.Does = fmt.Sprintf("sets %s.type to %s beside the rollingUpdate that Kubernetes filled in", field, otherType)
	switch {
	case c.to.At(at(field)...)["rollingUpdate"] != nil:
		refusal.Does = fmt.Sprintf("has %s.rollingUpdate beside the type %s", field, otherType)
		refusal.Cure = fmt.Sprintf("drop %s.rollingUpdate", field)
	case c.Way == ServerSide:
		refusal.Cure = fmt.Sprintf("first sync the old type with %s.rollingUpdate.%s, then drop that as you change the type", field, setting)
	default:
		refusal.Cure = fmt.Sprintf("add %s.rollingUpdate: null", field)
	}
	return []Refusal{refusal}
}

func (c change) job() []Refusal {
	refusals := append(c.jobTemplate(), c.completions()...)
	if c.Way == Replace && c.live.Get("spec", "manualSelector") != true && !c.changes("spec.selector") {
		refusals = append(refusals, Refusal{Path: at("spec.selector"), Does: "is replaced without the spec.selector that Kubernetes gave it"})
	}
	return refusals
}

func (c change) jobTemplate() []Refusal {
	const template = "spec.template"
	if c.live.Get("spec", "suspend") != true {
		return c.fixed(template)
	}
	c = c.ignoring(template+".metadata.labels", template+".metadata.annotations", template+".spec.nodeSelector",
		template+".spec.tolerations", template+".spec.affinity.nodeAffinity", template+".spec.schedulingGates")
	refusals := c.fixed(template)
	if len(refusals) > 0 && !c.ignoring(c.inContainers(template+".spec", "resources")...).changes(template) {
		refusals[0].Unless = "the cluster lets a suspended Job's resources change, as Kubernetes does from 1.36"
	}
	return refusals
}

func (c change) completions() []Refusal {
	spec := c.next.At("spec")
	if spec.Text("completionMode") == "Indexed" && spec.Int("completions") == spec.Int("parallelism") {
		return nil
	}
	refusals := c.fixed("spec.completions")
	if c.adds("spec.completions") && c.to.Get("spec", "completions") == nil {
		refusals[0].Does = "drops spec.parallelism, which sets spec.completions"
	}
	return refusals
}

// inContainers returns a field of each container in a Pod's spec.
func (c change) inContainers(spec, name string) (fields []string) {
	for _, list := range []string{spec + ".containers", spec + ".initContainers"} {
		for i := range min(len(c.live.List(at(list)...)), len(c.next.List(at(list)...))) {
			fields = append(fields, list+"."+strconv.Itoa(i)+"."+name)
		}
	}
	return fields
}

// admitted are the fields of a Pod's spec that the scheduler or admission may have set.
var admitted = []string{"imagePullSecrets", "nodeName", "overhead", "preemptionPolicy", "priority", "priorityClassName"}

func (c change) pod() []Refusal {
	if c.Way == Replace {
		return []Refusal{{Path: at("spec.nodeName"), Does: "is replaced without what Kubernetes has added to its spec, such as its node"}}
	}
	live, next := c.live.At("spec"), c.next.At("spec")
	free := []string{"serviceAccount"}
	deadline := next.Int("activeDeadlineSeconds")
	if c.adds("spec.activeDeadlineSeconds") || (0 < deadline && deadline < live.Int("activeDeadlineSeconds")) {
		free = append(free, "activeDeadlineSeconds")
	}
	if hasAll(next.List("tolerations"), live.List("tolerations"), "tolerationSeconds") {
		free = append(free, "tolerations")
	}
	if hasAll(live.List("schedulingGates"), next.List("schedulingGates"), "") {
		free = append(free, "schedulingGates")
	}
	// A Pod that waits at a gate can still be steered.
	if live["schedulingGates"] != nil {
		c = c.ignoring("spec.nodeSelector", "spec.affinity.nodeAffinity")
	}
	c = c.ignoring(c.inContainers("spec", "image")...)
	refusals := c.fixed(c.specExcept(append(free, admitted...)...)...)
	for _, name := range admitted {
		refusals = append(refusals, c.fixedUnless("spec."+name, "the cluster has given the Pod that value already")...)
	}
	return refusals
}

// hasAll reports whether a list has each of some items, but for one field.
func hasAll(list, items []kube.Fields, except string) bool {
	return !slices.ContainsFunc(items, func(item kube.Fields) bool {
		return !slices.ContainsFunc(list, func(other kube.Fields) bool {
			return len(fieldpath.Outside(fieldpath.Differences(object(item), object(other)), [][]string{{except}})) == 0
		})
	})
}
