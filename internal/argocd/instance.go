package argocd

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/hookhealth/hookhealth/health"
)

// An Instance is one Argo CD. The zero value is the newest, with nothing customized.
type Instance struct {
	Version Version
	// Config is what its argocd-cm says, and is nil if that is not known.
	Config Customizations
	// HasBundle is set if hookhealth's default bundle is installed, whatever Config shows.
	HasBundle bool
	// Shipped, if it is set, lists the built-in checks in place of the table for Version.
	Shipped *Catalog
}

// Catalog returns the checks that are built in.
func (i Instance) Catalog() *Catalog {
	if i.Shipped != nil {
		return i.Shipped
	}
	return i.Version.Catalog()
}

// A Check is what gives a kind its health. At most one of its fields is set.
type Check struct {
	// Scripts names the entries of argocd-cm that answer. There are several only where
	// globs overlap, and Argo CD picks among them at random.
	Scripts []health.GroupKind
	// IsBundled is set for a check of hookhealth's that argocd-cm is only assumed to have.
	IsBundled bool
	Builtin   Builtin
}

// Exists reports whether the kind has any health.
func (c Check) Exists() bool { return len(c.Scripts) > 0 || c.IsBundled || c.Builtin != Builtin{} }

// Check looks where Argo CD does: at a kind's own key, then at the globs, and then among
// the built-in checks.
func (i Instance) Check(gk health.GroupKind) Check {
	if i.HasBundle && i.Config[gk].Health == "" && health.IsBuiltin(gk) {
		return Check{IsBundled: true}
	}
	if scripts := i.Config.Lookup(gk); len(scripts) > 0 {
		return Check{Scripts: scripts}
	}
	builtin, _ := i.Catalog().Lookup(gk)
	return Check{Builtin: builtin}
}

// A Language is what a check is written in.
type Language string

// The languages.
const (
	Go  Language = "go"
	Lua Language = "lua"
)

// A Builtin is one of Argo CD's own health checks.
type Builtin struct {
	// GroupKind may be a glob, in which "*" does not cross "/".
	GroupKind health.GroupKind
	Language  Language
	// Since is the first minor with the check, as "3.2". It is that of [Oldest] for any
	// that is at least that old, and "" for one that only a checkout of Argo CD has.
	Since string
	// File holds the script, if the check comes from a checkout.
	File string
}

// Covers reports whether the check is for a kind.
func (c Builtin) Covers(gk health.GroupKind) bool {
	matches, err := path.Match(string(c.GroupKind), string(gk))
	return err == nil && matches
}

// Folder returns the folder under resource_customizations that holds a Lua check.
func (c Builtin) Folder() string { return strings.ReplaceAll(string(c.GroupKind), "*", "_") }

// A Catalog lists the checks of one Argo CD. It is safe for concurrent use.
type Catalog struct {
	exact map[health.GroupKind]Builtin
	// wildcards are in the order in which Argo CD tries them.
	wildcards []Builtin
}

// NewCatalog returns some Lua checks, with the Go checks that they leave in force.
func NewCatalog(scripts []Builtin) *Catalog {
	c := &Catalog{exact: map[health.GroupKind]Builtin{}}
	for _, check := range scripts {
		if check.GroupKind.IsGlob() {
			c.wildcards = append(c.wildcards, check)
		} else {
			c.exact[check.GroupKind] = check
		}
	}
	slices.SortFunc(c.wildcards, func(a, b Builtin) int { return cmp.Compare(a.Folder(), b.Folder()) })

	for _, gk := range kindsCheckedInGo {
		if _, hasScript := c.Lookup(gk); !hasScript {
			c.exact[gk] = Builtin{GroupKind: gk, Language: Go, Since: oldest.String()}
		}
	}
	return c
}

// Lookup returns the check that Argo CD would ask about a kind: the kind's own
// script, or else a wildcard script, or else one in Go.
func (c *Catalog) Lookup(gk health.GroupKind) (Builtin, bool) {
	if check, ok := c.exact[gk]; ok {
		return check, true
	}
	for _, check := range c.wildcards {
		if check.Covers(gk) {
			return check, true
		}
	}
	return Builtin{}, false
}

// All returns every check, in order of kind.
func (c *Catalog) All() []Builtin {
	all := slices.AppendSeq(slices.Clone(c.wildcards), maps.Values(c.exact))
	slices.SortFunc(all, func(a, b Builtin) int { return cmp.Compare(a.GroupKind, b.GroupKind) })
	return all
}

// A row of the table names a Lua check, and the first and last minor with it. The
// last is "" for a check that the newest Argo CD still has.
//
// A row counts for every patch of its minors: no patch release from 2.8.0 to 3.5.1 added or
// removed a check. The patches of 3.6 were not compared with each other.
type row struct {
	kind           health.GroupKind
	since, through string
}

func (r row) isIn(v Version) bool {
	started := v.CompareMinor(minor(r.since)) >= 0
	ended := r.through != "" && v.CompareMinor(minor(r.through)) > 0
	return started && !ended
}

// minor reads a version that the table names.
func minor(text string) Version {
	v, err := ParseVersion(text)
	if err != nil {
		panic(err)
	}
	return v
}

// known keeps the *Catalog of each Version.
var known sync.Map

// Catalog returns the checks that v ships, from a table that holds only their names. A
// version that is newer than the table gets those of the newest in it.
func (v Version) Catalog() *Catalog {
	catalog, ok := known.Load(v)
	if !ok {
		catalog, _ = known.LoadOrStore(v, NewCatalog(scriptsOf(v)))
	}
	return catalog.(*Catalog)
}

func scriptsOf(v Version) []Builtin {
	var scripts []Builtin
	for _, r := range table {
		if r.isIn(v) {
			scripts = append(scripts, Builtin{GroupKind: r.kind, Language: Lua, Since: r.since})
		}
	}
	return scripts
}

// kindsCheckedInGo are the same in every known version.
var kindsCheckedInGo = []health.GroupKind{
	"Pod", "Service", "PersistentVolumeClaim",
	"apps/Deployment", "apps/StatefulSet", "apps/ReplicaSet", "apps/DaemonSet",
	"batch/Job", "argoproj.io/Workflow",
	"extensions/Ingress", "networking.k8s.io/Ingress",
	"autoscaling/HorizontalPodAutoscaler", "apiregistration.k8s.io/APIService",
}

// HasGoCheck reports whether Argo CD has a health check for a kind that is written
// in Go. It answers if no script applies, or under [NilFallsThrough].
func HasGoCheck(gk health.GroupKind) bool { return slices.Contains(kindsCheckedInGo, gk) }
