// Package lint finds broken customizations in argocd-cm, faults in rule files, and
// doomed hooks in rendered manifests. It reads no file: values go in, and findings come out.
//
// Give each document to [Options.Read], and the sum of their [Facts] to [Options.Findings].
// The rules are in the packages below this one:
//
//   - keys checks the keys and values of argocd-cm.
//   - installer checks the file that they are kept in, such as Helm values.
//   - script checks health scripts.
//   - rulefile checks the rule files that scripts are compiled from.
//   - schema checks both, and ignore lists, against the CRDs.
//   - override checks both against the checks that Argo CD ships.
//   - manifest checks objects, one at a time and as a whole Application.
//   - deadlock checks what they need from each other against the order of a sync.
//   - settings finds the options, annotations and fields that Argo CD passes over.
//   - repository checks what only a whole repository shows. Package gitops runs those.
//   - review checks what a change will do in a cluster. Package gitops runs those too.
//
// docs/contributing.md says how to add a rule.
package lint

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/kube/crd"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/kube/kinds"
	"github.com/hookhealth/hookhealth/internal/lint/deadlock"
	"github.com/hookhealth/hookhealth/internal/lint/installer"
	"github.com/hookhealth/hookhealth/internal/lint/keys"
	"github.com/hookhealth/hookhealth/internal/lint/manifest"
	"github.com/hookhealth/hookhealth/internal/lint/override"
	"github.com/hookhealth/hookhealth/internal/lint/repository"
	"github.com/hookhealth/hookhealth/internal/lint/review"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/lint/rulefile"
	"github.com/hookhealth/hookhealth/internal/lint/schema"
	"github.com/hookhealth/hookhealth/internal/lint/script"
	"github.com/hookhealth/hookhealth/internal/lint/settings"
	"github.com/hookhealth/hookhealth/internal/machine/parallel"
	"github.com/hookhealth/hookhealth/internal/plan/change"
	"github.com/hookhealth/hookhealth/internal/plan/order"
	"github.com/hookhealth/hookhealth/internal/suggest"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// Options says what is true of the cluster, and which rules run.
type Options struct {
	// Cluster may have a Config to go by, which is not itself linted.
	rule.Cluster
	// Disabled lists rules by ID.
	Disabled []string
	// Application, if it is set, is the one that all the objects belong to. Otherwise
	// each folder is taken for one.
	Application *argocd.Application
	// IsRoot is set if the objects are the first of a repository, which no Application syncs.
	IsRoot bool
	// Elsewhere has the kinds of the repository's other manifests.
	Elsewhere Kinds
	// Live has what that Application has synced before, if anything, and Pruned those objects that this sync deletes.
	Live   Facts
	Pruned map[kube.ID]bool
}

// OnOldest returns the options for the oldest Argo CD, which shows whether an assumed version matters.
func (o Options) OnOldest() Options {
	o.Version = argocd.Oldest()
	return o
}

// owner returns the Application, unless that has no source and so only says that some files belong together.
func (o Options) owner() *argocd.Application {
	if o.Application == nil || o.Application.Sources() == nil {
		return nil
	}
	return o.Application
}

// Kinds is what some manifests show of the kinds in a cluster. The zero value has none.
type Kinds struct {
	crds crd.Set
	used map[health.GroupKind]bool
}

// KindsOf returns the kinds that some documents define or use.
func KindsOf(all ...Facts) Kinds {
	k := Kinds{crds: crd.Set{}, used: map[health.GroupKind]bool{}}
	for _, f := range all {
		for _, definition := range f.crds {
			k.crds.Add(definition)
		}
		for _, object := range f.objects {
			k.used[object.Kind] = true
		}
	}
	return k
}

// CRDs returns the definitions, which must not be changed.
func (k Kinds) CRDs() crd.Set { return k.crds }

// Scope reports whether a kind's objects have no namespace, and whether that is known.
func (k Kinds) Scope(gk health.GroupKind) (isClusterScoped, isKnown bool) {
	if definitions := k.crds[gk]; len(definitions) > 0 {
		return definitions[0].IsClusterScoped, true
	}
	return kinds.IsClusterScoped(gk), kinds.IsClusterScoped(gk) || kinds.IsBuiltin(gk)
}

// Findings runs the rules that need several documents, and returns the findings of all in
// order of file and line. The list is never nil, so that JSON shows an empty one as [].
func (o Options) Findings(f Facts) []finding.Finding {
	configs := f.configs
	if o.Config != nil {
		configs = append([]argocd.Customizations{o.Config}, configs...)
	}
	o.Config = argocd.Join(configs...)
	customs, ruleKinds := slices.Clone(f.scripts), slices.Clone(f.fluxKinds)
	for _, check := range f.checks {
		if custom, ok := check.Custom(); ok {
			customs, ruleKinds = append(customs, custom), append(ruleKinds, custom.Kind)
		}
	}
	findings := o.enabled(slices.Concat(f.findings, o.checkPending(f), override.Check(o.Cluster, customs),
		o.checkApplications(f.objects, ruleKinds), rulefile.CheckTogether(f.checks, configs)))
	slices.SortStableFunc(findings, finding.Compare)
	return append([]finding.Finding{}, slices.CompactFunc(findings, finding.Equal)...)
}

// checkPending runs the checks of each document in turn, and the documents in parallel.
func (o Options) checkPending(f Facts) []finding.Finding {
	if len(f.pending) == 0 {
		return nil
	}
	own := KindsOf(f)
	known := schema.Known{CRDs: crd.Set{}, Exists: func(gk health.GroupKind) bool {
		shipped, isShipped := o.Catalog().Lookup(gk)
		return own.used[gk] || o.Elsewhere.used[gk] || kinds.IsBuiltin(gk) || (isShipped && shipped.GroupKind == gk)
	}}
	maps.Copy(known.CRDs, o.Elsewhere.crds)
	maps.Copy(known.CRDs, own.crds)
	checkDocument := func(checks []pendingCheck) (findings []finding.Finding) {
		for _, check := range checks {
			findings = append(findings, check(known)...)
		}
		return findings
	}
	return slices.Concat(slices.Collect(parallel.Map(slices.Values(f.pending), checkDocument))...)
}

// enabled drops the findings of the rules that the options switch off.
func (o Options) enabled(findings []finding.Finding) []finding.Finding {
	return slices.DeleteFunc(findings, func(f finding.Finding) bool { return slices.Contains(o.Disabled, f.Rule) })
}

// checkApplications runs the rules about several objects.
func (o Options) checkApplications(objects []manifest.Summary, ruleKinds []health.GroupKind) []finding.Finding {
	app := manifest.Application{Cluster: o.Cluster, RuleKinds: ruleKinds, IsRoot: o.IsRoot}
	if o.Application != nil {
		app.IsWhole, app.Owner, app.Destination = true, o.owner(), o.Application.Spec.Destination.Namespace
		app.Objects, app.Replaced = splitReplaced(objects, app.Destination)
		app.IsAlone, app.Live, app.Pruned = true, o.Live.objects, o.Pruned
		return manifest.CheckApplication(app)
	}
	folders, below := map[string][]manifest.Summary{}, map[string][]manifest.Summary{}
	for _, object := range objects {
		folder := filepath.Dir(object.Pos.File)
		folders[folder] = append(folders[folder], object)
	}
	var findings []finding.Finding
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		app.Objects, app.Replaced, app.IsAlone = folders[folder], replacedInFile(folders[folder]), len(folders) == 1
		findings = append(findings, manifest.CheckApplication(app)...)
		if parent := filepath.Dir(folder); parent != folder && folders[parent] != nil {
			below[parent] = append(below[parent], app.Objects...)
		}
	}
	// A subfolder is as often an Application of its own, so these are only notes.
	isKnown := spotsOf(findings)
	for _, parent := range slices.Sorted(maps.Keys(below)) {
		app.Objects = slices.Concat(folders[parent], below[parent])
		for _, f := range manifest.CheckDeadlocks(app) {
			if at := (spot{f.Rule, f.Pos()}); !isKnown[at] {
				isKnown[at], f.Severity = true, finding.Note
				findings = append(findings, f)
			}
		}
	}
	return findings
}

// splitReplaced sets apart the manifests that Argo CD drops for a later one of the same name.
func splitReplaced(summaries []manifest.Summary, destination string) (used, replaced []manifest.Summary) {
	objects := make([]*order.Object, len(summaries))
	for i, summary := range summaries {
		objects[i] = summary.Object
	}
	_, replacedBy := order.Distinct(objects, destination)
	for _, summary := range summaries {
		if replacedBy[summary.Object] == nil {
			used = append(used, summary)
		} else {
			replaced = append(replaced, summary)
		}
	}
	return used, replaced
}

// replacedInFile looks within each file, since two files of a folder are often one for each cluster.
func replacedInFile(summaries []manifest.Summary) (all []manifest.Summary) {
	files := map[string][]manifest.Summary{}
	for _, summary := range summaries {
		files[summary.Pos.File] = append(files[summary.Pos.File], summary)
	}
	for _, inFile := range files {
		_, replaced := splitReplaced(inFile, "")
		all = append(all, replaced...)
	}
	return all
}

// A spot is a rule at a place, whatever the words of its finding.
type spot struct {
	rule string
	pos  yamlfile.Pos
}

func spotsOf(findings []finding.Finding) map[spot]bool {
	spots := map[spot]bool{}
	for _, f := range findings {
		spots[spot{f.Rule, f.Pos()}] = true
	}
	return spots
}

// FailAlike reports whether two lists have their errors and warnings in the same places.
func FailAlike(a, b []finding.Finding) bool {
	failures := func(findings []finding.Finding) map[spot]bool {
		return spotsOf(slices.DeleteFunc(slices.Clone(findings), func(f finding.Finding) bool { return f.Severity == finding.Note }))
	}
	return maps.Equal(failures(a), failures(b))
}

// Families returns every rule, with the families in the order of the manual.
func Families() []rule.Family {
	return []rule.Family{
		keys.Family, installer.Family, script.Family, rulefile.Family, schema.Family, override.Family, manifest.Family, deadlock.Family,
		settings.Family, repository.Family, review.Family,
	}
}

// StopOf returns how a finding ends the sync of its object. Only an error is sure to.
func StopOf(f finding.Finding) change.Stop {
	if f.Severity != finding.Error {
		return change.Stop{}
	}
	for _, r := range slices.Concat(manifest.Family.Table(), deadlock.Family.Table()) {
		if r.ID == f.Rule {
			return r.Stop
		}
	}
	return change.Stop{}
}

// CheckID refuses an ID that no rule has, or has had: project files still switch off fails-open.
func CheckID(id string) error {
	var ids []string
	for _, family := range Families() {
		for _, r := range family.Table() {
			ids = append(ids, r.ID)
		}
	}
	if slices.Contains(ids, id) || id == "fails-open" {
		return nil
	}
	return fmt.Errorf("unknown rule %q; %s", id, suggest.From(id, ids))
}
