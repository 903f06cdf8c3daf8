package lint

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/hookhealth/hookhealth/internal/finding"
	"github.com/hookhealth/hookhealth/internal/input"
	"github.com/hookhealth/hookhealth/internal/lint/keys"
	"github.com/hookhealth/hookhealth/internal/lint/kustomize"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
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
	return checkStream(l.cluster, name, use, file)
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
// YAML, so a file that cannot be read is skipped unless a rule objects to it.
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
	// What is left of one Application would give a plan that misleads.
	if l.options.OneApplication && use != kustomize.Unlisted && keys.LooksLikeObject(textOf(name)) {
		return err
	}
	findings := l.enabled(checkUnreadable(name, err))
	if len(findings) == 0 {
		l.report.Skipped++
		return nil
	}
	l.report.Checked++
	l.report.Findings = append(l.report.Findings, findings...)
	return nil
}

func isRegularFile(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.Mode().IsRegular()
}

func checkUnreadable(name string, err error) []finding.Finding {
	fault, isInYAML := errors.AsType[*yamlfile.Error](err)
	if !isInYAML {
		return nil
	}
	text := textOf(name)
	if templateAction.MatchString(text) {
		return nil
	}
	return keys.CheckUnreadable(keys.UnreadableFile{Name: name, Text: text, Fault: fault})
}

// templateAction matches the placeholders of Helm, Jinja and envsubst.
var templateAction = regexp.MustCompile(`\{\{-?\s*[.$A-Za-z/]|\{%|\$\{`)

// isChartTemplate reports whether a file is under a folder named templates, and
// either that folder is a chart's or the file has placeholders.
func isChartTemplate(name string) bool {
	for dir := filepath.Dir(name); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if filepath.Base(dir) != "templates" {
			continue
		}
		_, err := os.Stat(filepath.Join(filepath.Dir(dir), "Chart.yaml"))
		if err == nil || templateAction.MatchString(textOf(name)) {
			return true
		}
	}
	return false
}

// textOf returns "" for a file that cannot be read, which is then skipped.
func textOf(name string) string {
	content, _ := yamlfile.ReadBytes(name)
	return yamlfile.Text(content)
}
