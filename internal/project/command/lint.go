package command

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/report"
	"github.com/hookhealth/hookhealth/internal/suggest"
	"github.com/hookhealth/hookhealth/internal/yamlfile/input"
)

// Lint reports the findings in some paths. With allowUnrelated, it passes if there is nothing to check.
func (r Run) Lint(names []string, allowUnrelated bool) error {
	_, err := r.lint(names, allowUnrelated, lintScope{})
	return err
}

// A lintScope is what check leaves to lint. The zero value is everything.
type lintScope struct {
	// hasApps is set if Applications have been judged. Their files are in rendered, and their kinds in kinds.
	hasApps  bool
	rendered []string
	kinds    lint.Kinds
	// isWanted and isNew, unless they are nil, choose the files and the findings that bear on a change.
	isWanted func(file string) bool
	isNew    func(finding.Finding) bool
}

// lint returns its findings too.
func (r Run) lint(names []string, allowUnrelated bool, scope lintScope) ([]finding.Finding, error) {
	isWholeProject := r.Project != nil && len(names) == 0
	options, err := r.lintOptions()
	options.Elsewhere = scope.kinds
	if err == nil && len(names) == 0 {
		names, err = r.pathsToLint()
	}
	if err != nil {
		return nil, err
	}
	if err := r.fitToConfig(names, &options); err != nil {
		return nil, err
	}
	paths := r.list(names, options.Version)
	isFixture := func(f *kube.File) bool { return isWholeProject && f.IsFound && r.Project.IsFixture(f.Name) }
	isRendered := map[string]bool{}
	for _, file := range scope.rendered {
		isRendered[input.Identity(file)] = true
	}
	var samples []string
	isLeftOut := func(f *kube.File) bool {
		switch {
		case isFixture(f) || r.Config.Covers(f.Name) || r.Rules.Covers(f.Name):
			return isFixture(f)
		case scope.isWanted != nil && !scope.isWanted(f.Name), isRendered[input.Identity(f.Name)]:
			return true
		case !scope.hasApps:
			return false
		}
		folder := r.Project.SampleFolder(f.Name)
		if folder != "" && !slices.Contains(samples, folder) {
			samples = append(samples, folder)
		}
		return folder != ""
	}
	for i := range paths {
		paths[i].Files = slices.DeleteFunc(paths[i].Files, isLeftOut)
	}
	if samples != nil {
		r.Notef("left out what no Application renders in %s; list a folder under lint.paths to include it", suggest.Some(samples, 3))
	}
	in := r.readManifests(paths, options)
	if in.isUnreadable && in.Checked == 0 {
		return nil, errReported
	}
	in.Findings = options.Findings(in.facts)
	result := in.Report
	var gaps []string
	if scope.isNew != nil {
		result.Findings = slices.DeleteFunc(slices.Clone(in.Findings), func(f finding.Finding) bool { return !scope.isNew(f) })
		in.Skipped = 0 // A count of a few folders says nothing.
	} else if !scope.hasApps {
		gaps = r.gaps(paths, in, allowUnrelated)
	}
	// An empty list of findings would read as a pass.
	if len(in.checked) > 0 || len(gaps) == 0 {
		if err := report.Findings(r.Stdout, result, r.Format); err != nil {
			return nil, err
		}
	}
	r.noteDoubts(in)
	r.Note(gaps...)
	if in.isUnreadable || len(gaps) > 0 {
		return result.Findings, errReported
	}
	return result.Findings, findingsIf(result.Fails())
}

// repeats reports whether a finding is one of lint's. One in the config may have come through a chart.
func (r Run) repeats(f finding.Finding, linted []finding.Finding) bool {
	return slices.ContainsFunc(linted, func(l finding.Finding) bool {
		isAlike := l.Rule == f.Rule && strings.HasPrefix(f.Message, l.Message)
		return isAlike && (input.Identity(l.File) == input.Identity(f.File) || r.Config.Covers(l.File))
	})
}

func (r Run) lintOptions() (lint.Options, error) {
	for _, id := range r.Disable.Value {
		if err := lint.CheckID(id); err != nil {
			return lint.Options{}, fmt.Errorf("%s: %w", r.Disable, err)
		}
	}
	argo, err := r.argoCD()
	if argo.source == nil {
		r.noteUnknownVersion(argo.Version)
	}
	argo.HasBundle = r.Admission.Value
	cluster := rule.Cluster{Instance: argo.Instance, KeepJobs: r.KeepJobs.Value, ServerSideDiff: r.ServerSideDiff.Value}
	return lint.Options{Cluster: cluster, Disabled: r.Disable.Value}, err
}

// pathsToLint is for when none is named. A config that is given takes the place of the project's.
func (r Run) pathsToLint() ([]string, error) {
	config := r.Config
	config.Value = slices.DeleteFunc(slices.Clone(config.Value), func(path string) bool { return path == "" || path == input.StdinPath })
	if r.Project == nil {
		return append(config.Value, "."), nil
	}
	p := *r.Project
	p.Config = config
	return p.PathsToLint()
}

// fitToConfig has some paths judged as they would be beside the config.
func (r Run) fitToConfig(paths []string, options *lint.Options) error {
	if err := r.checkStdinIsFree(paths, "manifests"); err != nil {
		return err
	}
	unlinted := slices.DeleteFunc(slices.Clone(r.Config.Value), func(config string) bool {
		return config != input.StdinPath && input.IsWithin(config, paths)
	})
	lintsConfig, isLayered := len(unlinted) < len(r.Config.Value), len(r.Config.Value) > 1
	if lintsConfig && !isLayered && !r.Config.IsGiven() {
		return nil
	}
	source, err := r.configSource()
	if source == nil && (err == nil || r.Config.IsGiven()) {
		return err
	}
	var config argocd.Customizations
	if err == nil {
		config, err = source.Load()
	}
	if lintsConfig && isLayered {
		options.Layered = config
	}
	// A config that cannot be loaded must not stop lint, which may be about to say why.
	switch {
	case err == nil && len(unlinted) > 0:
		options.Config = config
	case err == nil, lintsConfig:
	case r.Config.IsGiven():
		return err
	default:
		r.Notef("the config of %s is left out: %v", r.Project.File, err)
	}
	return nil
}

// gaps says where there was nothing to check, and what to do. Each folder counts by itself,
// since a config beside a folder of charts says nothing about those.
func (r Run) gaps(paths []kube.Path, in *manifests, allowUnrelated bool) (gaps []string) {
	const advice = "name a file or folder that holds rendered manifests, argocd-cm or rules"
	for _, path := range paths {
		switch render := path.RenderCommand(); {
		case !path.IsFolder, path.Shares, slices.ContainsFunc(path.Files, func(f *kube.File) bool { return in.checked[f] }):
		case r.Rules.Covers(path.Name):
			// A project's folder of rules may be empty, or hold only Flux's checks.
		case render != "":
			gaps = append(gaps, fmt.Sprintf("nothing to check in %s, since lint does not render; run: %s | hookhealth lint -", path.Name, render))
		case !allowUnrelated:
			gaps = append(gaps, fmt.Sprintf("nothing to check in %s; %s", path.Name, advice))
		}
	}
	if len(gaps) == 0 && len(in.checked) == 0 && !allowUnrelated {
		return []string{"nothing to check; " + advice}
	}
	return gaps
}
