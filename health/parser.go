package health

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/internal/suggest"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// A parser reads the values of one document. It keeps each fault and goes on, so
// that its callers can follow the schema without a check after each field.
type parser struct {
	faults []error
	// blamed has the places at which a further fault would only follow from one
	// that is known. A missing field has the place of its mapping.
	blamed map[yamlfile.Pos]bool
}

func (p *parser) expression(n *yamlfile.Node) Expression {
	if n.IsTagged() {
		p.failWithFix(n, "YAML reads a leading ! as a tag", "put the expression in quotes")
		// What YAML leaves of the expression may be empty, which is no second fault.
		p.blamed[n.Parent().Pos()] = true
	}
	return Expression{Text: p.text(n), node: n}
}

// match returns a string that must fit a pattern, which want describes in words.
func (p *parser) match(n *yamlfile.Node, pattern *regexp.Regexp, want string) string {
	text := p.text(n)
	if !pattern.MatchString(text) {
		p.failWithFix(n, fmt.Sprintf("%s is %q", n.Key(), text), "want "+want)
	}
	return text
}

func (p *parser) text(n *yamlfile.Node) string {
	if n.IsMap() || n.IsList() {
		p.failWithFix(n, n.Key()+" must be a string", "put it in quotes")
	}
	return n.Text()
}

// boolean returns false for a field that is not set.
func (p *parser) boolean(n *yamlfile.Node) bool {
	value, isBool := n.Decode().(bool)
	if !n.IsNull() && !isBool {
		p.failWithFix(n, n.Key()+" must be true or false", "write it without quotes")
	}
	return value
}

func (p *parser) list(n *yamlfile.Node) []*yamlfile.Node {
	if !n.IsNull() && !n.IsList() {
		p.fail(n, "%s must be a list", n.Key())
	}
	return n.Items()
}

// fields checks that n is a mapping with none but the known keys, each once. Errors
// call it what.
func (p *parser) fields(n *yamlfile.Node, what string, known ...string) {
	if !n.IsMap() {
		p.fail(n, "%s must be a mapping of %s", what, strings.Join(known, ", "))
	}
	p.distinctKeys(n)
	for _, field := range n.Fields() {
		if !slices.Contains(known, field.Key()) {
			problem := fmt.Sprintf("unknown field %q in %s", field.Key(), what)
			p.failWithFix(field, problem, suggest.From(field.Key(), known))
			// It may be a misspelling, so a field that the mapping lacks is no second fault.
			p.blamed[n.Pos()] = true
		}
	}
}

// distinctKeys fails a mapping that has a key twice.
func (p *parser) distinctKeys(n *yamlfile.Node) {
	fault, ok := errors.AsType[*yamlfile.Error](n.CheckRepeats(strings.Clone))
	if !ok || p.blamed[fault.Pos] {
		return
	}
	if n.Parent() == nil {
		fault.Fix += ", or put --- where the next document starts"
	}
	p.blamed[fault.Pos] = true
	p.faults = append(p.faults, fault)
}

func (p *parser) fail(n *yamlfile.Node, format string, args ...any) {
	p.failWithFix(n, fmt.Sprintf(format, args...), "")
}

func (p *parser) failWithFix(n *yamlfile.Node, problem, fix string) {
	if p.blamed[n.Pos()] {
		return
	}
	p.blamed[n.Pos()] = true
	p.faults = append(p.faults, n.Pos().Fault(problem, fix))
}
