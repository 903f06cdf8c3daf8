package command

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"slices"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/gitops"
	"github.com/hookhealth/hookhealth/internal/gitops/source"
	"github.com/hookhealth/hookhealth/internal/project"
	"github.com/hookhealth/hookhealth/internal/report"
	"github.com/hookhealth/hookhealth/internal/yamlfile/input"
)

// ChangeOptions name a change, and say what of it is meant.
type ChangeOptions struct {
	// Base is the revision that the working tree is to be merged into.
	Base   string
	Accept []string
	// Summary is a file for the report as Markdown.
	Summary string
}

func (o ChangeOptions) validate() error {
	if o.Base == "" && len(o.Accept) > 0 {
		return errors.New("--accept is about a change, so give --base")
	}
	return nil
}

// sides is a change while both of its sides are on disk.
type sides struct {
	reader *gitops.Reader
	base   gitops.Base
	// before is the same run in the base. It prints nothing.
	before Run
	checks []argocdcm.Change
	// changesArgoCD is set if the settings of Argo CD differ, which may bear on anything.
	changesArgoCD bool
}

// withSides does some work on a change.
func (r Run) withSides(o ChangeOptions, terminal io.Writer, work func(sides) (*report.Review, error)) (*report.Review, error) {
	r.base = o.Base
	return withReader(r, r.checkout(), terminal, func(reader *gitops.Reader) (*report.Review, error) {
		base, err := reader.OpenBase()
		if err != nil {
			return nil, err
		}
		return work(r.sidesOf(reader, base))
	})
}

func (r Run) sidesOf(reader *gitops.Reader, base *source.Base) sides {
	earlier := r.AtBase(r.Project, base.OnDisk)
	s := sides{reader: reader, base: gitops.Base{Base: base, Options: reader.Options, IsUndescribed: !earlier.HadApps}, before: r.quiet()}
	s.before.Project, s.before.Settings = earlier.Project, earlier.Settings
	s.base.Options.Roots = cmp.Or(earlier.Apps, &project.Apps{}).Roots.Value
	reader.Roots = slices.DeleteFunc(slices.Clone(s.base.Options.Roots), func(root string) bool { return !input.Exists(root) })
	// Argo CD has had some config all along. If the base does not show it, the new one is the best guess.
	old, err := s.before.gitopsOptions()
	if err == nil && s.before.hasConfig() {
		s.base.Options.Lint, s.base.Options.Rendering = old.Lint, old.Rendering
	}
	s.checks = argocdcm.Changes(old.Lint.Config, reader.Lint.Config)
	for _, check := range argocdcm.Changes(s.before.compiled(), r.quiet().compiled()) {
		if !slices.ContainsFunc(s.checks, func(other argocdcm.Change) bool { return other.Kind == check.Kind }) {
			s.checks = append(s.checks, check)
		}
	}
	s.changesArgoCD = len(s.checks) > 0 || !reflect.DeepEqual(s.base.Options.Rendering, reader.Rendering)
	return s
}

func (r Run) quiet() Run {
	r.Stdin, r.Stdout, r.Stderr, r.Format = bytes.NewReader(nil), io.Discard, io.Discard, report.Text
	return r
}

// compiled returns the project's bundle. Other commands say why it cannot be compiled.
func (r Run) compiled() argocd.Customizations {
	if c, err := r.bundle(); err == nil {
		return c.bundle.Customizations()
	}
	return nil
}

func (s sides) compare(o ChangeOptions, app string) (*gitops.Change, error) {
	return s.reader.Compare(s.base, gitops.CompareOptions{Accepted: o.Accept, Application: app, RendersAll: s.changesArgoCD})
}

func (r Run) planChange(o PlanOptions) error {
	review, err := r.withSides(o.ChangeOptions, r.Stderr, func(s sides) (*report.Review, error) {
		change, err := s.compare(o.ChangeOptions, o.App)
		return &report.Review{Change: change, Checks: s.checks}, err
	})
	if err != nil {
		return err
	}
	verdict := r.noteChange(review.Change)
	detail := report.WithSteps
	if o.ListAll {
		detail = report.WithEverything
	}
	return cmp.Or(report.Change(r.Stdout, review, r.Format, detail), writeSummary(o.Summary, review), verdict)
}

// noteChange says how far the result can be trusted, and returns its verdict.
func (r Run) noteChange(change *gitops.Change) error {
	r.Note(change.Notes...)
	r.noteAssumedVersion(change.DependsOnVersion)
	if change.HasUnchecked() {
		r.adviseSkipping()
	}
	return findingsIf(change.Fails())
}

func (r Run) adviseSkipping() {
	advice := "list its name under apps.skip in " + project.FileName
	if r.isDiscovered() {
		advice = `run "hookhealth init", and see apps.skip in the file that it writes`
	}
	r.Notef("a skipped Application is not checked; to leave one out knowingly, %s", advice)
}

// writeSummary writes in place, since CI hands out a file that it has open.
func writeSummary(file string, review *report.Review) error {
	if file == "" {
		return nil
	}
	var text bytes.Buffer
	if err := report.Change(&text, review, report.Markdown, report.Brief); err != nil {
		return err
	}
	if err := os.WriteFile(file, text.Bytes(), 0o600); err != nil {
		return fmt.Errorf("--summary: %w; name a file in a folder that exists, and that you may write to", err)
	}
	return nil
}
