// Package linttest reads the examples in lint's testdata, for lint's own tests
// and for those that try them on Argo CD.
package linttest

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/require"

	"github.com/hookhealth/hookhealth/argocd"
	"github.com/hookhealth/hookhealth/internal/lint"
)

// An Example is a file, and the lines on which one rule must be reported.
type Example struct {
	Name, Rule, Text string
	Options          lint.Options
	Lines            []Line
}

// A Line has a Severity if that is not the rule's own.
type Line struct {
	Number   int
	Severity lint.Severity
}

var (
	marked    = regexp.MustCompile(` (?:#|--)!(\w*)$`)
	wholeFile = regexp.MustCompile(`(?m)^(kind|configs|server):`)
	version   = regexp.MustCompile(`^# Argo CD (\S+)`)
)

// Examples reads every archive in a folder. config.txtar describes the format.
func Examples(t testing.TB, dir string) (examples []Example) {
	t.Helper()
	archives, err := filepath.Glob(filepath.Join(dir, "*.txtar"))
	require.NoError(t, err)
	for _, name := range archives {
		archive, err := txtar.ParseFile(name)
		require.NoError(t, err)
		for _, file := range archive.Files {
			examples = append(examples, example(t, file.Name, string(file.Data)))
		}
	}
	require.NotEmpty(t, examples)
	return examples
}

func example(t testing.TB, name, text string) Example {
	e := Example{Name: name, Rule: filepath.Dir(name), Options: lint.Options{Admission: strings.HasPrefix(text, "# admission")}}
	if m := version.FindStringSubmatch(text); m != nil {
		var err error
		e.Options.Version, err = argocd.ParseVersion(m[1])
		require.NoError(t, err)
	}
	under := func(head, text string) string {
		return head + strings.ReplaceAll("\n"+strings.TrimSuffix(text, "\n"), "\n", "\n  ") + "\n"
	}
	if strings.HasSuffix(name, ".lua") {
		text = under("resource.customizations.health.a.com_B: |", text)
	}
	if !wholeFile.MatchString(text) {
		text = under("apiVersion: v1\nkind: ConfigMap\nmetadata: {name: argocd-cm}\ndata:", text)
	}
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if m := marked.FindStringSubmatch(line); m != nil {
			e.Lines, lines[i] = append(e.Lines, Line{i + 1, lint.Severity(m[1])}), marked.ReplaceAllString(line, "")
		}
	}
	e.Text = strings.Join(lines, "\n")
	return e
}
