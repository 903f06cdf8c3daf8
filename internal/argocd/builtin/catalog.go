// Package builtin knows which health checks Argo CD ships.
//
// [Lookup] and [Known] answer from a table of names, and need nothing installed.
// The table holds no script: [OpenSource] reads those from the user's own copy of
// Argo CD. The checks that Argo CD has in Go are run by package gocheck.
package builtin

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/health"
)

// A Language is what a check is written in.
type Language string

// The languages.
const (
	Go  Language = "go"
	Lua Language = "lua"
)

// A Check is one of Argo CD's own health checks.
type Check struct {
	// GroupKind may be a glob, in which "*" does not cross "/".
	GroupKind health.GroupKind
	Language  Language
	// Since is the first minor with the check, as "3.2". It is [Oldest] for any
	// that is at least that old, and "" for one that only a [Source] knows.
	Since string
	// File holds the script, if the check comes from a [Source].
	File string
}

// Covers reports whether the check is for a kind.
func (c Check) Covers(gk health.GroupKind) bool {
	matches, err := path.Match(string(c.GroupKind), string(gk))
	return err == nil && matches
}

// Folder returns the folder under resource_customizations that holds a Lua check.
func (c Check) Folder() string { return strings.ReplaceAll(string(c.GroupKind), "*", "_") }

// A Catalog lists the checks of one Argo CD. It is safe for concurrent use.
type Catalog struct {
	exact map[health.GroupKind]Check
	// wildcards are in the order in which Argo CD tries them.
	wildcards []Check
}

// newCatalog returns some Lua checks, with the Go checks that they leave in force.
func newCatalog(scripts []Check) *Catalog {
	c := &Catalog{exact: map[health.GroupKind]Check{}}
	for _, check := range scripts {
		if check.GroupKind.IsGlob() {
			c.wildcards = append(c.wildcards, check)
		} else {
			c.exact[check.GroupKind] = check
		}
	}
	slices.SortFunc(c.wildcards, func(a, b Check) int { return cmp.Compare(a.Folder(), b.Folder()) })

	for _, gk := range kindsCheckedInGo {
		if _, hasScript := c.Lookup(gk); !hasScript {
			c.exact[gk] = Check{GroupKind: gk, Language: Go, Since: Oldest}
		}
	}
	return c
}

// Lookup returns the check that Argo CD would ask about a kind: the kind's own
// script, or else a wildcard script, or else one in Go.
func (c *Catalog) Lookup(gk health.GroupKind) (Check, bool) {
	if check, ok := c.exact[gk]; ok {
		return check, true
	}
	for _, check := range c.wildcards {
		if check.Covers(gk) {
			return check, true
		}
	}
	return Check{}, false
}

// All returns every check, in order of kind.
func (c *Catalog) All() []Check {
	all := slices.AppendSeq(slices.Clone(c.wildcards), maps.Values(c.exact))
	slices.SortFunc(all, func(a, b Check) int { return cmp.Compare(a.GroupKind, b.GroupKind) })
	return all
}
