package kube

import (
	"errors"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/hookhealth/hookhealth/internal/yamlfile"
	"github.com/hookhealth/hookhealth/internal/yamlfile/input"
)

// filler stands for a character of a placeholder. It is a letter to YAML, and in no real file.
const filler = "\ue000"

var (
	// placeholder matches those of Helm, Jinja, ERB, Terraform and envsubst, and the usual ones of sed.
	placeholder = regexp.MustCompile(`\{\{-?\s*[.$A-Za-z/].*?\}\}|\{\{-?\s[^{}]*\}\}|\{%.*?%\}|<%.*?%>|[$%]\{[^}\n]*\}|@[A-Z_]+@|%[A-Z_]{3,}%`)
	// directive matches those that start a line, and so may stand for any number of lines.
	directive  = regexp.MustCompile(`(?ms)^[ \t]*(\{\{.*?\}\}|\{%.*?%\}|\{#.*?#\}|<%.*?%>|%\{.*?\}|\$[{A-Za-z_][^\n]*)`)
	notSpace   = regexp.MustCompile(`\S`)
	onlyFiller = regexp.MustCompile(`(?m)^[ \t` + filler + `]+$`)
)

// TemplateFault tells a template from a manifest that has "{{" in a string. It returns nil if the
// file's fault lies in its placeholders, and otherwise that fault as it shows without them.
func (f *File) TemplateFault(fault *yamlfile.Error) *yamlfile.Error {
	// White space stays, so that a string with a placeholder in it is still the same lines of a string.
	fill := func(text string) string { return notSpace.ReplaceAllString(text, filler) }
	text := f.Text()
	filled := placeholder.ReplaceAllStringFunc(directive.ReplaceAllStringFunc(text, fill), fill)
	if filled == text {
		return fault
	}
	filled = onlyFiller.ReplaceAllString(filled, "")
	for piece := range Read(Stream(f.Name, strings.NewReader(filled)).Files, func(Document) bool { return true }) {
		if left, ok := errors.AsType[*yamlfile.Error](piece.Err); ok {
			if left.Pos.Line == fault.Pos.Line && left.Problem == fault.Problem {
				return left
			}
			break
		}
	}
	return nil
}

// IsChartTemplate reports whether a file is under a folder named templates, and
// either that folder is a chart's or the file has placeholders.
func (f *File) IsChartTemplate() bool {
	for dir := filepath.Dir(f.Name); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if filepath.Base(dir) == "templates" && (input.IsRegular(filepath.Join(dir, "..", ChartFile)) || f.HasPlaceholders()) {
			return true
		}
	}
	return false
}

// HasPlaceholders reports whether some tool is to fill in a part of the file.
func (f *File) HasPlaceholders() bool { return placeholder.MatchString(f.Text()) }

// ChartFile makes a folder a chart.
const ChartFile = "Chart.yaml"

// RenderCommand returns the command that renders the first chart or kustomization under the path, or "".
func (p Path) RenderCommand() string {
	for _, file := range p.Files {
		switch {
		case filepath.Base(file.Name) == ChartFile:
			return "helm template " + filepath.Dir(file.Name)
		case file.IsKustomization():
			return "kustomize build " + filepath.Dir(file.Name)
		}
	}
	return ""
}

// HasField reports whether text that cannot be parsed has a field at the top of a document:
// in block style, in indented JSON, or on one line.
func HasField(text, name string) bool {
	return regexp.MustCompile(`(?mi)(^|^( {0,4}|\t)"|^\{.*\b)` + name + `"?:`).MatchString(text)
}

// LooksLikeObject reports whether such text was meant as a Kubernetes object.
func LooksLikeObject(text string) bool { return HasField(text, "apiVersion") && HasField(text, "kind") }
