// Package command does what each command is asked: it reads the input, calls the packages
// that do the work, and has package report print the result. It parses no flags, and
// names one only in advice to the user.
//
// Each command is a method of [Run]. [Run.Plan] is the shortest way through all the layers.
package command

import (
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/builtin"
	"github.com/hookhealth/hookhealth/internal/project"
	"github.com/hookhealth/hookhealth/internal/report"
)

// A Run is the user's settings, and the streams of one command.
type Run struct {
	project.Settings
	// Project is nil outside one. Its settings have been taken in already.
	Project *project.Project
	// OpenLibs runs every script with useOpenLibs.
	OpenLibs bool
	// Offline keeps helm, kustomize and git from the network.
	Offline bool

	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Format         report.Format

	// base is the revision that a change is measured from.
	base string
	// excusesSkipped is as in [gitops.Options].
	excusesSkipped bool
}

// A command returns these once it has said what is wrong.
var (
	ErrFindings = errors.New("findings were reported")
	errReported = errors.New("bad input was reported")
)

// errEmptyInput must not pass: it is what a failed command before a pipe leaves.
var errEmptyInput = errors.New("input is empty; run the command that was to give it by itself, to see why, or name a file of manifests")

// faults are [ErrFindings], with a name for each that is the same wherever the repository is.
type faults []string

func (faults) Error() string { return ErrFindings.Error() }
func (faults) Unwrap() error { return ErrFindings }

// Notef writes a line that is not a result, and so goes to standard error.
func (r Run) Notef(format string, args ...any) {
	fmt.Fprintf(r.Stderr, "hookhealth: "+format+"\n", args...) //nolint:errcheck // There is nowhere left to say so.
}

// Note is [Run.Notef] for each of some sentences.
func (r Run) Note(notes ...string) {
	for _, note := range notes {
		r.Notef("%s", note)
	}
}

// Explain says what went wrong, unless the command has.
func (r Run) Explain(err error) {
	if err != nil && !errors.Is(err, ErrFindings) && !errors.Is(err, errReported) {
		r.Notef("%v", err)
	}
}

func findingsIf(fails bool) error {
	if fails {
		return ErrFindings
	}
	return nil
}

// commandLine returns what to type to run another command in the same project.
func (r Run) commandLine(args string) string {
	if nearest, _ := project.Find(); r.Project != nil && !r.isDiscovered() && r.Project.File != nearest {
		args += " --project-file " + r.Project.File
	}
	return "hookhealth " + args
}

// An argoCD is the one that the user runs, as far as its version and its source tell.
type argoCD struct {
	argocd.Instance
	// source is nil if none was given.
	source *builtin.Source
}

// argoCD opens the source. A version that was not given becomes the source's own.
func (r Run) argoCD() (argoCD, error) {
	asked := r.Version.Value
	if r.Source.Value == "" {
		return argoCD{Instance: argocd.Instance{Version: asked}}, nil
	}
	// A source on the command line is more to be trusted than the project's version.
	if r.Source.IsGiven() && r.Version.InProject() {
		asked = argocd.Version{}
	}
	source, err := builtin.OpenSource(r.Source.Value, asked)
	if err != nil {
		return argoCD{}, fmt.Errorf("%s: %w", r.Source, err)
	}
	version := cmp.Or(asked, source.Version, r.Version.Value)
	if declared := cmp.Or(source.Version, version); declared.String() != version.String() {
		r.Notef("%s: %s holds the checks of Argo CD %s, not of %s; get those with: %s",
			r.Source, r.Source.Value, declared, version, builtin.SourceCommand(version))
	}
	return argoCD{argocd.Instance{Version: version, Shipped: source.Catalog}, source}, nil
}

// noteAssumedVersion is for a result that an older Argo CD would not give. The words are the
// same for every command, so that check says them once.
func (r Run) noteAssumedVersion(matters bool) {
	advice := "give yours with --argocd-version"
	if r.Project != nil && !r.isDiscovered() {
		advice = "set argocdVersion in " + r.Project.File
	}
	if matters {
		r.Notef("Argo CD %s is assumed, and some older versions give a different result; %s", argocd.Version{}, advice)
	}
}

// noteUnknownVersion says so if a version is newer than any that hookhealth knows.
func (r Run) noteUnknownVersion(version argocd.Version) {
	var newest argocd.Version
	if version.CompareMinor(newest) > 0 {
		r.Notef("Argo CD %s is newer than this hookhealth knows, so it is taken to behave as %s; "+
			"only its Lua checks, if its source is given, can differ", version, newest)
	}
}
