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
