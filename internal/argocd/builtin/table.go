package builtin

import (
	"sync"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
)

// A row of the table names a Lua check, and the first and last minor with it. The
// last is "" for a check that the newest Argo CD still has.
type row struct {
	kind           health.GroupKind
	since, through string
}

func (r row) isIn(v argocd.Version) bool {
	started := v.CompareMinor(minor(r.since)) >= 0
	ended := r.through != "" && v.CompareMinor(minor(r.through)) > 0
	return started && !ended
}

// minor reads a version that the table names.
func minor(text string) argocd.Version {
	v, err := argocd.ParseVersion(text)
	if err != nil {
		panic(err)
	}
	return v
}

// known keeps the *Catalog of each argocd.Version.
var known sync.Map

// Known returns the checks that the table lists for a version. One that is newer
// than the table gets those of the newest in it.
func Known(v argocd.Version) *Catalog {
	catalog, ok := known.Load(v)
	if !ok {
		catalog, _ = known.LoadOrStore(v, newCatalog(scriptsOf(v)))
	}
	return catalog.(*Catalog)
}

func scriptsOf(v argocd.Version) []Check {
	var scripts []Check
	for _, r := range table {
		if r.isIn(v) {
			scripts = append(scripts, Check{GroupKind: r.kind, Language: Lua, Since: r.since})
		}
	}
	return scripts
}

// Lookup is [Catalog.Lookup] among the checks that are [Known] for a version.
func Lookup(v argocd.Version, gk health.GroupKind) (Check, bool) { return Known(v).Lookup(gk) }
