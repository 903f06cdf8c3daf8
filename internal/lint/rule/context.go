package rule

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/controller/lifecycle"
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// A Cluster is where the input is going to be applied.
type Cluster struct {
	// Instance has the bundle if hookhealth's admission layer is installed.
	argocd.Instance
	// KeepJobs and ServerSideDiff are the controller's, as in [lifecycle.Policy].
	KeepJobs       lifecycle.KeepJobs
	ServerSideDiff bool
	// Layered is the argocd-cm that several files of the input make together, or nil.
	Layered argocd.Customizations
}

// A Context is what surrounds a subject: the cluster, and the document that the
// subject is written in.
type Context struct {
	Cluster
	// File is the name of the file that holds the document.
	File string
	// Use is what becomes of that file.
	Use kube.Use
	// IsLoose is set if the file was only found in a folder, so that perhaps no Application syncs it.
	IsLoose bool
	// Owner is the Application that syncs the document, or nil if that is not known.
	Owner *argocd.Application
	// IsRoot is set if it is known that none does.
	IsRoot bool

	doc    *yamlfile.Document
	object string
	// comments has the IDs in the ignore comment of each line that has been searched. Most
	// documents have no such comment, and then it is nil.
	comments map[int][]string
	// ignored has the IDs of the rules that are off for the whole subject.
	ignored []string
}

// NewContext returns the context of a document.
func NewContext(cluster Cluster, doc kube.Document) Context {
	c := Context{Cluster: cluster, File: doc.File.Name, Use: doc.File.Use, doc: doc.Text}
	if doc.Text.Contains("hookhealth:ignore") {
		c.comments = map[int][]string{}
	}
	return c
}

// InObject returns a context whose places name an object, as Kind/namespace/name.
func (c Context) InObject(object string) Context {
	c.object = object
	return c
}

// Under returns a context in which an ignore comment at pos covers every place.
func (c Context) Under(pos yamlfile.Pos) Context {
	c.ignored = c.ignoredAt(pos.Line)
	return c
}

// SourceLine returns a line of the file as it is written.
func (c Context) SourceLine(number int) string {
	return c.doc.Line(number)
}

var (
	ignoreComment = regexp.MustCompile(`(?:#|--)\s*hookhealth:ignore\s+([\w-]+(?:\s*,\s*[\w-]+)*)`)
	commentLine   = regexp.MustCompile(`^\s*(#|-- )`)
)

// ignoredAt returns the rules that are off at a line. A comment counts if it is
// on that line, or among the comments just above it.
func (c Context) ignoredAt(line int) []string {
	if c.comments == nil {
		return nil
	}
	ids := slices.Clone(c.ignored)
	for n := line; n == line || commentLine.MatchString(c.doc.Line(n)); n-- {
		ids = append(ids, c.commentOn(n)...)
	}
	return ids
}

// commentOn returns the IDs in a line's ignore comment. It searches a line only once,
// as that may be the whole file.
func (c Context) commentOn(line int) []string {
	ids, isKnown := c.comments[line]
	if isKnown {
		return ids
	}
	match := ignoreComment.FindStringSubmatch(c.doc.Line(line))
	if match != nil {
		ids = argocd.Words(strings.Clone(match[1]))
	}
	c.comments[line] = ids
	return ids
}

// HasPlaceholder reports whether some text is still to be filled in, by an ApplicationSet,
// by Helm or from the environment. A rule does not judge such a value.
func HasPlaceholder(text string) bool {
	return strings.Contains(text, "{{") || strings.Contains(text, "${")
}

// A Place is where a problem is. It holds all that a finding needs from the
// document, so a rule about several objects can use it after the document is gone.
type Place struct {
	yamlfile.Pos
	// Object is Kind/namespace/name, if the file says.
	Object string

	source  string
	ignored []string
}

// Put returns a finding that points here.
func (p Place) Put(f finding.Finding) finding.Finding {
	f.File, f.Line, f.Column, f.Source = p.File, p.Line, p.Column, p.source
	return f
}

// Ignores reports whether a comment has switched a rule off here.
func (p Place) Ignores(id string) bool {
	return slices.Contains(p.ignored, id)
}
