package testcases

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/internal/suggest"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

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
