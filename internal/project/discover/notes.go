package discover

import (
	"fmt"
	"strings"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/project"
	"github.com/hookhealth/hookhealth/internal/suggest"
)

// Notes says in a few lines what was found, and which line settles each choice.
func (f *Found) Notes() (notes []string) {
	add := func(format string, args ...any) { notes = append(notes, fmt.Sprintf(format, args...)) }
	const choose = "give " + project.FileName + `, which "hookhealth init" writes, a line such as:`
	if f.projects != nil {
		add("found %s, which is not used; to use it, add: --project-file %s", suggest.Some(f.projects, 3), f.projects[0])
	}
	for _, fault := range f.faults {
		add("no version of Argo CD is taken from %v", fault)
	}
	var pins []string
	for _, p := range f.pins {
		pins = append(pins, p.described())
	}
	switch {
	case pins == nil:
	case f.version.IsAssumed():
		add("found %s, so %s is assumed; to say which you run, %s %s", suggest.Some(pins, 3), f.version, choose, versionLine(f.pins[0].version))
	default:
		add("found %s", pins[0])
	}
	if f.candidates != nil {
		add("found argocd-cm in %s, so none is used; to choose, %s config: %s",
			suggest.Some(f.candidates, 5), choose, project.Flow(f.candidates[0]))
	}
	var found []string
	for _, part := range []struct {
		what  string
		paths []string
	}{{"argocd-cm", f.config}, {"rules", f.rules}, {"tests", f.tests}} {
		if len(part.paths) > 0 {
			found = append(found, part.what+" in "+suggest.Some(part.paths, 3))
		}
	}
	if found != nil {
		add("found %s", strings.Join(found, "; "))
	}
	return notes
}

// Pinned returns the version that the repository pins, and where in words. It is zero if there is none, or a choice.
func (f *Found) Pinned() (argocd.Version, string) {
	if f.version.IsAssumed() || len(f.pins) == 0 {
		return argocd.Version{}, ""
	}
	return f.version, f.pins[0].described()
}

func (p pin) String() string { return p.what + " in " + p.file }

func (p pin) described() string {
	if p.version.IsAssumed() {
		return "an Argo CD that hookhealth does not know (" + p.String() + ")"
	}
	return fmt.Sprintf("Argo CD %s (%s)", p.version, p)
}
