package testcases

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/suggest"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// A test is an entry of a health_test.yaml or an ignore_test.yaml, or the reason that it is unreadable.
type test struct {
	pos   yamlfile.Pos
	input string
	want  health.Result
	err   error
	// deletionMessage is "" if the entry has none, or Argo CD does not read it.
	deletionMessage string
	ignoreMessage   bool

	file *yamlfile.File
	// expected is the entry's healthStatus or ignored, and owned its ignoredIfDifferent.
	expected, owned *yamlfile.Node
}

// readTests reads a test file. Like Argo CD, it takes field names in upper
// or lower case.
func (t *tree) readTests(name string) []test {
	broken := func(err error) []test {
		return []test{{pos: yamlfile.Pos{File: name}, input: name, err: err}}
	}
	file, err := t.parse(name)
	if err != nil {
		return broken(err)
	}
	fields := "inputPath and healthStatus"
	if isIgnoreFile(name) {
		fields = "inputPath and ignored"
	}
	var tests []test
	for _, root := range file.Roots() {
		if err := root.CheckRepeats(strings.ToLower); err != nil {
			return broken(err)
		}
		list := root.GetFold("tests")
		if !list.IsList() {
			return broken(list.Pos().Errorf("want a list under tests, with %s in each entry", fields))
		}
		for _, entry := range list.Items() {
			tests = append(tests, readTest(file, entry))
		}
	}
	if len(tests) == 0 {
		top := yamlfile.Pos{File: name, Line: 1}
		return broken(top.Fault("no tests", "add an entry under tests, with "+fields))
	}
	return tests
}

// misnamedTests returns a failing test for each file whose tests would not run, because
// of a slip in its name.
func (t *tree) misnamedTests() []test {
	var tests []test
	for _, name := range t.others {
		meant, isNear := meantTestFile(name)
		if isNear && slices.ContainsFunc(t.readTests(name), func(entry test) bool { return entry.input != name }) {
			top := yamlfile.Pos{File: name, Line: 1}
			tests = append(tests, test{pos: top, input: name, err: top.Fault("these tests do not run", "move them to "+meant)})
		}
	}
	return tests
}

func meantTestFile(name string) (string, bool) {
	return suggest.Closest(filepath.Base(name), []string{testFileName, ignoreFileName})
}

func readTest(file *yamlfile.File, entry *yamlfile.Node) test {
	input := entry.GetFold("inputPath")
	expected := entry.GetFold("healthStatus")
	t := test{pos: entry.Pos(), input: file.Name, file: file, expected: expected}
	t.err = cmp.Or(entry.CheckRepeats(strings.ToLower), expected.CheckRepeats(strings.ToLower))
	if t.err != nil {
		return t
	}
	if input.Text() == "" {
		t.err = entry.Pos().Errorf("the entry needs an inputPath, such as testdata/healthy.yaml")
		return t
	}
	t.pos = input.Pos()
	t.input = filepath.Join(filepath.Dir(file.Name), input.Text())
	if isIgnoreFile(file.Name) {
		t.err = t.readIgnored(entry)
		return t
	}
	t.want = health.Result{
		Status:  health.Status(expected.GetFold("status").Text()),
		Message: expected.GetFold("message").Text(),
	}
	t.deletionMessage = expected.GetFold("deletionMessage").Text()
	if !expected.IsNull() && !expected.IsMap() {
		t.err = expected.Pos().Errorf("healthStatus must be a mapping of status and message")
		return t
	}
	t.ignoreMessage, t.err = readIgnoreMessage(entry)
	return t
}

// readIgnoreMessage takes the field from healthStatus, where it stands for the message,
// or else from the entry itself.
func readIgnoreMessage(entry *yamlfile.Node) (bool, error) {
	field := entry.GetFold("healthStatus").GetFold("ignoreMessage")
	if !field.Exists() {
		field = entry.GetFold("ignoreMessage")
	}
	value, isBool := field.Decode().(bool)
	if !field.IsNull() && !isBool {
		return false, field.Pos().Fault("ignoreMessage must be true or false", "write it without quotes")
	}
	return value, nil
}

// compared returns an answer as the entry sees it. If the entry ignores the message,
// the answer has the entry's own, which thus neither fails nor gets updated.
func (t test) compared(answer health.Result) health.Result {
	if t.ignoreMessage {
		answer.Message = t.want.Message
	}
	return answer
}

// isMetBy reports whether an answer is the one that the entry expects. An entry that
// was written for a version before 3.6 must go on passing, so it may leave out
// the deletionMessage, and need not tell nil from an empty status.
func (t test) isMetBy(answer health.Result) bool {
	isUnchecked := !t.expected.GetFold("deletionMessage").Exists()
	isWanted := answer.Status == t.want.Status && t.compared(answer).Message == t.want.Message
	return isWanted && (isUnchecked || answer.DeletionMessage == t.deletionMessage)
}

// laxness says why the test that Argo CD runs from 3.6 would refuse an answer that
// meets the entry, and is "" if it would not.
func (t test) laxness(answer health.Result) string {
	const refused = "Argo CD's own test would fail: "
	wantsNil := t.expected.IsNull()
	switch {
	case answer.DeletionMessage != t.deletionMessage:
		return refused + "the entry lacks the script's deletionMessage; run with --update"
	case answer.Nil && !wantsNil:
		return refused + "the script returns nil, not an empty status; write healthStatus: null"
	case wantsNil && !answer.Nil:
		return refused + "the script gives an empty status, not nil; write healthStatus: {}"
	}
	return ""
}

// hint explains a failure that is likely the fault of the entry, and not of the script.
func (t test) hint(got health.Result) string {
	switch {
	case t.expected.IsNull():
		return "the entry has no healthStatus; write one, or run with --update"
	case t.want.Status != "" && !t.want.Status.Valid():
		return fmt.Sprintf("%q is not a status; %s", t.want.Status, suggest.From(t.want.Status, health.Statuses()))
	}
	known := []string{"status", "message", "deletionMessage", "ignoreMessage"}
	if field := unknownField(t.expected, known); field != nil {
		return fmt.Sprintf("healthStatus has no field %q; %s", field.Key(), suggest.From(field.Key(), known))
	}
	// Argo CD passes over other fields of an entry, so only a near miss is pointed out.
	for _, field := range t.expected.Parent().Fields() {
		meant, isNear := suggest.Closest(field.Key(), []string{"ignoreMessage"})
		if isNear && !strings.EqualFold(field.Key(), meant) {
			return fmt.Sprintf("an entry has no field %q; did you mean %s?", field.Key(), meant)
		}
	}
	lacksMessage := !t.expected.GetFold("message").Exists() && !t.ignoreMessage
	if lacksMessage && got.Status == t.want.Status && got.Message != "" {
		return "an entry with no message expects an empty one; run with --update, or write ignoreMessage: true"
	}
	return ""
}

// unknownField returns the first field of a mapping that is not a known one, or nil.
func unknownField(mapping *yamlfile.Node, known []string) *yamlfile.Node {
	for _, field := range mapping.Fields() {
		isField := func(name string) bool { return strings.EqualFold(name, field.Key()) }
		if !slices.ContainsFunc(known, isField) {
			return field
		}
	}
	return nil
}

func (t *tree) parse(name string) (*yamlfile.File, error) {
	content, err := t.read(name)
	if err != nil {
		return nil, err
	}
	return yamlfile.Parse(name, content)
}

// readFixture returns an object, both as it is written and decoded.
func (t *tree) readFixture(name string) (*yamlfile.Node, map[string]any, error) {
	file, err := t.parse(name)
	if err != nil {
		return nil, nil, err
	}
	roots := file.Roots()
	if len(roots) > 1 {
		return nil, nil, roots[1].Pos().Fault("a second object, which Argo CD's own tests would pass over",
			"give each fixture a file")
	}
	if len(roots) == 1 {
		// A fixture may be malformed on purpose, and Argo CD's own tests ask only for a kind.
		if obj, _ := roots[0].Decode().(map[string]any); obj["kind"] != nil {
			return roots[0], obj, nil
		}
	}
	return nil, nil, yamlfile.Pos{File: name, Line: 1}.Errorf("a fixture must be an object with an apiVersion and a kind")
}

const ignoreFileName = "ignore_test.yaml"

func isIgnoreFile(path string) bool {
	name := filepath.Base(path)
	return name == ignoreFileName || name == "ignore_test.yml"
}

// readIgnored completes the test of an entry of an ignore_test.yaml.
func (t *test) readIgnored(entry *yamlfile.Node) error {
	t.expected, t.owned = entry.GetFold("ignored"), entry.GetFold("ignoredIfDifferent")

	known := []string{"inputPath", "ignored", "ignoredIfDifferent"}
	if field := unknownField(entry, known); field != nil {
		return field.Pos().Fault(fmt.Sprintf("an entry has no field %q", field.Key()), suggest.From(field.Key(), known))
	}
	if !t.owned.IsNull() && !t.owned.IsMap() {
		return t.owned.Pos().Errorf("ignoredIfDifferent must be a mapping, with a list of JSON pointers for each manager")
	}
	if err := t.owned.CheckRepeats(strings.Clone); err != nil {
		return err
	}
	for _, list := range slices.Concat([]*yamlfile.Node{t.expected}, t.owned.Fields()) {
		if err := checkPointers(list); err != nil {
			return err
		}
	}
	return nil
}

func checkPointers(list *yamlfile.Node) error {
	if !list.IsNull() && !list.IsList() {
		return list.Pos().Errorf("%s must be a list of JSON pointers, such as [/spec/replicas]", list.Key())
	}
	for _, item := range list.Items() {
		// The empty pointer stands for the whole object.
		isPointer := item.IsString() && (item.Text() == "" || strings.HasPrefix(item.Text(), "/"))
		if !isPointer {
			return item.Pos().Fault("not a JSON pointer", "start each step with a slash, as in /spec/ports/0/name")
		}
	}
	return nil
}

// checksOwned reports whether the managers' fields count. An entry asks for that with
// ignoredIfDifferent, or by leaving everything for an update to fill in.
func (t test) checksOwned() bool { return t.owned.Exists() || !t.expected.Exists() }

func pointersIn(list *yamlfile.Node) []string {
	pointers := []string{}
	for _, item := range list.Items() {
		pointers = append(pointers, item.Text())
	}
	return pointers
}

// wantedOwned returns the pointers that the entry lists for each manager.
func (t test) wantedOwned() map[string][]string {
	owned := map[string][]string{}
	for _, list := range t.owned.Fields() {
		owned[list.Key()] = pointersIn(list)
	}
	return owned
}
