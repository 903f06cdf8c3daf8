package command

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/gitops"
	"github.com/hookhealth/hookhealth/internal/gitops/render"
	"github.com/hookhealth/hookhealth/internal/gitops/source"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/project"
	"github.com/hookhealth/hookhealth/internal/report"
	"github.com/hookhealth/hookhealth/internal/yamlfile/input"
)

// ErrInterrupted is returned once a signal has ended the programs that a command ran.
var ErrInterrupted = errors.New("interrupted")

// ListApps renders and judges every Application of the repository.
func (r Run) ListApps() error {
	repo, err := r.readApps(r.Stderr)
	if err != nil {
		return err
	}
	// The notes come first, so that the counts are the last line on a terminal.
	verdict := r.noteApps(repo)
	return cmp.Or(report.Apps(r.Stdout, repo, r.Format), verdict)
}

// Render prints the manifests of an Application.
func (r Run) Render(name string) error {
	app, err := r.findApp(name, (*gitops.Reader).Render)
	if err = cmp.Or(err, r.checkState(app)); err != nil {
		return err
	}
	return report.Manifests(r.Stdout, app.Manifests)
}

// readApps shows its progress on a terminal.
func (r Run) readApps(terminal io.Writer) (*gitops.Repository, error) {
	repo, err := withReader(r, r.checkout(), terminal, (*gitops.Reader).Read)
	if err == nil {
		r.noteRoots(repo.Search)
	}
	return repo, err
}

func (r Run) findApp(name string, find func(*gitops.Reader, string) (*gitops.Application, error)) (*gitops.Application, error) {
	return withReader(r, r.checkout(), r.Stderr, func(reader *gitops.Reader) (*gitops.Application, error) { return find(reader, name) })
}

func (r Run) build(dir, namespace string) (*gitops.Application, error) {
	// Outside Git, a base may still be beside its overlay.
	root := dir
	if here := input.RealPath("."); input.IsWithin(dir, []string{here}) && !project.IsTop(here) {
		root = here
	}
	r.Apps = &project.Apps{Capabilities: cmp.Or(r.Apps, &project.Apps{}).Capabilities}
	return withReader(r, cmp.Or(source.FindRoot(dir), root), r.Stderr, func(reader *gitops.Reader) (*gitops.Application, error) {
		return reader.Build(dir, namespace)
	})
}

// checkout returns the top of the repository that the project is in, or else that the user is in.
func (r Run) checkout() string {
	if r.Project == nil {
		return cmp.Or(source.FindRoot("."), ".")
	}
	return cmp.Or(source.FindRoot(r.Project.Dir()), source.FindRoot("."), r.Project.Dir())
}

// withReader does some work on a checkout. A signal ends it in good order, and a second one at once.
func withReader[T any](r Run, root string, terminal io.Writer, work func(*gitops.Reader) (*T, error)) (*T, error) {
	options, err := r.gitopsOptions()
	if err != nil {
		return nil, err
	}
	progress := report.NewProgress(terminal)
	defer progress.Clear()
	options.Sources.Root, options.Sources.Base, options.Progress = root, r.base, progress.Show

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	context.AfterFunc(ctx, stop)
	var result *T
	reader, err := gitops.Open(ctx, options)
	if err == nil {
		result, err = work(reader)
		err = errors.Join(err, reader.Close())
	}
	switch {
	case ctx.Err() != nil:
		return nil, ErrInterrupted
	case err != nil:
		return nil, err
	}
	return result, nil
}

func (r Run) gitopsOptions() (o gitops.Options, err error) {
	apps := cmp.Or(r.Apps, &project.Apps{})
	o = gitops.Options{
		Sources: source.Options{Offline: r.Offline, Nearby: map[string]string{}},
		Roots:   apps.Roots.Value, Clusters: apps.Clusters, Skip: apps.Skip, ExcusesSkipped: r.excusesSkipped,
	}
	for url, dir := range apps.Repositories {
		if o.Sources.Nearby[url] = dir.Value; !input.IsFolder(dir.Value) {
			return o, dir.Pos.Fault(dir.Name+": "+dir.Value+" is not a folder", "check the repository out there, or take it out of this file")
		}
	}
	o.Lint, err = r.lintOptions()
	config, unread := r.configSource()
	o.Rendering = render.Options{Version: o.Lint.Version, Capabilities: apps.Capabilities}
	if err = cmp.Or(err, unread, apps.Roots.Check()); err != nil || config == nil {
		return o, err
	}
	o.Rendering.Config, o.Rendering.IsConfigWhole = config.Settings(), !config.IsPatch
	if o.Lint.Config, err = config.Load(); err != nil {
		return o, err
	}
	o.Exclusions, err = argocd.ExclusionsOf(o.Rendering.Config)
	return o, err
}

// noteApps says how far the result can be trusted, and returns its verdict.
func (r Run) noteApps(repo *gitops.Repository) error {
	r.Note(repo.Notes...)
	r.noteAssumedVersion(repo.DependsOnVersion)
	for _, app := range repo.Applications {
		if app.State == gitops.Skipped && !app.IsExcused {
			r.adviseSkipping()
			break
		}
	}
	return findingsIf(repo.Fails())
}

// checkState says why an Application, unless it is nil, has no manifests.
func (r Run) checkState(app *gitops.Application) error {
	if app == nil {
		return nil
	}
	r.Note(app.Notes...)
	switch {
	case app.State == gitops.Rendered:
		return nil
	case app.State == gitops.Skipped || len(app.Findings) == 0:
		r.Notef("%s cannot be rendered here: %s", app.Name, app.Reason)
		return ErrFindings
	}
	return cmp.Or(report.Findings(r.Stderr, finding.Report{Findings: app.Findings}, report.Text), ErrFindings)
}
