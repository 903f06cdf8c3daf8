package generator

import (
	"maps"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
)

// A merger is one run of Merge, Prune or Remove on a file.
type merger struct {
	*config
	// wanted is what the file is to hold of ours.
	wanted argocd.Customizations
	// stored is the record that the file came with.
	stored record
	// claims holds what is ours in the file, as the run goes on.
	claims    map[health.GroupKind]claim
	wereEmpty []string
}

// newMerger works out what hookhealth wrote in a file. What it would write, which is
// known, helps to tell for a kind that has no record.
func newMerger(c *config, known, wanted argocd.Customizations) (*merger, error) {
	stored, err := readRecord(c.source)
	if err != nil {
		return nil, err
	}
	m := &merger{config: c, wanted: wanted, stored: stored, claims: map[health.GroupKind]claim{}, wereEmpty: stored.WereEmpty}
	for gk := range c.loaded {
		list, err := c.source.IgnoreList(gk)
		if err != nil {
			return nil, err
		}
		ours, isRecorded := stored.Kinds[gk]
		if !isRecorded {
			ours = c.guessClaim(gk, list, argocdcm.IgnoredIn(known[gk].IgnoreDifferences))
		}
		// What the user has taken out is theirs if they put it back.
		ours.Ignored = common(ours.Ignored, list.Items)
		ours.NewList = ours.NewList && len(ours.Ignored) > 0
		if !c.loaded[gk].UseOpenLibs || !c.source.OpenLibsNode(gk).Exists() {
			ours.OpenLibs = ""
		}
		m.claims[gk] = ours
	}
	return m, nil
}

// wantedItems returns what a kind's ignore list has to hold.
func (m *merger) wantedItems(gk health.GroupKind) []argocdcm.Ignored {
	asked := argocdcm.IgnoredIn(m.wanted[gk].IgnoreDifferences)
	if len(asked) == 0 {
		return nil
	}
	return slices.Concat(m.hiddenItems(gk), asked)
}

// isCurrent reports whether a kind's script is the wanted one. Kustomize and formatters
// trim the end of a script, which is not drift.
func (m *merger) isCurrent(gk health.GroupKind) bool {
	return strings.TrimSpace(m.loaded[gk].Health) == strings.TrimSpace(m.wanted[gk].Health)
}

// add writes what is wanted and missing. The fields that the user left empty are named.
func (m *merger) add(empty []string) error {
	edit := m.source.Edit()
	for _, gk := range slices.Sorted(maps.Keys(m.wanted)) {
		if !m.isCurrent(gk) {
			edit.SetScript(gk, m.wanted[gk].Health)
		}
		m.setOpenLibs(edit, gk)
		if err := m.addIgnored(edit, gk); err != nil {
			return err
		}
	}
	if !edit.IsEmpty() {
		m.wereEmpty = distinct(empty)
	}
	return m.apply(edit)
}

// setOpenLibs turns useOpenLibs on for a script that needs it, and undoes that for one
// that no longer does.
func (m *merger) setOpenLibs(edit *argocdcm.Edit, gk health.GroupKind) {
	ours := m.claims[gk]
	isWanted := m.wanted[gk].UseOpenLibs
	switch {
	case isWanted && !m.loaded[gk].UseOpenLibs:
		edit.SetOpenLibs(gk, true)
		ours.OpenLibs = libsAdded
		if !m.source.OpenLibsNode(gk).IsNull() {
			ours.OpenLibs = libsSwitched
		}
	case !isWanted && ours.OpenLibs == libsAdded:
		edit.RemoveNode(m.source.OpenLibsNode(gk))
		ours.OpenLibs = ""
	case !isWanted && ours.OpenLibs == libsSwitched:
		edit.SetOpenLibs(gk, false)
		ours.OpenLibs = ""
	}
	m.claims[gk] = ours
}

func (m *merger) addIgnored(edit *argocdcm.Edit, gk health.GroupKind) error {
	list, err := m.source.IgnoreList(gk)
	if err != nil {
		return err
	}
	missing := except(m.wantedItems(gk), list.Items)
	if len(missing) == 0 {
		return nil
	}
	edit.AddIgnored(list, missing)
	ours := m.claims[gk]
	ours.Ignored = slices.Concat(ours.Ignored, missing)
	ours.NewList = ours.NewList || !list.Exists
	m.claims[gk] = ours
	return nil
}

func (m *merger) emptyHolders() []string {
	var names []string
	for _, holder := range m.source.EmptyHolders() {
		names = append(names, holder.Key())
	}
	return names
}

// writeRecord notes what is ours in each list beside a script of ours, and each useOpenLibs.
// It leaves alone a file from an earlier release that is up to date in every other way.
func (m *merger) writeRecord(disown bool) error {
	next := record{Kinds: map[health.GroupKind]claim{}, WereEmpty: m.wereEmpty}
	isOutdated := m.isEdited
	for gk, ours := range m.claims {
		list, err := m.source.IgnoreList(gk)
		if err != nil {
			return err
		}
		// An empty claim says that a list is all the user's.
		if !ours.equal(claim{}) || len(list.Items) > 0 && IsGenerated(m.loaded[gk].Health) {
			next.Kinds[gk] = ours
		}
	}
	for gk, stored := range m.stored.Kinds {
		isOutdated = isOutdated || !stored.equal(next.Kinds[gk])
	}
	edit := m.source.Edit()
	entry, exists := m.source.Entry(recordKey)
	switch text := next.text(); {
	case exists && (disown || text == ""):
		edit.RemoveNode(entry.Node)
	case !disown && isOutdated && text != m.stored.text():
		edit.SetKey(recordKey, text)
	}
	return m.apply(edit)
}

// tidy removes the fields that were made to hold what has now gone, and spares those
// that are named. The blob may be in another such field, so it takes two rounds.
func (m *merger) tidy(spared []string) error {
	for range 2 {
		edit := m.source.Edit()
		for _, holder := range m.source.EmptyHolders() {
			if !slices.Contains(spared, holder.Key()) {
				edit.RemoveNode(holder)
			}
		}
		if err := m.apply(edit); err != nil {
			return err
		}
	}
	return nil
}
