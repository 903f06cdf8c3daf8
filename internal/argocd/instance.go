package argocd

import "github.com/hookhealth/hookhealth/health"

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
