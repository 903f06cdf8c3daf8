package manifest

import (
	"time"

	"github.com/hookhealth/hookhealth/controller/lifecycle"
	"github.com/hookhealth/hookhealth/controller/workload"
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// A ttl is a field that deletes an object some time after it has finished.
type ttl struct {
	field    *yamlfile.Node
	duration time.Duration
}

// shortestTTL returns nil if no TTL would ever delete the object.
func shortestTTL(gk health.GroupKind, root *yamlfile.Node) *ttl {
	var shortest *ttl
	for _, kind := range workload.Kinds {
		if kind.GroupKind() != gk {
			continue
		}
		for _, path := range kind.TTLFields {
			field := root.Get(path...)
			seconds, isNumber := field.Decode().(float64)
			value := lifecycle.ReadTTL(int64(seconds))
			// A TTL that cannot be parked is parked already, or lasts for years.
			if !isNumber || !value.Parkable {
				continue
			}
			if shortest == nil || value.Duration < shortest.duration {
				shortest = &ttl{field: field, duration: value.Duration}
			}
		}
	}
	return shortest
}

// getsParked reports whether admission is installed and the object has not
// opted out of it.
func (o *Object) getsParked() bool {
	return o.Admission && !o.optsOut()
}

func (o *Object) optsOut() bool { return o.annotations[lifecycle.SkipAnnotation] == "true" }

// safeKeeping says whether "--keep-jobs safe" would keep an ordinary Job of an
// Application.
func (o *Object) safeKeeping(app lifecycle.Application) lifecycle.Keeping {
	job := lifecycle.Object{
		IsJob:           true,
		Force:           o.hasSyncOption(argocd.SyncOptionForce),
		Replace:         o.hasSyncOption(argocd.SyncOptionReplace),
		ServerSideApply: o.hasSyncOption(argocd.SyncOptionServerSide),
		WantsKeeping:    o.annotations[lifecycle.KeepAnnotation] == "true",
	}
	policy := lifecycle.Policy{Version: o.Version, ServerSideDiff: o.ServerSideDiff}
	return lifecycle.WorthKeeping(job, app, policy)
}
