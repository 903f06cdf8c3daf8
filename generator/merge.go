package generator

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/argocd"
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/config"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// Merged is a user's file with a bundle in it.
type Merged struct {
	// Content is in the encoding that the file came in.
	Content []byte
	// Replaced lists the scripts that Content overrides and that hookhealth did
	// not write. Ask before saving it if there are any.
	Replaced []Override
	// Outranked lists the globs that no longer answer for one of our kinds.
	Outranked []Override
	// Orphaned lists the generated scripts that are in the file and no longer in
	// the bundle. They are left as they are.
	Orphaned []health.GroupKind
}

// An Override is a script of the user's that gives way to the bundle's.
type Override struct {
	// Kind is the bundle's kind, and Theirs the kind or glob of the script.
	Kind, Theirs health.GroupKind
	Line         int
}

// Merge puts the bundle into a file that holds argocd-cm as a ConfigMap, Helm
// values or an ArgoCD resource. Every byte outside the bundle's keys is kept,
// ignore lists are only added to, and merging again changes nothing. The name
// is used in errors.
func (b *Bundle) Merge(name string, content []byte) (Merged, error) {
	file, err := yamlfile.Parse(name, content)
	if err != nil {
		return Merged{}, err
	}
	source, err := config.One(file)
	if err != nil {
		return Merged{}, err
	}
	if source.Form == config.Overlay {
		return Merged{}, source.Root.Pos().Errorf("cannot merge into a JSON patch or a configMapGenerator; add the Component from `generate --format kustomize`")
	}
	if create := source.Root.Get("configs", "cm", "create"); create.Decode() == false {
		return Merged{}, create.Pos().Errorf("with create: false the chart makes no argocd-cm; merge into the file that does")
	}
	theirs, err := source.Load()
	if err != nil {
		return Merged{}, err
	}
	merged := b.overrides(source, theirs)

	// A key of ours hides the blob's list for that kind, so it takes that over.
	inBlob, _ := argocd.Load(map[string]string{argocd.BlobKey: source.Data()[argocd.BlobKey]})
	for _, gk := range b.kinds() {
		ours := b.entries[gk]
		var edits []func(*config.Source) error
		// Kustomize and formatters trim the end of a script, which is no drift.
		if strings.TrimSpace(theirs[gk].Health) != strings.TrimSpace(ours.Health) {
			edits = append(edits, func(s *config.Source) error { return s.SetScript(gk, ours.Health) })
		}
		if pointers := ours.IgnoreDifferences.JSONPointers; len(pointers) > 0 {
			want := inBlob[gk].IgnoreDifferences
			want.JSONPointers = union(want.JSONPointers, pointers)
			edits = append(edits, func(s *config.Source) error { return s.AddIgnored(gk, want) })
		}
		for _, edit := range edits {
			if err := edit(source); err != nil {
				return Merged{}, err
			}
			if source, err = config.One(file); err != nil {
				return Merged{}, err
			}
		}
	}
	if merged.Content, err = file.Bytes(); err != nil {
		return Merged{}, fmt.Errorf("%s: %w", name, err)
	}
	return merged, nil
}

func (b *Bundle) overrides(source *config.Source, theirs argocd.Customizations) Merged {
	var merged Merged
	for _, gk := range slices.Sorted(maps.Keys(theirs)) {
		if _, ours := b.entries[gk]; !ours && IsGenerated(theirs[gk].Health) {
			merged.Orphaned = append(merged.Orphaned, gk)
		}
	}
	for _, gk := range b.kinds() {
		for _, match := range theirs.Lookup(gk) {
			override := Override{Kind: gk, Theirs: match, Line: source.ScriptNode(match, theirs[match]).Pos().Line}
			switch {
			case IsGenerated(theirs[match].Health):
			case match == gk:
				merged.Replaced = append(merged.Replaced, override)
			case !gk.IsGlob():
				merged.Outranked = append(merged.Outranked, override)
			}
		}
	}
	return merged
}

func union(a, b []string) []string {
	var all []string
	for _, item := range slices.Concat(a, b) {
		if !slices.Contains(all, item) {
			all = append(all, item)
		}
	}
	return all
}
