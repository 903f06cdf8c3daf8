package generator

import (
	"bytes"
	"maps"
	"slices"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// Merged is a user's file with a bundle in it.
type Merged struct {
	// Content is in the encoding that the file came in.
	Content []byte
	// Replaced lists the scripts that Content overrides and does not merely update, as
	// [Updates] tells. Ask before saving it if there are any.
	Replaced []Override
	// Outranked lists the globs that no longer answer for one of our kinds.
	Outranked []Override
	// Shadowing lists the file's scripts for single kinds that one of our globs
	// covers. They still answer for those kinds.
	Shadowing []Override
	// Overlapping lists the file's globs that share kinds with one of ours. Argo CD
	// picks between the two scripts at random.
	Overlapping []Override
	// Stale lists all that hookhealth wrote and no longer would: scripts, useOpenLibs
	// and items of ignore lists. Prune and Remove take them out, and Merge does not.
	Stale []Leftover
	// Doubtful lists what Prune and Remove keep because it may be the user's: scripts
	// that were edited, their useOpenLibs, and ignored items that have no record.
	Doubtful []Leftover
}

// An Override is a script of the user's that covers a kind which the bundle's does.
type Override struct {
	// Kind is the bundle's kind, and Theirs the kind or glob of the script.
	Kind, Theirs health.GroupKind
	Line         int
	// Compiled is set if the script is as hookhealth compiled it, and was not edited.
	Compiled bool
}

// Merge puts the bundle into a file that holds argocd-cm as a ConfigMap, Helm
// values or an ArgoCD resource. Every byte outside the bundle's keys is kept,
// ignore lists are only added to, and merging again changes nothing. The name
// is used in errors.
func (b *Bundle) Merge(name string, content []byte) (Merged, error) {
	return b.merge(name, content, b, false)
}

// Prune is [Bundle.Merge], and also takes out what hookhealth wrote before and the
// bundle no longer has. What the user wrote or edited stays.
func (b *Bundle) Prune(name string, content []byte) (Merged, error) {
	return b.merge(name, content, b, true)
}

// Remove takes out all that hookhealth wrote in a file, and nothing that the user
// wrote or edited. The bundle only helps to recognize ignore lists that have no record.
func (b *Bundle) Remove(name string, content []byte) (Merged, error) {
	return b.merge(name, content, &Bundle{}, true)
}

func (b *Bundle) merge(name string, content []byte, wanted *Bundle, prune bool) (Merged, error) {
	file, err := yamlfile.Parse(name, content)
	if err != nil {
		return Merged{}, err
	}
	encrypted := checkNotEncrypted(file)
	merged, err := b.edit(file, wanted, prune)
	// An encrypted file can be seen to hold the bundle in plain text, but not to lack it.
	holdsBundle := err == nil && wanted == b && bytes.Equal(content, merged.Content)
	if encrypted != nil && !holdsBundle {
		return Merged{}, encrypted
	}
	return merged, err
}

func (b *Bundle) edit(file *yamlfile.File, wanted *Bundle, prune bool) (Merged, error) {
	c, err := openConfig(file)
	if err != nil {
		return Merged{}, err
	}
	m, err := newMerger(c, b.entries, wanted.entries)
	if err != nil {
		return Merged{}, err
	}
	plan, err := m.planPruning()
	if err != nil {
		return Merged{}, err
	}
	// Lines are those of the file as it came, so the report is made before any edit.
	merged := wanted.overrides(c.source, c.loaded, prune)
	merged.Stale = plan.stale
	spared := slices.Concat(m.wereEmpty, m.emptyHolders())

	if prune {
		merged.Doubtful = plan.doubtful
		m.claims = plan.claims
		if err := m.apply(plan.edit); err != nil {
			return Merged{}, err
		}
	}
	if err := m.add(spared); err != nil {
		return Merged{}, err
	}
	// Whatever a removal has to leave is the user's from then on.
	if err := m.writeRecord(prune && len(wanted.entries) == 0); err != nil {
		return Merged{}, err
	}
	if err := m.tidy(spared); err != nil {
		return Merged{}, err
	}
	merged.Content, err = c.bytes()
	return merged, err
}

// overrides works out what a merge means for the scripts that are in the file.
func (b *Bundle) overrides(source *argocdcm.Source, theirs argocd.Customizations, prune bool) Merged {
	// These stay in the file beside the bundle.
	kept := maps.Clone(theirs)
	maps.DeleteFunc(kept, func(gk health.GroupKind, c argocd.Customization) bool {
		_, isOurs := b.entries[gk]
		return isOurs || prune && IsGenerated(c.Health)
	})
	meeting := func(gk, match health.GroupKind) Override {
		line := source.ScriptNode(match, theirs[match]).Pos().Line
		return Override{Kind: gk, Theirs: match, Line: line, Compiled: IsGenerated(theirs[match].Health)}
	}

	var merged Merged
	scripted := argocdcm.ScriptedIn(kept)
	for _, gk := range b.kinds() {
		for _, match := range scripted.Shadowing(gk) {
			merged.Shadowing = append(merged.Shadowing, meeting(gk, match))
		}
		for _, match := range scripted.Rivals(gk, b.entries[gk].Health) {
			merged.Overlapping = append(merged.Overlapping, meeting(gk, match))
		}
		if gk.IsGlob() && theirs[gk].Health == "" {
			// A glob outranks no other, so there is nothing to look up.
			continue
		}
		for _, match := range theirs.Lookup(gk) {
			script := theirs[match].Health
			switch {
			case match == gk && !Updates(gk, b.entries[gk].Health, script):
				merged.Replaced = append(merged.Replaced, meeting(gk, match))
			case match != gk && !IsGenerated(script):
				merged.Outranked = append(merged.Outranked, meeting(gk, match))
			}
		}
	}
	return merged
}
