package scaffold

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/hookhealth/hookhealth/generator"
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/lua"
)

// An Adoption is the tests for a script that the user has.
type Adoption struct {
	Files []generator.File
	// Answers counts the distinct answers, each of which has a test.
	Answers int
	// Notes point out the crashes, and the answers that are unlikely to be meant.
	Notes []string
}

// Adopt makes a test of the first object that gives each distinct answer. No test can
// expect a crash, so the first object to cause each is saved, and is listed in none.
func Adopt(gk health.GroupKind, script *argocdcm.Script, objects []map[string]any) (Adoption, error) {
	s := suite{gk: gk}
	names := fileNames{}
	answers, crashes := map[health.Result]bool{}, map[string]bool{}
	var notes, failures []string
	for _, obj := range objects {
		f, err := newFixture(obj, script)
		if err != nil {
			return Adoption{}, err
		}
		answer, err := script.Eval(f.obj)
		if err != nil {
			crash := describeCrash(script, f.obj, err)
			if !crashes[crash] {
				crashes[crash] = true
				failure := fmt.Sprintf("the script fails on %s: %s", nameOf(obj), crash)
				failures = append(failures, failure)
				saved := s.save(names.take("crash"), f)
				notes = append(notes, failure, "that object is saved as "+saved+"; mend the script, and then add a test for it")
			}
			continue
		}
		if live, _ := script.Eval(obj); live.Status != answer.Status {
			const format = "the script reads a credential of %s, which no fixture keeps; without it, %s becomes %s"
			notes = append(notes, fmt.Sprintf(format, nameOf(obj), live.Status, answer.Status))
		}
		if answers[answer] {
			continue
		}
		answers[answer] = true
		input := s.save(names.take(cmp.Or(string(answer.Status), "no-status")), f)
		s.expect(input, answer)
		if doubt := doubtAbout(answer); doubt != "" {
			notes = append(notes, fmt.Sprintf("for %s, the script %s; the test expects that, so check that it is meant", input, doubt))
		}
	}
	if len(answers) == 0 {
		return Adoption{}, errors.New(strings.Join(append(failures, "no object gave an answer, so nothing was written"), "\n"))
	}
	return Adoption{Files: s.files(), Answers: len(answers), Notes: notes}, nil
}

func describeCrash(script *argocdcm.Script, obj map[string]any, err error) string {
	failure := argocdcm.FailureOf(err)
	text := fmt.Sprintf("%s: %s", script.Pos(failure.Line), failure.Summary)
	if script.NeedsOpenLibs(obj, err) {
		text += "; it uses a library that is closed in argocd-cm, so set useOpenLibs for it there"
	}
	return text
}

func doubtAbout(answer health.Result) string {
	switch {
	case answer.Nil:
		return "returns nil"
	case answer.Status == "":
		return "gives an empty status"
	case answer.Status == health.Unknown && answer.Message == lua.InvalidStatus:
		return "gives no valid status"
	}
	return ""
}
