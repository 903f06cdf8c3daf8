package command

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/gitops"
	"github.com/hookhealth/hookhealth/internal/gitops/source"
	"github.com/hookhealth/hookhealth/internal/project"
	"github.com/hookhealth/hookhealth/internal/project/discover"
	"github.com/hookhealth/hookhealth/internal/suggest"
	"github.com/hookhealth/hookhealth/internal/yamlfile/atomicfile"
	"github.com/hookhealth/hookhealth/internal/yamlfile/input"
)

// Discover returns the project that the repository shows, for a command that has no project file. It says what it finds.
func (r Run) Discover() (*project.Project, error) {
	found, err := r.discover()
	if err != nil {
		return nil, err
	}
	return r.projectOf(found)
}

func (r Run) discover() (*discover.Found, error) {
	given := discover.Given{Version: r.Version.Value}
	// A config that is given may be anywhere, or be standard input. It replaces whatever is found.
	for _, config := range r.Config.Value {
		given.Config = append(given.Config, input.PathFrom(r.checkout(), config))
	}
	store, err := source.Open(context.Background(), source.Options{Root: r.checkout(), Offline: true})
	if err != nil {
		return nil, err
	}
	found := discover.In(store.Checkout, given)
	r.Note(found.Notes()...)
	return found, store.Close()
}

// projectOf leaves the Applications to a search.
func (r Run) projectOf(found *discover.Found) (*project.Project, error) {
	p, err := project.Parse(r.newProjectFile(), found.File(&discover.Apps{}))
	if err == nil {
		p.IsDiscovered = true
	}
	return p, err
}

// newProjectFile returns the way to the top of the repository, so that messages are short and CI can place its annotations.
func (r Run) newProjectFile() string {
	return filepath.Join(filepath.FromSlash(input.PathFrom(".", r.checkout())), project.FileName)
}

// InitProject writes a project file with what the repository shows. It replaces one only with force.
func (r Run) InitProject(force bool) error {
	file := r.newProjectFile()
	if nearest, err := project.Find(); err != nil {
		return err
	} else if nearest != "" && nearest != file {
		return fmt.Errorf("this folder belongs to the project %s; to write one for the whole repository, run this at its top", nearest)
	} else if nearest != "" && !force {
		return fmt.Errorf("%s exists; edit it, or replace it with --force; "+
			"to start a health check, name its kind: hookhealth init example.com/Database", nearest)
	}
	if slices.Contains(r.Config.Value, input.StdinPath) {
		return errors.New("--config is written to " + project.FileName + ", so it must name a file")
	}
	found, err := r.discover()
	if err != nil {
		return err
	}
	if r.Project, err = r.projectOf(found); err != nil {
		return err
	}
	r.Settings = r.Or(r.Project.Settings)
	apps, err := withReader(r, r.checkout(), r.Stderr, r.discoverApps)
	if errors.Is(err, gitops.ErrNeedsValues) {
		apps = &discover.Apps{}
	} else if err != nil && !errors.Is(err, gitops.ErrNoApplications) {
		return err
	}
	r.Explain(err)
	next, err := atomicfile.Replacing(file, found.File(apps))
	if err == nil {
		err = r.write(next)
	}
	if err == nil {
		r.Notef("read it, commit it, and run: hookhealth check")
	}
	return err
}

// mostRoots is how many are listed. Where there are more, the next Application is likely to be a root too, and a list would miss it.
const mostRoots = 3

func (r Run) discoverApps(reader *gitops.Reader) (*discover.Apps, error) {
	searched, err := reader.Read()
	if err != nil {
		return nil, err
	}
	r.noteRoots(searched.Search)
	r.Note(searched.Notes...)
	apps := &discover.Apps{AreRivals: searched.Rivals != nil, Repository: searched.Unmatched, Skipped: searched.Skips}
	roots := searched.Roots
	if apps.AreRivals {
		roots = searched.Rivals
	}
	for _, root := range roots {
		apps.Candidates = append(apps.Candidates, input.PathFrom(r.Project.Dir(), root))
	}
	// If no source is known to be this checkout, a child looks like a root.
	if apps.AreRivals || len(roots) > mostRoots || searched.Unmatched != "" {
		return apps, nil
	}
	// A search is unsure of a chart's values, and that its roots are of one Argo CD. To list them says that both hold.
	reader.Roots = roots
	listed, err := reader.Read()
	if err == nil && reflect.DeepEqual(listed.Applications, searched.Applications) && reflect.DeepEqual(listed.Findings, searched.Findings) {
		apps.Roots, apps.Candidates = apps.Candidates, nil
	}
	return apps, err
}

// noteStaleVersion says so if the project file has not kept up with an upgrade.
func (r Run) noteStaleVersion() {
	if r.isDiscovered() || !r.Version.InProject() || !r.hasConfig() {
		return
	}
	// A config of the project's tells its Argo CD from any other in the repository.
	asked := r.quiet()
	asked.Version.Value = argocd.Version{}
	if found, err := asked.discover(); err == nil {
		if pinned, pin := found.Pinned(); !pinned.IsAssumed() && pinned.CompareMinor(r.Version.Value) != 0 {
			r.Notef("%s is %s, and the repository pins %s; if you have upgraded, change it", r.Version, r.Version.Value, pin)
		}
	}
}

// noteRoots ends the lines on what was found.
func (r Run) noteRoots(search gitops.Search) {
	switch {
	case !r.isDiscovered() || len(search.Roots) == 0:
	case len(search.Roots) == 1:
		r.Notef("found the root %s", search.Roots[0])
	default:
		r.Notef("found %d roots: %s", len(search.Roots), suggest.Some(search.Roots, 3))
	}
}

func (r Run) isDiscovered() bool { return r.Project != nil && r.Project.IsDiscovered }
