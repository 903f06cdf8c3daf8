package gitops

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/hookhealth/hookhealth/internal/argocd/ignore"
	"github.com/hookhealth/hookhealth/internal/gitops/render"
	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/plan/order"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// places finds where a rendered manifest is written. Helm and Kustomize keep no line numbers,
// and a template is not YAML, so it goes by the text: a kind, a name and a key.
type places struct {
	files  map[string][]written
	onDisk func(name string) string
}

// written is a document of a file that the user can edit.
type written struct {
	rule.Context
	pos        yamlfile.Pos
	lines      []string
	kind, name string
	// column decides among the lines that have one text, as an object's annotation and its template's do.
	column int
}

func (w written) preferring(column int) written {
	w.column = column
	return w
}

// of returns where an object in the rendering of holder is written.
func (p *places) of(o *order.Object, holder *node) yamlfile.Pos {
	at, _, _ := p.place(finding.Finding{File: o.Pos.File, Line: o.Pos.Line, Column: o.Pos.Column, Object: o.String()}, holder)
	return at.Pos()
}

// place moves a finding from the rendering of holder to a file that the user can edit. Where names
// the text at fault, and isOn is false if a comment in that file switches the rule off.
func (p *places) place(f finding.Finding, holder *node) (placed finding.Finding, where string, isOn bool) {
	if holder == nil || holder.origins[f.File].IsVerbatim || holder.origins[f.File].Name == "" {
		return f, f.Pos().String(), true
	}
	origin := holder.origins[f.File]
	if at, isFound := p.search(origin, f); isFound {
		return at.Put(f), at.String(), !at.Ignores(f.Rule)
	}
	f.Fix += "; " + origin.Advice
	if origin.IsEditable || holder.holder == nil {
		at := p.first(origin.Name)
		return at.Put(f), origin.Name, !at.Ignores(f.Rule)
	}
	f.Message += ", in " + origin.Name
	at := holder.definition.At(holder.manifest().Get("metadata", "name"))
	placed, _, isOn = p.place(at.Put(f), holder.holder)
	return placed, origin.Name, isOn && !at.Ignores(f.Rule)
}

// first returns the place of some text in the first document of a file.
func (p *places) first(file string, texts ...string) rule.Place {
	if docs := p.read(file); len(docs) > 0 {
		return docs[0].find(texts...)
	}
	return rule.Place{Pos: yamlfile.Pos{File: file}}
}

// search takes the document whose name is most like the object's. Among equals, it takes the last that has the key at fault.
func (p *places) search(origin render.Origin, f finding.Finding) (rule.Place, bool) {
	kind, name, _ := strings.Cut(f.Object, "/")
	_, name, _ = strings.Cut(name, "/")
	excerpt := strings.TrimSuffix(strings.TrimLeft(f.Source, " -"), " ...")
	var best *written
	bestScore := 0
	for _, file := range origin.Files {
		for i, doc := range p.read(file) {
			score := doc.likeness(kind, name)
			if file == origin.Name {
				score++ // Helm has named the file, so some document of it is the one.
			}
			if score > bestScore || score == bestScore && score > 0 && excerpt != "" && doc.lineWith(keyOf(excerpt)) >= 0 {
				best, bestScore = &p.files[file][i], score
			}
		}
	}
	if best == nil {
		return rule.Place{}, false
	}
	// An annotation that the object lacks comes from a patch that is no manifest, whose path escapes the slash.
	if key := keyOf(excerpt); strings.Contains(key, "/") && best.lineWith(key) < 0 {
		for _, file := range append([]string{origin.Name}, origin.Files...) {
			texts := []string{key, "/metadata/annotations/" + ignore.Step(strings.TrimSuffix(key, ":"))}
			if docs := p.read(file); len(docs) > 0 && docs[0].name == "" && max(docs[0].lineWith(texts[0]), docs[0].lineWith(texts[1])) >= 0 {
				return docs[0].find(texts...), true
			}
		}
	}
	return best.preferring(f.Column).find(excerpt, keyOf(excerpt)), true
}

// likeness is 0 for a document that cannot be an object's. Kustomize may have added to its name.
func (w written) likeness(kind, name string) int {
	switch {
	case w.kind != kind:
		return 0
	case w.name != "" && strings.Contains(name, w.name):
		return 2 + len(w.name)
	case strings.Contains(w.name, "{{"):
		return 1
	}
	return 0
}

func keyOf(excerpt string) string {
	key, _, _ := strings.Cut(excerpt, ":")
	return key + ":"
}

var (
	// wordStart matches what can stand before a word that is not in a comment, and wordRest what would make it longer.
	wordStart = regexp.MustCompile(`^([^#]*[ {\["'])?$`)
	wordRest  = regexp.MustCompile(`^[\w./-]`)
)

func (w written) lineWith(text string) int {
	found := -1
	for i, line := range w.lines {
		before, after, has := strings.Cut(line, text)
		if !has || len(text) <= 1 || !wordStart.MatchString(before) || !strings.HasSuffix(text, ":") && wordRest.MatchString(after) {
			continue
		}
		if len(before)+1 == w.column {
			return i
		}
		if found < 0 {
			found = i
		}
	}
	return found
}

// find returns the place of the first of some texts that the document has, or else the line of its kind.
func (w written) find(texts ...string) rule.Place {
	for _, text := range texts {
		if i := w.lineWith(text); i >= 0 {
			before, _, _ := strings.Cut(w.lines[i], text)
			return w.AtPos(yamlfile.Pos{File: w.pos.File, Line: w.pos.Line + i, Column: len([]rune(before)) + 1})
		}
	}
	return w.WholeLine(yamlfile.Pos{File: w.pos.File, Line: w.pos.Line + max(w.lineWith("kind:"), 0)})
}

var (
	kindField = regexp.MustCompile(`(?m)^(?:\{.*?| {0,4}")?kind"?: *["']?(\w+)`)
	nameField = regexp.MustCompile(`(?s)metadata"?:.*?[\s{"](?:name|generateName)"?: *["']?(\{\{|[^\s"',}]+(?:\{\{)?)`)
)

func (p *places) read(file string) []written {
	docs, isKnown := p.files[file]
	if isKnown {
		return docs
	}
	content, _ := yamlfile.ReadBytes(p.onDisk(file)) // What cannot be read holds no place.
	for doc, err := range yamlfile.Split(file, bytes.NewReader(content)) {
		if err != nil {
			break
		}
		text := string(doc.Alone())
		w := written{
			Context: rule.NewContext(rule.Cluster{}, kube.Document{File: &kube.File{Name: file}, Text: doc}),
			pos:     doc.Pos(), lines: strings.Split(text, "\n"),
		}
		if kind, name := kindField.FindStringSubmatch(text), nameField.FindStringSubmatch(text); kind != nil && name != nil {
			w.kind, w.name = kind[1], name[1]
		}
		docs = append(docs, w)
	}
	p.files[file] = docs
	return docs
}
