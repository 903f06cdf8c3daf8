// Package deadlock holds lint's rules about a sync, or a deletion, that can never
// finish because of its order.
//
// [Read] notes what one object needs and what it offers. [Check] joins those into
// one graph, and asks of each need whether it is met by the time that Argo CD waits
// for the object. The order itself comes from package order.
package deadlock

import (
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/lint/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

// An Application is the objects that are synced together.
type Application struct {
	Objects []*Object
	// Destination is the namespace of the objects that name none, or "" if it is not known.
	Destination string
	// IsWhole is set if the objects are known to be one Application, whichever files hold them.
	IsWhole bool
	// HasCheck reports whether a kind has any health check, and HasOwnCheck whether the user wrote it.
	HasCheck, HasOwnCheck func(health.GroupKind) bool
	// MayBeDatabase reports whether a hook is likely to connect to an object of a kind.
	MayBeDatabase func(health.GroupKind) bool
}

// Check runs the rules.
func Check(app Application) []finding.Finding {
	g := newGraph(app)
	found := problems{}
	sync := g.newFirstSync()
	sync.findStalls(found)
	sync.findDeletedBySync(found)
	g.findGoneAtDeletion(argocd.PreDelete, found)
	g.findGoneAtDeletion(argocd.PostDelete, found)
	return rules.Check(found)
}

// Family lists the rules of this package.
func Family() rule.Family {
	return rule.NewFamily("Deadlocks", &rules)
}
