package keys

import (
	"slices"

	"github.com/hookhealth/hookhealth/internal/argocd"
)

// A fault is a reason for which Argo CD rejects every customization.
type fault struct {
	*argocd.LoadError
	entry entry
	part  part
}

// A part is the piece of an entry that Argo CD cannot load.
type part int

const (
	keySuffix part = iota
	keyField
	openLibsValue
	yamlValue
)

// message says where the problem is, and what comes of it.
func (f fault) message(problem string) string {
	subject := f.Key
	if f.GroupKind != "" {
		subject += ", entry " + string(f.GroupKind)
	}
	return subject + ": " + problem + "; Argo CD rejects every customization, and every Application turns Unknown"
}

func (c *Config) readFaults(loadErrors []*argocd.LoadError) {
	for _, loadError := range loadErrors {
		written, _ := c.source.Entry(loadError.Key)
		e := readEntry(c.source.Form, written)
		// Such an entry is wrong before Argo CD sees it, which is what the user must hear.
		if !e.reachesArgoCD() {
			continue
		}
		f := fault{LoadError: loadError, entry: e, part: faultyPart(e)}
		c.faults = append(c.faults, f)

		// The user meant to open the libraries, so the script is not blamed for using them.
		if f.part == openLibsValue {
			meant := c.Loaded[e.parsed.GroupKind]
			meant.UseOpenLibs = true
			c.Loaded[e.parsed.GroupKind] = meant
		}
	}
}

func faultyPart(e entry) part {
	switch {
	case e.hasBadSuffix:
		return keySuffix
	case e.parsed.Field == argocd.UseOpenLibs:
		return openLibsValue
	case e.parsed != argocd.Key{} && !e.hasKnownField():
		return keyField
	}
	return yamlValue
}

// faultsIn returns the faults in one part of their entries.
func (c *Config) faultsIn(p part) []fault {
	return slices.DeleteFunc(slices.Clone(c.faults), func(f fault) bool { return f.part != p })
}
