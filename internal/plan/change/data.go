package change

import (
	"cmp"
	"slices"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/kube/kinds"
	"github.com/hookhealth/hookhealth/internal/plan/order"
)

const (
	claimKind       health.GroupKind = "PersistentVolumeClaim"
	volumeKind      health.GroupKind = "PersistentVolume"
	jobKind         health.GroupKind = "batch/Job"
	statefulSetKind health.GroupKind = "apps/StatefulSet"
)

// Data is what goes with an object when it is deleted. The zero value is nothing.
type Data struct {
	// Loss completes "and with it".
	Loss string
	// IsRetained is set for a claim whose volume outlives it.
	IsRetained bool
	// LeavesClaims is set for a StatefulSet whose claims outlive it, and so has no Loss.
	LeavesClaims bool
}

func (w World) dataOf(m *Manifest, app State) Data {
	spec := m.Fields.At("spec")
	switch {
	case m.Kind == claimKind && !isScratch(m, app):
		return Data{Loss: "the data on its volume", IsRetained: w.isRetained(m, app)}
	case m.Kind == volumeKind && spec.Text("persistentVolumeReclaimPolicy") == "Delete":
		return Data{Loss: "the storage behind it"}
	case m.Kind == statefulSetKind && len(spec.List("volumeClaimTemplates")) > 0 &&
		spec.Text("persistentVolumeClaimRetentionPolicy", "whenDeleted") == "Delete":
		return Data{Loss: "its volume claims"}
	case m.Kind == statefulSetKind:
		return Data{LeavesClaims: len(spec.List("volumeClaimTemplates")) > 0}
	case m.Kind == order.NamespaceKind:
		return Data{Loss: "everything inside"}
	case m.Kind == order.CRDKind:
		return Data{Loss: "every object of its kind"}
	case kinds.IsDatabase(m.Kind):
		return Data{Loss: "the data that its operator keeps"}
	}
	return Data{}
}

func (p *pair) dropsClaims() bool {
	if p.Kind != statefulSetKind || !p.isLive() || !slices.Contains(p.Fields, "spec.replicas") {
		return false
	}
	// Kubernetes takes an absent count for 1.
	replicas := func(m *Manifest) int64 {
		count, _ := kube.WholeNumber(cmp.Or(m.Fields.Get("spec", "replicas"), 1))
		return count
	}
	spec := p.next.Fields.At("spec")
	return replicas(p.next) < replicas(p.old) && len(spec.List("volumeClaimTemplates")) > 0 &&
		spec.Text("persistentVolumeClaimRetentionPolicy", "whenScaled") == "Delete"
}

// isScratch reports whether a claim is a hook that only other hooks mount.
func isScratch(claim *Manifest, app State) bool {
	isMountedBy := func(hook bool) bool {
		return slices.ContainsFunc(app.Manifests, func(m Manifest) bool { return m.IsHook == hook && mounts(m.Fields["spec"], claim.Name) })
	}
	return claim.IsHook && isMountedBy(true) && !isMountedBy(false)
}

// isRetained goes by the volume, if the Application has that, and otherwise by the class.
func (w World) isRetained(claim *Manifest, app State) bool {
	for _, m := range app.Manifests {
		spec := m.Fields.At("spec")
		if m.Kind == volumeKind && (m.Name == claim.Fields.Text("spec", "volumeName") || spec.Text("claimRef", "name") == claim.Name) {
			return cmp.Or(spec.Text("persistentVolumeReclaimPolicy"), "Retain") == "Retain"
		}
	}
	return w.StorageClasses[claim.Fields.Text("spec", "storageClassName")].Text("reclaimPolicy") == "Retain"
}

// lasting has the kinds whose Pods run for as long as the object exists.
var lasting = []health.GroupKind{"apps/Deployment", statefulSetKind, "apps/DaemonSet", "apps/ReplicaSet", "argoproj.io/Rollout"}

// runsWith reports whether an object keeps Pods running that mount a claim.
func runsWith(m *Manifest, claim string) bool {
	replicas, isGiven := kube.WholeNumber(m.Fields.Get("spec", "replicas"))
	return slices.Contains(lasting, m.Kind) && (!isGiven || replicas > 0) && mounts(m.Fields["spec"], claim)
}

// mounts looks for a volume at any depth.
func mounts(value any, claim string) bool {
	items, _ := value.([]any)
	fields, _ := value.(map[string]any)
	for _, field := range fields {
		items = append(items, field)
	}
	return kube.Fields(fields).Text("persistentVolumeClaim", "claimName") == claim ||
		slices.ContainsFunc(items, func(item any) bool { return mounts(item, claim) })
}
