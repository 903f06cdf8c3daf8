package render

import (
	"bytes"
	"errors"
	"iter"
	"strings"

	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// A Part is some manifests that have one origin.
type Part struct {
	Origin
	Text []byte
	// mayBeOther is set for a file of a directory, which Argo CD passes over if it is not meant as manifests.
	mayBeOther bool
	// isJSON is set for a file of a directory that must be one object.
	isJSON bool
}

// File returns the part that is a file of the user's.
func File(name string, content []byte) Part {
	text := yamlfile.Text(content)
	isMeant := strings.Contains(text, "apiVersion:") && strings.Contains(text, "kind:") && strings.Contains(text, "metadata:")
	return Part{Origin: Origin{Name: name, IsEditable: true, IsVerbatim: true}, Text: content, mayBeOther: !isMeant}
}

// An Origin is where manifests come from.
type Origin struct {
	// Name is that of a file if IsEditable is set, and otherwise only says what they come from.
	Name       string
	IsEditable bool
	// IsVerbatim is set if the manifests are the very text of that file.
	IsVerbatim bool
	// Files are otherwise the editable ones in which they may be written, with patches last.
	Files []string
	// Advice says how to change a manifest that is in no editable file.
	Advice string
}

// A Document is one of a part's.
type Document struct {
	kube.Document
	// Loss, unless it is nil, is about a field that Argo CD drops, such as the first of two of one name.
	Loss *yamlfile.Error
}

// Documents yields the documents that hold objects, and ends at an error that would fail the source.
func (p Part) Documents() iter.Seq2[Document, error] {
	return func(yield func(Document, error) bool) {
		file, count := &kube.File{Name: p.Name}, 0
		for text, err := range yamlfile.Split(p.Name, bytes.NewReader(p.Text)) {
			var doc Document
			if err == nil {
				doc, err = read(file, text)
			}
			if err == nil && doc.Root.IsNull() {
				continue
			}
			if count++; err == nil && count > 1 && p.isJSON && !doc.Root.Get("items").Exists() {
				err = doc.Root.Pos().Fault("a second object in a JSON file", "put each in a file of its own")
			}
			if err != nil && count == 1 && p.mayBeOther && !p.isJSON {
				// Argo CD passes over the whole file, which lint objects to if it was plainly meant as a manifest.
				if doc.Root != nil {
					doc.Content = kube.Content{Others: []*yamlfile.Node{doc.Root}}
					yield(doc, nil)
				}
				return
			}
			if !yield(doc, err) || err != nil {
				return
			}
		}
	}
}

func read(file *kube.File, text *yamlfile.Document) (Document, error) {
	root, err := text.Root()
	doc := Document{Document: kube.Document{File: file, Text: text, Root: root}}
	if err != nil || root.IsNull() {
		return doc, err
	}
	if root.Get("kind").Text() == "" {
		return doc, root.Pos().Fault("a document has no kind", "give it one, or keep it out of the source")
	}
	doc.Content, err = kube.ContentOf(root)
	if loss, isLoss := errors.AsType[*yamlfile.Error](err); isLoss && !errors.As(err, &yamlfile.LimitError{}) {
		doc.Content, doc.Loss = kube.WhatIsLeft(root), loss
		return doc, nil
	}
	return doc, err
}
