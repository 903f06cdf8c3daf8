package testcases

import (
	"slices"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
	"github.com/hookhealth/hookhealth/internal/yamlfile/atomicfile"
)

// update writes each script's answer, or list of fields, in place of an expectation that
// it did not meet. It makes every edit in memory first, so that no file is saved if one of
// them cannot be edited.
func update(outcomes []outcome) error {
	var edits yamlfile.Batch
	var changed []*yamlfile.File
	for i := range outcomes {
		o := &outcomes[i]
		isCurrent := o.OK && o.GotDeletionMessage == o.WantDeletionMessage
		if isCurrent || o.Error != "" {
			continue
		}
		if o.GotNil {
			o.Hint = "not updated: the script returns nil; if it is meant to, write healthStatus: null"
			continue
		}
		if problem := fault(o.Answer(), nil); problem != "" && o.Ignored == nil {
			o.Hint = "not updated: " + problem
			continue
		}
		o.record(&edits)
		o.OK = true
		o.Updated = true
		o.Hint = ""
		changed = append(changed, o.test.file)
	}
	if err := edits.Apply(); err != nil {
		return err
	}
	// The outcomes of one file follow one another.
	return save(slices.Compact(changed))
}

// save writes all the files or none. It refuses if one was edited while the tests ran.
func save(files []*yamlfile.File) error {
	var edited []atomicfile.File
	for _, file := range files {
		content, err := file.Bytes()
		if err != nil {
			return err
		}
		edited = append(edited, atomicfile.File{Name: file.Name, Old: file.Original(), Content: content})
	}
	return atomicfile.Write(edited...)
}

// record edits the entry to want what the case got.
func (o *outcome) record(edits *yamlfile.Batch) {
	if o.Ignored != nil {
		o.test.expectIgnored(edits, o.Ignored)
	} else {
		o.test.expect(edits, o.Answer())
	}
}

// expect edits the test's entry to want an answer. A field that is right already is
// left as the user wrote it.
func (t test) expect(edits *yamlfile.Batch, answer health.Result) {
	answer = t.compared(answer)
	for _, field := range []struct{ name, written, got string }{
		{"status", string(t.want.Status), string(answer.Status)},
		{"message", t.want.Message, answer.Message},
		{"deletionMessage", t.deletionMessage, answer.DeletionMessage},
	} {
		if field.got != field.written {
			edits.Set(t.expected.GetFold(field.name), yamlfile.String(field.got))
		}
	}
}

// expectIgnored edits the test's entry to want the fields that were found.
func (t test) expectIgnored(edits *yamlfile.Batch, found *Ignored) {
	setPointers(edits, t.expected, found.Got)
	if !t.checksOwned() {
		return
	}
	for _, manager := range found.managers() {
		setPointers(edits, t.owned.Get(manager), found.GotIfDifferent[manager])
	}
}

// setPointers edits a list item by item, so that those which stay keep their order
// and their comments.
func setPointers(edits *yamlfile.Batch, list *yamlfile.Node, pointers []string) {
	if list.IsNull() {
		edits.Set(list, yamlfile.Strings(pointers))
		return
	}
	for _, pointer := range except(pointers, pointersIn(list)) {
		edits.Append(list, yamlfile.String(pointer))
	}
	for _, item := range list.Items() {
		if !slices.Contains(pointers, item.Text()) {
			edits.Remove(item)
		}
	}
}
