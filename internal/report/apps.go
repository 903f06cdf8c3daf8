package report

import (
	"fmt"
	"io"
	"os"
	"strconv"

	"golang.org/x/term"
	"sigs.k8s.io/yaml"

	"github.com/hookhealth/hookhealth/internal/gitops"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
)

// Apps writes a repository's Applications and their findings, as text, JSON or GitHub annotations.
func Apps(w io.Writer, repo *gitops.Repository, format Format) error {
	var p page
	if format == JSON {
		p.json(repo, "")
		return p.flush(w)
	}
	width := len("NAME")
	for _, app := range repo.Applications {
		width = max(width, len(appName(app)))
	}
	const row = "%-*s  %-8s  %7s  %s"
	p.linef(row, width, "NAME", "STATE", "OBJECTS", "DEFINED BY")
	for _, app := range repo.Applications {
		objects := "-"
		if app.State == gitops.Rendered {
			objects = strconv.Itoa(app.Objects)
		}
		p.linef(row, width, appName(app), app.State, objects, app.DefinedBy)
	}
	p.line("")
	p.unrendered(repo, format, len(repo.Applications))
	p.line(Counts(repo))
	return p.flush(w)
}

// Unrendered writes only what needs a look: why each skipped Application is, and the findings.
func Unrendered(w io.Writer, repo *gitops.Repository, format Format) error {
	var p page
	p.unrendered(repo, format, 5)
	return p.flush(w)
}

// unrendered leaves an Application that has failed to its finding. It counts those that are excused, past the most that it is to list.
func (p *page) unrendered(repo *gitops.Repository, format Format, most int) {
	excused := 0
	for _, app := range repo.Applications {
		if app.IsExcused {
			excused++
		}
		if app.State == gitops.Skipped && (!app.IsExcused || excused <= most) {
			p.line(whySkipped(app))
		}
	}
	if excused > most {
		p.linef(`skipped %d more; "hookhealth apps" says why`, excused-most)
	}
	p.textFindings(finding.Report{Findings: repo.Findings})
	if format == GitHub {
		p.annotateApps(repo)
	}
}

func whySkipped(app gitops.Entry) string {
	return fmt.Sprintf("skipped %s: %s", appName(app), app.Reason)
}

func appName(app gitops.Entry) string {
	if app.Kind == gitops.SetKind {
		return string(app.Kind) + "/" + app.Name
	}
	return app.Name
}

// Counts says how many Applications are in each state.
func Counts(repo *gitops.Repository) string {
	return fmt.Sprintf("%d rendered, %d skipped, %d failed",
		repo.Count(gitops.Rendered), repo.Count(gitops.Skipped), repo.Count(gitops.Failed))
}

// Manifests writes unstructured objects as YAML documents.
func Manifests(w io.Writer, objects []map[string]any) error {
	var p page
	for _, object := range objects {
		text, err := yaml.Marshal(object)
		if err != nil {
			return err
		}
		p.WriteString("---\n" + string(text))
	}
	return p.flush(w)
}

// Progress is one line that is written again and again. It writes only to a terminal.
type Progress struct{ terminal io.Writer }

// NewProgress returns a line that nothing has been written to.
func NewProgress(w io.Writer) Progress {
	if file, isFile := w.(*os.File); isFile && term.IsTerminal(int(file.Fd())) {
		return Progress{file}
	}
	return Progress{io.Discard}
}

// Show replaces the line.
func (p Progress) Show(done, total int) { p.write(fmt.Sprintf("rendering: %d of %d", done, total)) }

// Clear leaves the line empty.
func (p Progress) Clear() { p.write("") }

func (p Progress) write(text string) {
	fmt.Fprintf(p.terminal, "\r%-40s\r", text) //nolint:errcheck // The result does not depend on it.
}
