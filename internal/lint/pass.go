package lint

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/argocd"
	"github.com/hookhealth/hookhealth/internal/config"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// A pass lints one document.
type pass struct {
	Options
	doc        *yamlfile.Document
	object     string // that is being looked at
	hasIgnores bool
	facts
	err error
}

// facts is all that outlives a document, so that memory stays small.
type facts struct {
	findings []Finding
	relevant bool

	configured []argocd.Customizations
	unhealthy  []unhealthyHook
	provided   []provided
	needed     []needed
}

func (f *facts) add(more facts) {
	f.findings = append(f.findings, more.findings...)
	f.relevant = f.relevant || more.relevant
	f.configured = append(f.configured, more.configured...)
	f.unhealthy = append(f.unhealthy, more.unhealthy...)
	f.provided = append(f.provided, more.provided...)
	f.needed = append(f.needed, more.needed...)
}

func (p *pass) run() *pass {
	if p.err != nil {
		return p
	}
	root, err := p.doc.Root()
	if p.err = err; err == nil {
		p.hasIgnores = p.doc.Contains("hookhealth:ignore")
		p.lint(root)
	}
	return p
}

func (p *pass) lint(root *yamlfile.Node) {
	kind := root.Get("kind").Text()
	if items := root.Get("items"); strings.HasSuffix(kind, "List") && items.IsList() {
		for _, item := range items.Items() {
			p.lint(item)
		}
		return
	}
	p.object = ""
	if kind != "" && root.Get("apiVersion").Exists() {
		m := readManifest(root)
		p.object, p.relevant = kind+"/"+m.namespace+"/"+m.displayName(), true
		p.checkManifest(m)
	}
	sources, err := config.Find(root)
	if err != nil {
		p.err = err
	}
	for _, source := range sources {
		p.relevant = true
		p.checkConfig(source)
	}
}

func (p *pass) report(rule Rule, at yamlfile.Pos, message, fix string) {
	if f, ok := p.finding(rule, at, message, fix); ok {
		p.findings = append(p.findings, f)
	}
}

// finding returns false if the rule is switched off, everywhere or here.
func (p *pass) finding(rule Rule, at yamlfile.Pos, message, fix string) (Finding, bool) {
	f := Finding{
		Rule: rule.ID, Severity: rule.Severity, File: at.File, Line: at.Line, Column: at.Column,
		Object: p.object, Message: message, Fix: fix,
	}
	if line := p.doc.Line(at.Line); len(line) <= maxSource {
		f.Source = strings.Clone(line)
	}
	return f, !slices.Contains(p.Disabled, rule.ID) && !p.ignores(rule, at.Line)
}

// maxSource leaves the excerpt out for a file that is one long line.
const maxSource = 2000

var (
	ignoreComment = regexp.MustCompile(`(?:#|--)\s*hookhealth:ignore\s+([\w-]+(?:\s*,\s*[\w-]+)*)`)
	commentLine   = regexp.MustCompile(`^\s*(#|-- )`)
)

// ignores looks for a comment on the line, or among the comments just above it.
func (p *pass) ignores(rule Rule, line int) bool {
	if !p.hasIgnores {
		return false
	}
	for n := line; n == line || commentLine.MatchString(p.doc.Line(n)); n-- {
		if m := ignoreComment.FindStringSubmatch(p.doc.Line(n)); m != nil && slices.Contains(argocd.Words(m[1]), rule.ID) {
			return true
		}
	}
	return false
}
