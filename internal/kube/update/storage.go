package update

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/hookhealth/hookhealth/internal/kube"
)

const (
	size = "spec.resources.requests.storage"
	// Making a claim or a volume anew would lose what is on it.
	newClaim  = "add a claim with a new name, and copy the data to it"
	newVolume = "add a volume and a claim with new names"
)

// mirrorDataSource fills in each of a claim's two fields for its source from the other.
func mirrorDataSource(spec kube.Fields) {
	source, ref := spec.At("dataSource"), spec.At("dataSourceRef")
	switch kind := source.Text("kind"); {
	case ref == nil && (kind == "PersistentVolumeClaim" || kind == "VolumeSnapshot"):
		spec["dataSourceRef"] = maps.Clone(object(source))
	case ref == nil:
		// The older field cannot name any other kind by itself.
		delete(spec, "dataSource")
	case source == nil && ref["namespace"] == nil:
		spec["dataSource"] = maps.Clone(object(ref))
	}
}

// sourceFields returns the one of those two fields that the manifests have, and the other.
func (c change) sourceFields() (written, mirrored string) {
	if c.From.Get("spec", "dataSourceRef") != nil || c.to.Get("spec", "dataSourceRef") != nil {
		return "dataSourceRef", "dataSource"
	}
	return "dataSource", "dataSourceRef"
}

func classOf(claim kube.Fields) string {
	return cmp.Or(claim.Text("metadata", "annotations", corev1.BetaStorageClassAnnotation), claim.Text("spec", "storageClassName"))
}

func (c change) claim() []Refusal {
	_, mirrored := c.sourceFields()
	free := []string{"storageClassName", "volumeName", "volumeAttributesClassName", mirrored}
	refusals := c.ignoring(size).fixed(c.specExcept(free...)...)
	if class := classOf(c.live); !c.adds("spec.storageClassName") || class == "" || class != c.next.Text("spec", "storageClassName") {
		refusals = append(refusals, c.fixedUnless("spec.storageClassName", "the claim has that class already, or has none")...)
	}
	refusals = append(refusals, c.fixedUnless("spec.volumeName", "the claim is bound to that volume, or to none")...)
	refusals = append(cured(newClaim, refusals), c.resize()...)
	if c.Way == Replace && c.live.Get("spec", "volumeName") == nil && c.next.Get("spec", "volumeName") == nil {
		refusals = append(refusals, Refusal{
			Path: at("spec.volumeName"), Does: "is replaced without the spec.volumeName that it is bound to",
			Cure: "apply the claim instead of replacing it",
		})
	}
	return refusals
}

func (c change) resize() []Refusal {
	was, knowsOld := parseQuantity(c.live.Get(at(size)...))
	is, knowsNew := parseQuantity(c.next.Get(at(size)...))
	name := classOf(c.live)
	class, knowsClass := c.StorageClasses[name]
	switch {
	case !knowsOld || !knowsNew:
	case is.Cmp(was) < 0:
		return []Refusal{{
			Path: at(size), Does: fmt.Sprintf("shrinks from %s to %s", &was, &is),
			Cure: fmt.Sprintf("keep it at %s, or %s", &was, newClaim),
		}}
	case is.Cmp(was) > 0 && knowsClass && class["allowVolumeExpansion"] != true:
		return []Refusal{{
			Path: at(size), Does: fmt.Sprintf("grows from %s to %s in StorageClass/%s, which allows no expansion", &was, &is, name),
			Cure: fmt.Sprintf("set allowVolumeExpansion: true in StorageClass/%s if its driver can expand volumes, or %s", name, newClaim),
		}}
	}
	return nil
}

func (c change) volume() []Refusal {
	// What is not free is the source, under whichever name, and volumeMode.
	free := []string{
		"accessModes", "capacity", "claimRef", "mountOptions", "persistentVolumeReclaimPolicy", "storageClassName", "volumeAttributesClassName",
	}
	settable := []string{"spec.nodeAffinity", "spec.csi.controllerExpandSecretRef"}
	c = c.ignoring(slices.DeleteFunc(settable, func(field string) bool { return !c.adds(field) })...)
	return cured(newVolume, c.fixed(c.specExcept(free...)...))
}
