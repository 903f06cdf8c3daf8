package gitops

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/internal/gitops/render"
	"github.com/hookhealth/hookhealth/internal/gitops/source"
	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/kube/redact"
	"github.com/hookhealth/hookhealth/internal/lint"
	"github.com/hookhealth/hookhealth/internal/lint/repository"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/suggest"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
	"github.com/hookhealth/hookhealth/internal/yamlfile/input"
)

// A report gathers findings, and makes one of a fault that several Applications share.
type report struct {
	lint.Options
	places *places
	faults []*fault
	known  map[string]*fault
	// count has how often each Application has had a finding at each place.
	count map[countKey]int
	// notes has the failures whose findings are switched off.
	notes []string
	// admit may turn a finding away, or make it milder.
	admit func(*node, *finding.Finding) bool
}

type fault struct {
	finding.Finding
	others []string
}

type countKey struct {
	*node
	place string
}

func (r *Reader) newReport() *report {
	return &report{
		Options: r.Lint, places: &places{files: map[string][]written{}, onDisk: r.store.OnDisk},
		known: map[string]*fault{}, count: map[countKey]int{},
		admit: func(*node, *finding.Finding) bool { return true },
	}
}

// addOwn adds what a node shows by itself, and reports whether the oldest Argo CD would differ.
func (r *report) addOwn(n *node, elsewhere lint.Kinds) (dependsOnVersion bool) {
	r.addFailure(n)
	options := r.Options
	options.Application, options.Elsewhere, options.Live, options.Pruned = n.app, elsewhere, n.live, n.pruned
	options.IsRoot = n.app == nil
	findings := options.Findings(n.facts)
	r.add(n, n, slices.Concat(findings, n.findings))
	return options.Version.IsAssumed() && !lint.FailAlike(findings, options.OnOldest().Findings(n.onOldest))
}

func (r *report) addFailure(n *node) {
	if n.State != Failed {
		return
	}
	failure, holder := r.failureOf(n)
	if r.add(n, holder, rule.Check(repository.Family, failure)) == 0 {
		r.notes = append(r.notes, fmt.Sprintf("%s cannot be rendered: %s; to leave it out, list it under apps.skip", n.subject(), n.Reason))
	}
}

// failureOf places a node's error in a file that it names, or else in the manifest that holder has for the node.
func (r *report) failureOf(n *node) (failure repository.Failure, holder *node) {
	failure = repository.Failure{Subject: n.subject(), Cause: n.Reason, IsMissing: source.IsMissing(n.err)}
	if n.isRoot() && !failure.IsMissing {
		failure.Fix = "correct that, or if it only lacks values, start from an Application that gives them"
	}
	isEditable := func(file string) bool {
		return input.IsRegular(r.places.onDisk(file)) || input.IsLink(r.places.onDisk(file))
	}
	if placed, isPlaced := errors.AsType[render.PlacedError](n.err); isPlaced && isEditable(placed.File) {
		failure.At, failure.Cause = r.places.first(placed.File, placed.Written), redact.Text(placed.Err.Error())
		return failure, nil
	}
	if fault, isInFile := errors.AsType[*yamlfile.Error](n.err); isInFile && isEditable(fault.Pos.File) {
		failure.At.Pos, failure.Cause, failure.Fix = fault.Pos, redact.Text(fault.Problem), cmp.Or(fault.Fix, failure.Fix)
		return failure, nil
	}
	if n.isRoot() {
		failure.At.File = n.Name
		return failure, nil
	}
	var field *yamlfile.Node
	if fault, isInField := errors.AsType[render.FieldError](n.err); isInField && fault.Written != "" {
		field = findIn(n.manifest().Get("spec"), func(f *yamlfile.Node) bool { return f.Text() == fault.Written && f.Key() != "namespace" })
	}
	if wrong, isOfType := errors.AsType[kube.TypeError](n.err); isOfType && wrong.Want == "string" && len(wrong.Path) > 0 {
		field = findIn(n.manifest(), func(f *yamlfile.Node) bool { return f.Key() == wrong.Path[len(wrong.Path)-1] && !f.IsString() })
		failure.Fix = `write it as a string: in quotes, or after a "|" if it has several lines`
	}
	failure.At = n.definition.At(cmp.Or(field, n.manifest().Get("metadata", "name")))
	return failure, n.holder
}

// findIn returns the first node under another that passes a test, or nil.
func findIn(n *yamlfile.Node, passes func(*yamlfile.Node) bool) *yamlfile.Node {
	for _, child := range slices.Concat(n.Fields(), n.Items()) {
		if passes(child) {
			return child
		}
		if found := findIn(child, passes); found != nil {
			return found
		}
	}
	return nil
}

// add takes the findings of a node, which point into the rendering of holder. It counts those that are not switched off.
func (r *report) add(n, holder *node, findings []finding.Finding) (taken int) {
	for _, f := range findings {
		placed, where, isOn := r.places.place(f, holder)
		if !isOn || slices.Contains(r.Disabled, f.Rule) {
			continue
		}
		if taken++; n.app != nil || !n.isRoot() {
			placed.Application = n.Name
		}
		if !r.admit(n, &placed) {
			continue
		}
		where = fmt.Sprint(f.Rule, placed.Severity, where)
		// The line of a template gives each Application its own names, but the same fault.
		if holder != n {
			where += strings.ReplaceAll(f.Message, n.subject(), "")
		}
		r.count[countKey{n, where}]++
		key := fmt.Sprint(where, " ", r.count[countKey{n, where}])
		if first := r.known[key]; first == nil {
			r.known[key] = &fault{Finding: placed}
			r.faults = append(r.faults, r.known[key])
		} else if first.Application == "" {
			first.Application = placed.Application
		} else if placed.Application != "" {
			first.others = append(first.others, n.Name)
		}
	}
	return taken
}

// findings is never nil, so that JSON shows none as [].
func (r *report) findings() []finding.Finding {
	findings := make([]finding.Finding, len(r.faults))
	for i, f := range r.faults {
		findings[i] = f.Finding
		if all := distinct(append(f.others, f.Application)); len(all) > 1 {
			findings[i].Applications = all
			findings[i].Message += fmt.Sprintf(" (in %d Applications: %s)", len(all), suggest.Some(all, 3))
		}
	}
	slices.SortStableFunc(findings, finding.Compare)
	return findings
}
