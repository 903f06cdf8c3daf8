package testcases

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/yamlfile/input"
)

// A Note names something under the paths that was not tested. It fails nothing.
type Note struct {
	// File is empty in a note on a link that was not followed.
	File string `json:"file,omitempty"`
	// Message stands alone: it names the file too.
	Message string `json:"message"`
}

// notes returns the links that were not followed, the files that are named nearly like
// a test file, and the fixtures that no test lists.
func (t *tree) notes(outcomes []outcome) []Note {
	var notes []Note
	for _, message := range t.unfollowed {
		notes = append(notes, Note{Message: message})
	}
	listed := t.listing(outcomes)
	// Following links is slow, and most runs find every file under the name that a test gave.
	realPaths := sync.OnceValue(listed.realPaths)
	for _, name := range t.others {
		meant, isNear := meantTestFile(name)
		switch {
		case listed.files[name] || realPaths()[input.RealPath(name)]:
		case isNear:
			notes = append(notes, Note{name, fmt.Sprintf("%s is not run; if it holds tests, rename it to %s", name, meant)})
		case t.isFixture(name, listed):
			notes = append(notes, Note{name, fmt.Sprintf("no test lists %s; add it to a %s, or delete it", name, testFileName)})
		}
	}
	return notes
}

// outrankedScripts names each health.lua that is not run because the config, with the
// bundle laid over it, has another script for its kind.
func (r *runner) outrankedScripts() []Note {
	if r.Config == "" {
		return nil
	}
	var notes []Note
	for _, script := range r.tree.scripts {
		configured := r.configured.Lookup(script.GroupKind)
		if len(configured) > 0 && !script.Is(configured[0].Source) {
			const format = "%s is not run, since %s answers for that kind and differs from it; bring them into line, or delete the file"
			notes = append(notes, Note{script.Origin, fmt.Sprintf(format, script.Origin, configured[0].Origin)})
		}
	}
	return notes
}

// A listing is what the test files refer to.
type listing struct {
	// files has the name of each fixture.
	files map[string]bool
	// kinds has the kinds of the checks that answered for the fixtures in each folder.
	kinds map[string][]health.GroupKind
	// checks has the folders with a test file or a script.
	checks map[string]bool
	// broken has the folders with a faulty test file, which may mean to list anything.
	broken map[string]bool
}

func (t *tree) listing(outcomes []outcome) listing {
	l := listing{
		files: map[string]bool{}, kinds: map[string][]health.GroupKind{},
		checks: map[string]bool{}, broken: map[string]bool{},
	}
	for _, script := range t.scripts {
		l.checks[filepath.Dir(script.Origin)] = true
	}
	for _, o := range outcomes {
		l.checks[filepath.Dir(o.Test.File)] = true
		if o.test.err != nil {
			l.broken[filepath.Dir(o.Test.File)] = true
		}
		l.files[o.Input] = true
		folder := filepath.Dir(o.Input)
		if !slices.Contains(l.kinds[folder], o.Check) {
			l.kinds[folder] = append(l.kinds[folder], o.Check)
		}
	}
	return l
}

func (l listing) realPaths() map[string]bool {
	paths := map[string]bool{}
	for name := range l.files {
		paths[input.RealPath(name)] = true
	}
	return paths
}

// isFixture reports whether a file is in the testdata of a check, or is an object of the
// same kind as a fixture beside it. Other YAML, such as rules, may share those folders.
func (t *tree) isFixture(name string, listed listing) bool {
	for folder := filepath.Dir(name); folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if filepath.Base(folder) != "testdata" {
			continue
		}
		check := filepath.Dir(folder)
		group, _ := folderKind(folder).Split()
		if listed.checks[check] || group != "" {
			return !listed.broken[check]
		}
		break
	}
	kinds := listed.kinds[filepath.Dir(name)]
	if len(kinds) == 0 || listed.broken[filepath.Dir(name)] {
		return false
	}
	_, obj, err := t.readFixture(name)
	if err != nil || obj["apiVersion"] == nil {
		return false
	}
	return slices.ContainsFunc(kinds, func(gk health.GroupKind) bool { return argocd.Builtin{GroupKind: gk}.Covers(health.GroupKindOf(obj)) })
}

// noTests says what was looked for under the paths, and what was found in its place.
func (t *tree) noTests(paths []string) error {
	const searched = "no tests in %s: looked for %s and %s (or .yml) in every folder but hidden ones"
	lines := []string{fmt.Sprintf(searched, strings.Join(paths, ", "), testFileName, ignoreFileName)}
	for _, note := range t.notes(nil) {
		lines = append(lines, note.Message)
	}
	if len(t.scripts) > 0 {
		lines = append(lines, fmt.Sprintf("to test %s, write a %s beside it", t.scripts[0].Origin, testFileName))
	} else {
		lines = append(lines, "to make tests for a check in your argocd-cm, pipe objects into: hookhealth init GROUP/KIND --config FILE")
	}
	return errors.New(strings.Join(lines, "\n"))
}
