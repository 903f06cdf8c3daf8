package builtin

import (
	"slices"

	"github.com/hookhealth/hookhealth/health"
)

// kindsCheckedInGo are the same in every known version.
var kindsCheckedInGo = []health.GroupKind{
	"Pod", "Service", "PersistentVolumeClaim",
	"apps/Deployment", "apps/StatefulSet", "apps/ReplicaSet", "apps/DaemonSet",
	"batch/Job", "argoproj.io/Workflow",
	"extensions/Ingress", "networking.k8s.io/Ingress",
	"autoscaling/HorizontalPodAutoscaler", "apiregistration.k8s.io/APIService",
}

// HasGoCheck reports whether Argo CD has a health check for a kind that is written
// in Go. It answers if no script applies, or under [argocd.NilFallsThrough].
func HasGoCheck(gk health.GroupKind) bool { return slices.Contains(kindsCheckedInGo, gk) }
