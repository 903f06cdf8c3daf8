// Package lint finds broken customizations in argocd-cm, faults in rule files, and
// doomed hooks in rendered manifests.
//
// Start with [New]. This package is only the runner: it walks folders, hands each
// document to the packages of rules, and puts their findings in order.
//
//   - keys checks the keys and values of argocd-cm.
//   - installer checks the file that they are kept in, such as Helm values.
//   - script checks health scripts.
//   - rulefile checks the rule files that scripts are compiled from.
//   - schema checks both, and ignore lists, against the CRDs.
//   - override checks both against the checks that Argo CD ships.
//   - manifest checks objects, one at a time and as a whole Application.
//   - deadlock checks what they need from each other against the order of a sync.
//
// To add a rule, copy a file named rule_*.go in one of those packages, put an
// example in testdata, and run "make generate" to bring docs/lint.md up to date.
// For a new kind of input, add a package like them, list it in [Families], and
// call it from document.go.
package lint

import (
	"cmp"
	"io"
	"path/filepath"
	"slices"

	"github.com/hookhealth/hookhealth/controller/lifecycle"
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/builtin"
	"github.com/hookhealth/hookhealth/internal/kube/crd"
	"github.com/hookhealth/hookhealth/internal/kube/kinds"
	"github.com/hookhealth/hookhealth/internal/kube/kustomize"
	"github.com/hookhealth/hookhealth/internal/lint/finding"
	"github.com/hookhealth/hookhealth/internal/lint/manifest"
	"github.com/hookhealth/hookhealth/internal/lint/override"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/lint/rulefile"
	"github.com/hookhealth/hookhealth/internal/lint/schema"
	"github.com/hookhealth/hookhealth/internal/parallel"
	"github.com/hookhealth/hookhealth/internal/plan"
)

// Options says what is true of the cluster.
type Options struct {
	Version argocd.Version
	// AssumesVersion is set if the user gave no version, for [Linter.DependsOnVersion].
	AssumesVersion bool
	// Source, if it is set, says which Lua checks Argo CD ships, in place of the table.
	Source *builtin.Source
	// Admission is set if hookhealth's admission layer, and so its bundle, is
	// installed.
	Admission bool
	// KeepJobs and ServerSideDiff are the controller's, as in [lifecycle.Policy].
	KeepJobs       lifecycle.KeepJobs
	ServerSideDiff bool
	// Disabled lists rules by ID.
	Disabled []string
	// PassOver, if it is set, picks the files in a folder that are not to be read.
	PassOver func(name string) bool

	// OneApplication takes all the input for one Application, and not each folder.
	OneApplication bool
	// Destination is the namespace of the objects that name none, if it is known.
	Destination string
	// Config, if it is set, is an argocd-cm to go by. It is not itself linted.
	Config argocd.Customizations
	// Layered, if it is set, is the argocd-cm that several files of the input make together.
	Layered argocd.Customizations
}

// A Linter gathers input. Rules that need several objects run at the end.
type Linter struct {
	cluster rule.Cluster
	options Options

	// report has the findings of the rules that need only one document.
	report finding.Report
	// folders has the objects in each folder, which are taken for one Application.
	folders map[string][]manifest.Summary
	// manifests has the same objects in the order in which they were read, for a plan.
	manifests []plan.Manifest
	// customizations has every argocd-cm, in whichever folder.
	customizations []argocd.Customizations
	// checks has the check in every rule file, in whichever folder.
	checks []rulefile.Summary
	// scripts has the scripts of every argocd-cm.
	scripts []override.Custom
	// fluxKinds has the kinds that Flux's healthCheckExprs cover, since --rules takes those too.
	fluxKinds []health.GroupKind
	// crds has every CRD, in whichever folder, and pending the checks that wait for them.
	crds    crd.Set
	pending [][]pendingCheck
	// added has the paths of the files that have been read.
	added          map[string]bool
	kustomizations kustomize.Index
	// unlisted has the manifests that a kustomization left out when their folder was walked.
	unlisted []string
	// checked has those of the added files that held something to check.
	checked   map[string]bool
	unchecked []Unchecked
	// oldest is given the same input as the oldest Argo CD, if the version is only assumed.
	oldest *Linter
}

// New returns a linter with no input.
func New(options Options) *Linter {
	l := &Linter{
		cluster: rule.Cluster{
			Version:        options.Version,
			ArgoCDSource:   options.Source,
			Admission:      options.Admission,
			KeepJobs:       options.KeepJobs,
			ServerSideDiff: options.ServerSideDiff,
			Layered:        options.Layered,
		},
		options: options,
		folders: map[string][]manifest.Summary{},
		crds:    crd.Set{},
		added:   map[string]bool{},
		checked: map[string]bool{},
	}
	if options.AssumesVersion {
		options.Version, options.AssumesVersion = argocd.Oldest(), false
		l.oldest = New(options)
	}
	if options.Config != nil {
		l.customizations = append(l.customizations, options.Config)
	}
	return l
}

// Add lints one stream, on every core. With an error it adds nothing.
func (l *Linter) Add(name string, r io.Reader) error {
	all, err := l.checkStream(name, kustomize.Plain, r)
	if err != nil {
		return err
	}
	l.keep(name, all)
	return nil
}

// keep adds what came of one stream.
func (l *Linter) keep(name string, all outcome) {
	if l.oldest != nil {
		l.oldest.keep(name, *all.onOldest)
	}
	l.fluxKinds = append(l.fluxKinds, all.fluxKinds...)
	if all.isEmpty() {
		l.report.Skipped++
		return
	}
	l.report.Checked++
	// A kustomization is an object, but only names the files that hold the manifests.
	if !kustomize.IsKustomization(name) || len(all.customizations)+len(all.findings) > 0 {
		l.checked[identity(name)] = true
	}
	l.report.Findings = append(l.report.Findings, l.enabled(all.findings)...)
	l.customizations = append(l.customizations, all.customizations...)
	l.checks = append(l.checks, all.checks...)
	l.scripts = append(l.scripts, all.scripts...)
	l.pending = append(l.pending, all.pending)
	for _, definition := range all.crds {
		l.crds.Add(definition)
	}
	folder := filepath.Dir(name)
	if l.options.OneApplication {
		folder = ""
		l.manifests = append(l.manifests, all.manifests...)
	}
	l.folders[folder] = append(l.folders[folder], all.objects...)
}

// Report returns the findings, in order of file and line.
func (l *Linter) Report() finding.Report {
	// The list is never nil, so that JSON shows no findings as [].
	findings := append([]finding.Finding{}, l.report.Findings...)
	customs := slices.Clone(l.scripts)
	ruleKinds := slices.Clone(l.fluxKinds)
	for _, check := range l.checks {
		if custom, ok := check.Custom(); ok {
			customs = append(customs, custom)
			ruleKinds = append(ruleKinds, custom.Kind)
		}
	}
	findings = append(findings, l.enabled(l.checkPending())...)
	findings = append(findings, l.enabled(override.Check(l.cluster, customs))...)
	findings = append(findings, l.enabled(l.checkApplications(ruleKinds))...)
	findings = append(findings, l.enabled(rulefile.CheckTogether(l.checks, l.customizations))...)
	slices.SortStableFunc(findings, func(a, b finding.Finding) int {
		return cmp.Or(
			cmp.Compare(a.File, b.File),
			cmp.Compare(a.Line, b.Line),
			cmp.Compare(a.Column, b.Column),
			cmp.Compare(a.Rule, b.Rule),
		)
	})

	report := l.report
	report.Findings = slices.Compact(findings)
	report.Unlisted = l.leftOut()
	return report
}

// checkPending runs each file's checks in turn, since they share its documents, and the
// files in parallel.
func (l *Linter) checkPending() []finding.Finding {
	isInInput := map[health.GroupKind]bool{}
	for _, objects := range l.folders {
		for _, object := range objects {
			isInInput[object.Kind] = true
		}
	}
	known := schema.Known{CRDs: l.crds, Exists: func(gk health.GroupKind) bool {
		shipped, isShipped := l.cluster.Builtin().Lookup(gk)
		return isInInput[gk] || kinds.IsBuiltin(gk) || (isShipped && shipped.GroupKind == gk)
	}}
	checkFile := func(checks []pendingCheck) (findings []finding.Finding) {
		for _, check := range checks {
			findings = append(findings, check(known)...)
		}
		return findings
	}
	return slices.Concat(slices.Collect(parallel.Map(slices.Values(l.pending), checkFile))...)
}

// enabled drops the findings of the rules that the options switch off.
func (l *Linter) enabled(findings []finding.Finding) []finding.Finding {
	return slices.DeleteFunc(findings, func(f finding.Finding) bool {
		return slices.Contains(l.options.Disabled, f.Rule)
	})
}
