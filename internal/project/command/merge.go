package command

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/project"
	"github.com/hookhealth/hookhealth/internal/report"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
	"github.com/hookhealth/hookhealth/internal/yamlfile/atomicfile"
	"github.com/hookhealth/hookhealth/internal/yamlfile/checksum"
	"github.com/hookhealth/hookhealth/internal/yamlfile/input"
)

// MergeOptions say what a merge does with the file.
type MergeOptions struct{ Write, Check, Force, Prune, Remove bool }

// errNeedsAdvice is drift that --write alone does not cure.
var errNeedsAdvice = fmt.Errorf("%w, and need more than a merge", ErrFindings)

// Merge puts the bundle into the one file that is named, or else into the project's last config.
func (r Run) Merge(named []string, o MergeOptions) error {
	path, err := r.mergeTarget(named)
	if err = cmp.Or(err, o.validate(path)); err != nil {
		return err
	}
	c, err := r.bundle()
	if err != nil {
		return err
	}
	name, content, err := input.Read(path, r.Stdin)
	if err != nil {
		return err
	}
	merge := c.bundle.Merge
	if o.Remove {
		merge = c.bundle.Remove
	} else if o.Prune {
		merge = c.bundle.Prune
	}
	merged, err := merge(name, content)
	if err != nil {
		return err
	}
	// The merge has read this already.
	before, _ := argocdcm.Parse(name, content)
	r.noteDeadBlob(before)
	mergeNotes{Run: r, name: name, options: o, own: c.own}.print(merged)
	if !o.Remove {
		if err := r.checkInstallable(name, merged.Content); err != nil {
			return err
		}
	}
	earlier, err := r.noteEarlierConfigs(path, content, merged.Content, o)
	if err != nil {
		return err
	}

	isUnchanged := bytes.Equal(content, merged.Content)
	needsForce := len(merged.Replaced)+len(earlier.NewlyHidden) > 0 && !o.Force
	leavesStale := len(earlier.Leftovers) > 0 && (o.Prune || o.Remove)
	switch {
	case isUnchanged && o.Check && leavesStale:
		return errNeedsAdvice
	case isUnchanged && o.Remove && (o.Check || o.Write):
		r.Notef("%s has nothing to remove", name)
	case isUnchanged && (o.Check || o.Write):
		r.Notef("%s is up to date", name)
	case o.Check && (needsForce || leavesStale):
		return errors.Join(r.reportDrift(name, content, merged.Content, o.cure(path)+", after following the advice above"), errNeedsAdvice)
	case o.Check:
		return r.reportDrift(name, content, merged.Content, o.cure(path))
	case needsForce:
		return errReported
	case o.Write:
		return r.write(atomicfile.File{Name: name, Old: content, Content: merged.Content})
	default:
		_, err = r.Stdout.Write(merged.Content)
	}
	return err
}

func (r Run) mergeTarget(named []string) (string, error) {
	const none = "no file to merge into; name one, or list it under config in %s"
	switch {
	case len(named) > 0:
		return named[0], nil
	case r.Project == nil:
		return "", fmt.Errorf(none, project.FileName)
	case r.Project.MergeTarget() == "":
		return "", fmt.Errorf(none, r.Project.File)
	}
	return r.Project.MergeTarget(), r.Config.Check()
}

func (o MergeOptions) validate(path string) error {
	switch {
	case o.Write && o.Check:
		return errors.New("use --write or --check, not both")
	case o.Prune && o.Remove:
		return errors.New("use --prune or --remove, not both")
	case o.Remove && o.Force:
		return errors.New("--remove never takes out a script that you wrote or edited; leave out --force")
	case o.Write && path == input.StdinPath:
		return errors.New("--write needs a file; leave it out to print the result")
	}
	return nil
}

// cure returns how to run merge so that it makes the changes that --check found.
func (o MergeOptions) cure(path string) string {
	switch {
	case path == input.StdinPath:
		return "without --check to print the result"
	case o.Remove:
		return "with --remove --write"
	case o.Prune:
		return "with --prune --write"
	default:
		return "with --write"
	}
}

// reportDrift prints what a merge would change, and returns that as faults.
func (r Run) reportDrift(name string, before, after []byte, cure string) error {
	has, wanted := customizationsIn(name, before), customizationsIn(name, after)
	if err := report.Drift(r.Stdout, name, has, wanted); err != nil {
		return err
	}
	r.Notef("%s is out of date; run merge %s", name, cure)
	missing := faults{"it is out of date"}
	for _, check := range argocdcm.Changes(has, wanted) {
		missing = append(missing, fmt.Sprint(check, wanted[check.Kind].Health, wanted[check.Kind].IgnoreDifferences))
	}
	return missing
}

// customizationsIn reads one side of a merge, which has already loaded both. So the only
// failure is a file that, with its last customization gone, no longer looks like argocd-cm.
func customizationsIn(name string, content []byte) argocd.Customizations {
	source, err := argocdcm.Parse(name, content)
	if err != nil {
		return nil
	}
	loaded, _ := argocd.Load(source.Data())
	return loaded
}

// checkInstallable looks at a config that merge or generate has made. It fails if
// Kubernetes would refuse it, and notes what may go wrong on the way to Argo CD.
func (r Run) checkInstallable(name string, config []byte) error {
	source, err := argocdcm.Parse(name, config)
	if err != nil {
		return err
	}
	if source.HidesAllKinds() {
		r.Notef("%s: the operator hides the ignoreDifferences for */* in resource.customizations, "+
			"because spec.resourceIgnoreDifferences has no all; add `all: {}` to that field", name)
	}
	excess := source.Excess()
	switch {
	case excess == nil:
	case excess.IsFatal:
		return fmt.Errorf("%s: %s; %s", name, excess.Problem, excess.Fix)
	case checksum.OriginOf(yamlfile.Text(config)) == checksum.Generated:
		// An annotation in a generated file would count as an edit.
		r.Notef("%s: %s; %s in a file of your own", name, excess.Problem, excess.Fix)
	default:
		r.Notef("%s: %s; %s", name, excess.Problem, excess.Fix)
	}
	return nil
}
