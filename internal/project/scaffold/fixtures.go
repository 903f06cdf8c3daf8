package scaffold

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"regexp"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/hookhealth/hookhealth/generator"
	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
	"github.com/hookhealth/hookhealth/lua"
)

// A fixture is an object as it is saved, and as a test will read it back.
type fixture struct {
	content []byte
	obj     map[string]any
}

// newFixture makes an object fit to commit, as a test of a check.
func newFixture(obj map[string]any, c check) (fixture, error) {
	content, err := yaml.Marshal(withoutSecrets(obj, c))
	if err != nil {
		return fixture{}, err
	}
	file, err := yamlfile.Parse(nameOf(obj), content)
	if err != nil {
		return fixture{}, err
	}
	saved, _ := file.Roots()[0].Decode().(map[string]any)
	return fixture{content: content, obj: saved}, nil
}

// A suite is the fixtures of one kind, and their expectations.
type suite struct {
	gk       health.GroupKind
	fixtures []generator.File
	tests    yamlfile.List
}

// save adds a fixture that no test lists yet, and returns its inputPath.
func (s *suite) save(name string, f fixture) string {
	input := "testdata/" + name + ".yaml"
	s.fixtures = append(s.fixtures, generator.File{Path: s.path(input), Content: f.content})
	return input
}

// expect lists a fixture in the test file.
func (s *suite) expect(input string, want health.Result) {
	entry := yamlfile.Map{{Key: "inputPath", Value: yamlfile.String(input)}}
	status := yamlfile.Map{
		{Key: "status", Value: yamlfile.String(want.Status)},
		{Key: "message", Value: yamlfile.String(want.Message)},
	}
	if want.DeletionMessage != "" {
		status = append(status, yamlfile.Field{Key: "deletionMessage", Value: yamlfile.String(want.DeletionMessage)})
	}
	// An entry with no healthStatus expects nil.
	if !want.Nil {
		entry = append(entry, yamlfile.Field{Key: "healthStatus", Value: status})
	}
	s.tests = append(s.tests, entry)
}

func (s *suite) files() []generator.File {
	index := yamlfile.Format(yamlfile.Map{{Key: "tests", Value: s.tests}})
	return append(s.fixtures, generator.File{Path: s.path("health_test.yaml"), Content: []byte(index)})
}

func (s *suite) path(name string) string { return path.Join(ChecksDir, string(s.gk), name) }

func nameOf(obj kube.Fields) string { return cmp.Or(obj.Text("metadata", "name"), "object") }

var unsafeInName = regexp.MustCompile(`[^a-z0-9-]+`)

// fileNames counts how often each name has been asked for.
type fileNames map[string]int

// take returns a name that is like the wanted one, unique, and safe for a file.
func (n fileNames) take(wanted string) string {
	// An object's name can be longer than a file's.
	const maxLength = 200
	name := unsafeInName.ReplaceAllString(strings.ToLower(wanted), "-")
	name = name[:min(len(name), maxLength)]
	for n[name]++; n[name] > 1; n[name]++ {
		name = fmt.Sprint(name, "-", n[name])
	}
	return name
}

// byName gives each object the name of its file.
func byName(objects []map[string]any) map[string]map[string]any {
	fixtures := map[string]map[string]any{}
	names := fileNames{}
	for _, obj := range objects {
		fixtures[names.take(nameOf(obj))] = obj
	}
	return fixtures
}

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
	text := fmt.Sprintf("%s: %s", script.Pos(failure.Line), failure.SummaryAndFix())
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
