package lint

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/internal/kube/kustomize"
	"github.com/hookhealth/hookhealth/internal/lint/finding"
	"github.com/hookhealth/hookhealth/internal/lint/keys"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
	"github.com/hookhealth/hookhealth/internal/yamlfile/input"
)

// AddPath lints a file, which must be readable, or the files under a folder.
func (l *Linter) AddPath(path string) error {
	folder := input.Walk([]string{path}, input.NodeModules)[path]
	if folder == nil {
		return l.addFile(path, l.kustomizations.Use(path))
	}
	l.report.Unfollowed = append(l.report.Unfollowed, folder.Notes...)
	names := folder.YAMLAndJSON()
	if l.options.PassOver != nil {
		names = slices.DeleteFunc(names, l.options.PassOver)
	}
	for _, name := range names {
		l.kustomizations.ReadAround(name)
	}
	errs := slices.Clone(folder.Errs)
	for _, name := range names {
		errs = append(errs, l.addFound(name))
	}
	if !slices.ContainsFunc(names, func(name string) bool { return l.checked[identity(name)] }) {
		l.unchecked = append(l.unchecked, Unchecked{Folder: path, Render: renderCommand(names)})
	}
	return errors.Join(errs...)
}

// identity is the same for a file by whichever links its folder is reached. A link to
// a file counts apart, since it makes that file a part of another folder.
func identity(name string) string {
	return filepath.Join(input.RealPath(filepath.Dir(name)), filepath.Base(name))
}

func (l *Linter) addFile(name string, use kustomize.Use) error {
	if l.added[identity(name)] {
		return nil
	}
	all, err := l.checkFile(name, use)
	if err != nil {
		return err
	}
	l.keep(name, all)
	l.added[identity(name)] = true
	return nil
}

func (l *Linter) checkFile(name string, use kustomize.Use) (outcome, error) {
	file, err := os.Open(name)
	if err != nil {
		return outcome{}, yamlfile.FileError(name, err)
	}
	defer file.Close()
	return l.checkStream(name, use, file)
}

// isManifest is false for a rule file and for any form of argocd-cm, whose faults
// hold however it reaches the cluster.
func (l *Linter) isManifest(name string) bool {
	all, err := l.checkFile(name, kustomize.Unlisted)
	return err == nil && len(all.objects) > 0 && len(all.customizations) == 0
}

// leftOut returns the unlisted files that the user has not named either.
func (l *Linter) leftOut() []string {
	names := slices.Compact(slices.Sorted(slices.Values(l.unlisted)))
	return slices.DeleteFunc(names, func(name string) bool { return l.added[identity(name)] })
}

// addFound lints a file that the user did not name. Folders hold all sorts of
// YAML, so a file that cannot be parsed is skipped unless a rule objects to it.
func (l *Linter) addFound(name string) error {
	if !isRegularFile(name) || isChartTemplate(name) {
		l.report.Skipped++
		return nil
	}
	use := l.kustomizations.Use(name)
	if use == kustomize.Unlisted && l.isManifest(name) {
		l.unlisted = append(l.unlisted, name)
		return nil
	}
	err := l.addFile(name, use)
	if err == nil {
		return nil
	}
	fault, isInYAML := errors.AsType[*yamlfile.Error](err)
	if !isInYAML {
		return err
	}
	// What is left of one Application would give a plan that misleads.
	if l.options.OneApplication && use != kustomize.Unlisted && keys.LooksLikeObject(textOf(name)) {
		return err
	}
	findings := l.enabled(checkUnreadable(name, use, fault))
	if len(findings) == 0 {
		l.report.Skipped++
		return nil
	}
	l.report.Checked++
	l.checked[identity(name)] = true
	l.report.Findings = append(l.report.Findings, findings...)
	if l.oldest != nil {
		l.oldest.report.Findings = append(l.oldest.report.Findings, findings...)
	}
	return nil
}

func isRegularFile(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.Mode().IsRegular()
}

// skipMarker has Argo CD pass over a file that only looks like a manifest.
const skipMarker = "+argocd:skip-file-rendering"

func checkUnreadable(name string, use kustomize.Use, fault *yamlfile.Error) []finding.Finding {
	text := textOf(name)
	if isTemplate(text) {
		return nil
	}
	isLeftOut := use == kustomize.Unlisted || strings.Contains(text, skipMarker)
	return keys.CheckUnreadable(keys.UnreadableFile{Name: name, Text: text, Fault: fault, IsLeftOut: isLeftOut})
}

// textOf returns "" for a file that cannot be read, which is then skipped.
func textOf(name string) string {
	content, _ := yamlfile.ReadBytes(name)
	// A carriage return alone ends a line in YAML, and not in a regular expression.
	return strings.ReplaceAll(yamlfile.Text(content), "\r", "\n")
}
