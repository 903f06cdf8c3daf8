package generator

import (
	"maps"
	"slices"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// A Leftover is something in a user's file that the bundle does not ask for.
type Leftover struct {
	Kind health.GroupKind
	// Field is [argocd.Health], [argocd.UseOpenLibs] or [argocd.IgnoreDifferences].
	Field argocd.Field
	// Item is the pointer, expression or manager of an ignoreDifferences.
	Item string
	Line int
}

// A pruning is the plan to take out what is ours and no longer wanted.
type pruning struct {
	edit *argocdcm.Edit
	// stale is what the edit takes out, and doubtful what it keeps for want of proof.
	stale, doubtful []Leftover
	// claims is what is still ours after the edit.
	claims map[health.GroupKind]claim
}

func (m *merger) planPruning() (*pruning, error) {
	p := &pruning{edit: m.source.Edit(), claims: maps.Clone(m.claims)}
	scripts := m.source.AllScripts()
	for _, gk := range slices.Sorted(maps.Keys(m.loaded)) {
		var removal argocdcm.Removal
		if _, isWanted := m.wanted[gk]; !isWanted {
			m.pruneScripts(p, gk, scripts[gk], &removal)
		}
		if err := m.pruneIgnored(p, gk, &removal); err != nil {
			return nil, err
		}
		p.edit.Remove(gk, removal)
	}
	return p, nil
}

// pruneScripts plans for a kind that has no check, with the useOpenLibs that its script ran under.
func (m *merger) pruneScripts(p *pruning, gk health.GroupKind, scripts []*yamlfile.Node, removal *argocdcm.Removal) {
	for _, node := range scripts {
		script := Leftover{Kind: gk, Field: argocd.Health, Line: node.Pos().Line}
		if IsGenerated(node.Text()) {
			removal.Scripts = append(removal.Scripts, node)
			p.stale = append(p.stale, script)
		} else if HasStamp(node.Text()) {
			p.doubtful = append(p.doubtful, script)
		}
	}

	ours := p.claims[gk]
	if ours.OpenLibs == "" {
		return
	}
	libs := Leftover{Kind: gk, Field: argocd.UseOpenLibs, Line: m.source.OpenLibsNode(gk).Pos().Line}
	script := m.loaded[gk].Health
	switch {
	case script != "" && !IsGenerated(script):
		// The user's script may depend on it by now.
		p.doubtful = append(p.doubtful, libs)
		return
	case ours.OpenLibs == libsSwitched:
		p.edit.SetOpenLibs(gk, false)
	default:
		removal.OpenLibs = true
	}
	p.stale = append(p.stale, libs)
	ours.OpenLibs = ""
	p.claims[gk] = ours
}

func (m *merger) pruneIgnored(p *pruning, gk health.GroupKind, removal *argocdcm.Removal) error {
	list, err := m.source.IgnoreList(gk)
	if err != nil {
		return err
	}
	ours := p.claims[gk]
	wanted := m.wantedItems(gk)
	going := except(ours.Ignored, wanted)
	wholeList := ours.NewList && len(wanted) == 0 && len(except(list.Items, going)) == 0
	if ours.NewList && !wholeList {
		// The list stays, and so goes on hiding the blob's.
		going = except(going, m.hiddenItems(gk))
	}
	removal.List, removal.Ignored, removal.WholeList = list, going, wholeList

	leftovers := func(items []argocdcm.Ignored) []Leftover {
		var all []Leftover
		for _, item := range items {
			all = append(all, Leftover{Kind: gk, Field: argocd.IgnoreDifferences, Item: item.Value, Line: list.Pos().Line})
		}
		return all
	}
	p.stale = append(p.stale, leftovers(going)...)
	if m.mayHaveAddedUnrecorded(gk) {
		others := except(list.Items, slices.Concat(ours.Ignored, wanted))
		// A check can add nothing but pointers.
		others = slices.DeleteFunc(others, func(i argocdcm.Ignored) bool { return i.List != argocdcm.JSONPointers })
		p.doubtful = append(p.doubtful, leftovers(others)...)
	}

	ours.Ignored = common(ours.Ignored, wanted)
	ours.NewList = ours.NewList && len(ours.Ignored) > 0
	p.claims[gk] = ours
	return nil
}

// mayHaveAddedUnrecorded reports whether a kind's script is going, or changing, with no
// record of what was merged along with it.
func (m *merger) mayHaveAddedUnrecorded(gk health.GroupKind) bool {
	_, isRecorded := m.stored.Kinds[gk]
	return !isRecorded && HasStamp(m.loaded[gk].Health) && !m.isCurrent(gk)
}
