package testcases

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/atomicfile"
	"github.com/hookhealth/hookhealth/internal/suggest"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// A test is an entry of a health_test.yaml, or the reason that it is unreadable.
type test struct {
	pos   yamlfile.Pos
	input string
	want  health.Result
	err   error

	file     *yamlfile.File
	expected *yamlfile.Node
}

// readTests reads field names as Argo CD does, in any case.
func (t *tree) readTests(name string) []test {
	broken := func(err error) []test { return []test{{pos: yamlfile.Pos{File: name}, input: name, err: err}} }
	file, err := t.parse(name)
	if err != nil {
		return broken(err)
	}
	var tests []test
	for _, root := range file.Roots() {
		list := root.GetFold("tests")
		if !list.IsList() {
			return broken(list.Pos().Errorf("want a list under tests, with inputPath and healthStatus in each entry"))
		}
		for _, entry := range list.Items() {
			tests = append(tests, readTest(file, entry))
		}
	}
	if len(tests) == 0 {
		return broken(yamlfile.Pos{File: name, Line: 1}.Errorf("no tests; add an entry under tests, with inputPath and healthStatus"))
	}
	return tests
}

func readTest(file *yamlfile.File, entry *yamlfile.Node) test {
	input, expected := entry.GetFold("inputPath"), entry.GetFold("healthStatus")
	t := test{pos: entry.Pos(), input: file.Name, file: file, expected: expected}
	if input.Text() == "" {
		t.err = entry.Pos().Errorf("the entry needs an inputPath, such as testdata/healthy.yaml")
		return t
	}
	t.pos, t.input = input.Pos(), filepath.Join(filepath.Dir(file.Name), input.Text())
	t.want = health.Result{Status: health.Status(expected.GetFold("status").Text()), Message: expected.GetFold("message").Text()}
	if !expected.IsNull() && !expected.IsMap() {
		t.err = expected.Pos().Errorf("healthStatus must be a mapping of status and message")
	}
	return t
}

// hint explains an expectation that no script could meet.
func (t test) hint() string {
	switch {
	case t.expected.IsNull():
		return "the entry has no healthStatus; write one, or run with --update"
	case t.want.Status != "" && !t.want.Status.Valid():
		return fmt.Sprintf("%q is not a status; %s", t.want.Status, suggest.From(t.want.Status, health.Statuses()))
	}
	known := []string{"status", "message"}
	for _, field := range t.expected.Fields() {
		if !slices.Contains(known, strings.ToLower(field.Key())) {
			return fmt.Sprintf("healthStatus has no field %q; %s", field.Key(), suggest.From(field.Key(), known))
		}
	}
	return ""
}

func (t *tree) parse(name string) (*yamlfile.File, error) {
	content, err := t.read(name)
	if err != nil {
		return nil, err
	}
	return yamlfile.Parse(name, content)
}

func (t *tree) readFixture(name string) (map[string]any, error) {
	file, err := t.parse(name)
	if err != nil {
		return nil, err
	}
	roots := file.Roots()
	if len(roots) > 1 {
		return nil, roots[1].Pos().Errorf("a second object, which Argo CD's own tests would pass over; give each fixture a file")
	}
	if len(roots) == 1 {
		if obj, ok := roots[0].Decode().(map[string]any); ok && obj["kind"] != nil {
			return obj, nil
		}
	}
	return nil, yamlfile.Pos{File: name, Line: 1}.Errorf("a fixture must be an object with an apiVersion and a kind")
}

// update edits every test file first, so that a fault in one saves none.
func update(outcomes []outcome) error {
	var changed []*yamlfile.File
	for i := range outcomes {
		o := &outcomes[i]
		if o.OK || o.Error != "" {
			continue
		}
		if problem := fault(o.Got, nil); problem != "" {
			o.Hint = "not updated: " + problem
			continue
		}
		if err := o.test.expect(o.Got); err != nil {
			return err
		}
		o.OK, o.Updated, o.Hint = true, true, ""
		if len(changed) == 0 || changed[len(changed)-1] != o.test.file {
			changed = append(changed, o.test.file)
		}
	}
	for _, file := range changed {
		content, err := file.Bytes()
		if err == nil {
			err = atomicfile.Write(file.Name, content)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (t test) expect(result health.Result) error {
	if result.Status != t.want.Status {
		if err := t.expected.GetFold("status").Set(yamlfile.String(result.Status)); err != nil {
			return err
		}
	}
	if result.Message != t.want.Message {
		return t.expected.GetFold("message").Set(yamlfile.String(result.Message))
	}
	return nil
}
