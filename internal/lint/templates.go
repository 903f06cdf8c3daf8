package lint

import (
	"os"
	"path/filepath"
	"regexp"

	"github.com/hookhealth/hookhealth/internal/kube/kustomize"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

var (
	// templateAction matches the placeholders of Helm, Jinja, ERB and Terraform, and the usual ones of sed.
	templateAction = regexp.MustCompile(`\{\{-?\s*[.$A-Za-z/]|\{%|<%|%\{~?\s*(if|for)\b|@[A-Z_]+@|%[A-Z_]{3,}%`)
	variable       = regexp.MustCompile(`\$\{[^}]*\}`)
	variableLine   = regexp.MustCompile(`(?m)^[ \t]*\$[{A-Za-z_].*$`)
)

// isTemplate reports whether text that is not valid YAML may be so once it is rendered. The
// variables of envsubst are also those of any shell script, so they count only if they are the fault.
func isTemplate(text string) bool {
	if templateAction.MatchString(text) {
		return true
	}
	filled := variable.ReplaceAllString(variableLine.ReplaceAllString(text, ""), "x")
	_, err := yamlfile.Parse("", []byte(filled))
	return filled != text && err == nil
}

// isChartTemplate reports whether a file is under a folder named templates, and
// either that folder is a chart's or the file has placeholders.
func isChartTemplate(name string) bool {
	for dir := filepath.Dir(name); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if filepath.Base(dir) != "templates" {
			continue
		}
		if _, err := os.Stat(filepath.Join(filepath.Dir(dir), chartFile)); err == nil {
			return true
		}
		if text := textOf(name); templateAction.MatchString(text) || variable.MatchString(text) {
			return true
		}
	}
	return false
}

const chartFile = "Chart.yaml"

// renderCommand returns the command that renders the first chart or kustomization among some files, or "".
func renderCommand(names []string) string {
	for _, name := range names {
		switch {
		case filepath.Base(name) == chartFile:
			return "helm template " + filepath.Dir(name)
		case kustomize.IsKustomization(name):
			return "kustomize build " + filepath.Dir(name)
		}
	}
	return ""
}
