package discover

import (
	"bytes"
	"fmt"
	"strings"
	"unicode"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/gitops"
	"github.com/hookhealth/hookhealth/internal/project"
	"github.com/hookhealth/hookhealth/internal/suggest"
)

// Apps is what a reading of the repository's Applications adds to a project file.
type Apps struct {
	// Roots are to be listed. Without any, the repository is searched.
	Roots []string
	// Candidates are the roots that a search finds, if it must go on, and AreRivals is set if they exclude each other.
	Candidates []string
	AreRivals  bool
	// Repository is the URL that may be this checkout, if none is known to be.
	Repository string
	Skipped    []gitops.Skip
}

// File returns the project file, with the evidence and each choice in comments. It has no key apps if that is nil.
func (f *Found) File(apps *Apps) []byte {
	var t text
	f.writeVersion(&t)
	f.writeConfig(&t)
	t.list("include", f.bundle.include)
	t.list("rules", f.rules)
	t.list("tests", f.tests)
	if apps == nil {
		t.comment("No Application was found. Write the one that Argo CD starts from to a file, and list that:")
		t.comment("apps: {roots: [root.yaml]}")
	} else {
		t.line("apps:")
		t.indent = "  "
		apps.write(&t)
	}
	return t.Bytes()
}

func (f *Found) writeVersion(t *text) {
	switch {
	case !f.version.IsAssumed():
		for _, p := range f.pins {
			t.comment("From " + p.String() + ". Change it when you upgrade.")
		}
		t.line(versionLine(f.version))
	case len(f.pins) == 0:
		t.comment("Nothing here pins Argo CD. Give the version that you run:")
		t.comment(versionLine(f.version))
	default:
		t.comment("Give the version of Argo CD that you run. The repository has:")
		for _, p := range f.pins {
			t.comment("  " + p.described())
		}
		t.comment(versionLine(f.pins[0].version))
	}
}

func versionLine(v argocd.Version) string { return fmt.Sprintf("argocdVersion: %q", v.Full()) }

func (f *Found) writeConfig(t *text) {
	t.list("config", f.config)
	if f.config == nil && f.candidates == nil {
		t.comment("No argocd-cm was found. If a file here holds it, list that:")
		t.comment("config: [argocd/values.yaml]")
	}
	if f.candidates != nil {
		t.comment("Several files hold an argocd-cm. Choose one, or list the layers of one in their order:")
		for _, file := range f.candidates {
			t.comment("config: " + project.Flow(file))
		}
	}
	switch {
	case f.bundle.isMerged:
		t.list("exclude", f.bundle.exclude)
		return
	case f.bundle.isHeld:
		t.list("exclude", f.bundle.exclude)
		t.comment("merge cannot keep this config up to date, since it is a patch or the rules of its scripts are not here.")
	default:
		t.comment("To add hookhealth's health checks to a config, delete the next two lines and run: hookhealth merge --prune --write")
		t.line("exclude: all")
	}
	t.line("merge: false")
}

// shortened leaves out the end of a long reason, which check prints whole.
func shortened(reason string) string {
	const most = 200
	if end := strings.LastIndex(reason[:min(len(reason), most)], " "); len(reason) > most && end > 0 {
		return reason[:end] + " ..."
	}
	return reason
}

func (a *Apps) write(t *text) {
	if a.Roots != nil {
		t.comment("Only these are followed, so add each new root. Without this line, each run searches for them.")
	}
	t.list("roots", a.Roots)
	if a.AreRivals {
		t.comment("These roots lead to Applications of the same names. Choose those of one Argo CD:")
		for _, root := range a.Candidates {
			t.comment("roots: " + project.Flow(root))
		}
	} else if a.Candidates != nil {
		t.comment("Without roots, each run searches for them. It has found " + suggest.Some(a.Candidates, 5) + ".")
	}
	if a.Repository != "" {
		t.comment("No source is this checkout, going by its remotes. If this one is, add:")
		t.comment(fmt.Sprintf("repositories: {%q: .}", a.Repository))
	}
	if a.Skipped != nil {
		t.comment("These cannot be rendered here. Each is still tried, and is checked once it can be.")
		t.line("skip:")
	}
	var curable []string
	for _, s := range a.Skipped {
		if item := "- " + project.Quoted(s.Pattern) + " # " + oneLine(shortened(s.Reason)); s.IsCurable {
			curable = append(curable, item)
		} else {
			t.line("  " + item)
		}
	}
	t.indent += "  "
	if curable != nil {
		t.comment("These may need only credentials, or the right root. To leave one out all the same, take the # from its line:")
	}
	for _, item := range curable {
		t.comment(item)
	}
}

// text is YAML that is written a line at a time, since an encoder cannot write a line that is commented out.
type text struct {
	bytes.Buffer
	indent string
}

func (t *text) line(line string) { t.WriteString(t.indent + line + "\n") }

func (t *text) comment(words string) { t.line("# " + oneLine(words)) }

func (t *text) list(field string, items []string) {
	if len(items) > 0 {
		t.line(field + ": " + project.Flow(items...))
	}
}

// oneLine keeps the name of a file, or a program's message, within its comment.
func oneLine(words string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return ' '
	}, words)
}
