package command

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint"
	"github.com/hookhealth/hookhealth/internal/lint/keys"
	"github.com/hookhealth/hookhealth/internal/plan/order"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
	"github.com/hookhealth/hookhealth/internal/yamlfile/input"
)

// list returns the files that some names stand for, or else those of the working folder.
func (r Run) list(names []string, version argocd.Version) []kube.Path {
	if len(names) == 0 {
		names = []string{"."}
	}
	return kube.List(names, r.Stdin, version.Has(argocd.SkipMarker))
}

// kept is what outlives some documents.
type kept struct {
	documents int
	// objects are kept only for a plan.
	objects    []*order.Object
	hasObjects bool
	// onOldest has the facts on the oldest Argo CD, if the version is only assumed.
	facts, onOldest lint.Facts
	err             error
}

func (k *kept) add(other kept) {
	k.documents += other.documents
	k.objects = append(k.objects, other.objects...)
	k.hasObjects = k.hasObjects || other.hasObjects
	k.facts.Add(other.facts)
	k.onOldest.Add(other.onOldest)
	k.err = cmp.Or(k.err, other.err)
}

// manifests is the input of lint or plan, with an account of its files.
type manifests struct {
	kept
	finding.Report
	options, oldest lint.Options
	// checked has the files that held something to check, and leftOut those that the cluster never gets.
	checked      map[*kube.File]bool
	leftOut      []*kube.File
	isUnreadable bool
}

// readManifests says what is wrong with each file that cannot be read, and takes nothing from it.
func (r Run) readManifests(paths []kube.Path, options lint.Options) *manifests {
	in := &manifests{options: options, oldest: options.OnOldest(), checked: map[*kube.File]bool{}}
	fail := func(err error) {
		r.Explain(err)
		in.isUnreadable = in.isUnreadable || err != nil
	}
	for _, path := range paths {
		in.Unfollowed = append(in.Unfollowed, path.Notes...)
		fail(path.Err)
	}
	all := kube.Files(paths)
	files := slices.DeleteFunc(slices.Clone(all), func(f *kube.File) bool {
		return f.IsFound && (!input.IsRegular(f.Name) || f.IsChartTemplate())
	})
	in.Skipped = len(all) - len(files)
	var file kept
	for piece := range kube.Read(files, in.keep) {
		file.add(piece.Value)
		if file.err = cmp.Or(file.err, piece.Err); piece.IsEnd {
			fail(in.addFile(piece.File, file))
			file = kept{}
		}
	}
	return in
}

func (in *manifests) keep(doc kube.Document) kept {
	k := kept{documents: 1, hasObjects: len(doc.Objects) > 0}
	if in.options.Application != nil && doc.File.Use != kube.Patch {
		for _, object := range doc.Objects {
			k.objects = append(k.objects, order.Describe(in.options.Version, object))
		}
	}
	k.facts, k.err = in.options.Read(doc)
	if in.options.Version.IsAssumed() {
		k.onOldest, _ = in.oldest.Read(doc) // Every version fails alike.
	}
	return k
}

func (in *manifests) addFile(file *kube.File, k kept) error {
	if k.err != nil {
		facts, err := in.readFault(file, k.err)
		if err != nil {
			return err
		}
		k = kept{documents: 1, facts: facts, onOldest: facts}
	}
	// The faults of an argocd-cm hold however it reaches the cluster.
	hasConfig := k.facts.Config() != nil
	if file.Use == kube.Marked {
		in.leftOut = append(in.leftOut, file)
	}
	switch {
	case k.documents == 0 && file.Name == input.StdinName:
		return fmt.Errorf("standard %w", errEmptyInput)
	case file.Use == kube.Unlisted && file.IsFound && k.hasObjects && !hasConfig:
		in.leftOut = append(in.leftOut, file)
		in.Unlisted = append(in.Unlisted, file.Name)
		return nil
	case k.facts.IsEmpty():
		in.Skipped++
	case file.IsKustomization() && !hasConfig && !k.facts.HasFindings():
		// It is an object, but only names the files that hold the manifests.
		in.Checked++
	default:
		in.Checked++
		in.checked[file] = true
	}
	in.add(k)
	return nil
}

// readFault passes over bad YAML that the user did not name, or that Argo CD skips, unless a rule objects to it.
func (in *manifests) readFault(file *kube.File, err error) (lint.Facts, error) {
	fault, isInYAML := errors.AsType[*yamlfile.Error](err)
	// Zeros would hide the words of UTF-16 that has no byte order mark.
	text := strings.ReplaceAll(file.Text(), "\x00", "")
	// What is left of one Application would give a plan that misleads.
	isOfApplication := in.options.Application != nil && !file.IsLeftOut() && kube.LooksLikeObject(text)
	if !file.IsFound && file.Use != kube.Marked || !isInYAML || isOfApplication {
		return lint.Facts{}, err
	}
	// Data that only shares the folder may be too large. Without the text, there is no telling.
	if _, isPastLimit := errors.AsType[yamlfile.LimitError](err); isPastLimit {
		if text == "" || keys.Matters(file, text) {
			return lint.Facts{}, err
		}
		return lint.Facts{}, nil
	}
	if fault = file.TemplateFault(fault); fault == nil {
		return lint.Facts{}, nil
	}
	return in.options.ReadFault(file, text, fault), nil
}

// noteDoubts says how far the findings can be trusted.
func (r Run) noteDoubts(in *manifests) {
	r.Note(in.Unfollowed...)
	for _, file := range in.leftOut {
		r.Note(file.WhyLeftOut())
	}
	if in.Skipped > 0 {
		r.Notef("files checked: %d; skipped as unrelated YAML or unrendered templates: %d", in.Checked, in.Skipped)
	}
	// A fault of only the versions in between needs a feature that the oldest lacks, and so shows there too.
	r.noteAssumedVersion(in.options.Version.IsAssumed() && !lint.FailAlike(in.Findings, in.oldest.Findings(in.onOldest)))
}
