// Package update says what Kubernetes does when a manifest is applied over an earlier one.
//
// [Cluster.Apply] plays the update through: it makes the object from the old manifest, merges the new
// one into it, fills in defaults, and then asks of the two objects what the API server would. It takes a claim
// to be bound, and a suspended Job never to have started. Where it cannot tell, it lets an update pass.
// What Argo CD does about a refusal is left to the caller.
package update

import (
	"reflect"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/kube/crd"
)

// A Way is how a manifest is sent.
type Way int

// The ways.
const (
	ClientSide Way = iota
	ServerSide
	Replace
)

// A Cluster is what is known of the other objects that decide an update. The zero value knows none.
type Cluster struct {
	CRDs crd.Set
	// StorageClasses has their manifests by name.
	StorageClasses map[string]kube.Fields
}

// An Update is a manifest, and the one that made the object. Neither is changed.
type Update struct {
	From, To kube.Fields
	Way      Way
	// Untouched has the paths, as in [Cluster.Stored], that are to count as equal in the two.
	Untouched [][]string
}

// A Result is what comes of an update.
type Result struct {
	// Differs has the paths in which a comparison made in that way finds the object unlike the new manifest.
	// As in Argo CD, Replace misses a dropped field, and ServerSide one that only goes back to its default.
	// An edit that is refused always counts.
	Differs [][]string
	// Refusals is empty if the update goes through.
	Refusals []Refusal
	// Kept is empty if the update is refused.
	Kept []Kept
}

// A Refusal is a reason for the API server to refuse an update.
type Refusal struct {
	// Path is that of the field, such as spec.selector, and of no value inside it.
	// It is empty if a CRD's rule is about the whole object.
	Path []string
	// Does completes a sentence about the object, such as "changes spec.selector". It quotes no value of a Secret.
	Does string
	// Unless, if it is set, completes "unless ..." with what the manifests cannot tell.
	Unless string
	// Cure, if it is set, is the advice that is particular to this field. It then stands in place of making the object anew.
	Cure string
}

// A Kept field stays as it is, although the manifest does not have it, and would make a new object without that value.
type Kept struct {
	Path []string
	// Cure is the edit that has the effect that was meant.
	Cure string
}

// Apply works out an update.
func (c Cluster) Apply(u Update) Result {
	kind := health.GroupKindOf(u.To)
	if reflect.DeepEqual(u.From, u.To) && !mayRefuseUnchanged(kind, u) {
		return Result{}
	}
	from := trim(u.From)
	to := alike(trim(u.To), from, u.Untouched)
	live := c.admit(withGeneratedLabel(from), nil)
	next := alike(c.admit(merge(u.Way, from, to, live), live), live, u.Untouched)

	ch := change{Cluster: c, Update: u, kind: kind, to: to, live: read(live, asCompared), next: read(next, asCompared)}
	result := Result{Refusals: ch.refusals()}
	if len(result.Refusals) == 0 {
		result.Kept = ch.kept()
	}
	result.Differs = differences(u, from, to, live, next, len(result.Refusals) > 0)
	if len(result.Differs) == 0 {
		// The server can mind an edit that the comparison does not show.
		for _, refusal := range result.Refusals {
			if differ(from, to, refusal.Path) {
				result.Differs = append(result.Differs, refusal.Path)
			}
		}
	}
	return result
}

// Stored returns what the API server holds after a manifest has created an object, without what only it can know.
// It has no status, and of the metadata only labels, annotations and finalizers. Equal quantities are spelt alike.
func (c Cluster) Stored(manifest kube.Fields) kube.Fields {
	return read(c.admit(trim(manifest), nil), asCompared)
}
