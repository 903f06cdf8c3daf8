package keys

import (
	"slices"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// An entry is the facts about one key of argocd-cm.
type entry struct {
	argocdcm.Entry
	// parsed is zero unless the key names a field and a kind. hasBadSuffix is set
	// if it would, but for the way that it ends.
	parsed       argocd.Key
	hasBadSuffix bool
	// illegal is set if no ConfigMap can have the key.
	illegal *yamlfile.Error
	// needsQuoting is set if the value must be a string here, and is not.
	needsQuoting bool
	// matters is set for a key that Argo CD loads with the customizations or that
	// is meant as one, and for any key whose value stops the whole ConfigMap.
	matters bool
}

func readEntry(form argocdcm.Form, written argocdcm.Entry) entry {
	parsed, err := argocd.ParseKey(written.Key)
	e := entry{Entry: written, parsed: parsed, hasBadSuffix: err != nil, illegal: argocdcm.CheckKey(written.Key)}
	e.matters = argocdcm.Resembles(e.Key) || e.Key == argocd.CompareOptionsKey
	if form == argocdcm.HelmValues {
		// The chart turns any value into a string, which is harmless for a scalar.
		e.needsQuoting = e.Node.IsMap() || e.Node.IsList()
	} else {
		e.needsQuoting = !e.Typed && !e.Node.IsString()
		e.matters = e.matters || e.needsQuoting
	}
	return e
}

// reachesArgoCD reports whether the key and its value get into the ConfigMap as
// they are written.
func (e entry) reachesArgoCD() bool {
	return e.illegal == nil && !e.needsQuoting
}

// isSplitAtDots reports whether the parts of a key are written as nested mappings.
func (e entry) isSplitAtDots() bool {
	return e.Key == "resource" && e.Node.Get("customizations").Exists()
}

func (e entry) hasKnownField() bool {
	return slices.Contains(argocd.Fields(), e.parsed.Field)
}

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
