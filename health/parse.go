package health

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/internal/suggest"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// Parse reads a rule file: one check in each YAML document, or Flux's
// healthCheckExprs. It checks the file's shape; the CEL in it is checked when it
// is compiled. The name is used in errors.
func Parse(name string, data []byte) ([]Check, error) {
	file, err := yamlfile.Parse(name, data)
	if err != nil {
		return nil, err
	}
	if len(file.Roots()) == 0 {
		return nil, yamlfile.Pos{File: name}.Errorf("the file is empty; a check needs a kind and rules")
	}
	var p parser
	var checks []Check
	for _, root := range file.Roots() {
		entries, isFlux := p.fluxEntries(root)
		if !isFlux {
			checks = append(checks, p.check(root))
		}
		for _, entry := range entries {
			checks = append(checks, p.flux(entry))
		}
	}
	if p.err != nil {
		return nil, p.err
	}
	return checks, nil
}

// A parser keeps its first error, so that the code can follow the schema.
type parser struct{ err error }

var (
	groupPattern = regexp.MustCompile(`^[a-z0-9.*-]*$`)
	kindPattern  = regexp.MustCompile(`^[A-Za-z*][A-Za-z0-9*-]*$`)
	namePattern  = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)
)

func (p *parser) check(n *yamlfile.Node) Check {
	p.fields(n, "a check", "group", "kind", "variables", "rules", "ignoreDifferences")
	group := p.match(n.Get("group"), groupPattern, `an API group without its version, such as batch, or "" for core kinds`)
	kind := p.match(n.Get("kind"), kindPattern, "a kind such as Job")
	check := Check{GroupKind: NewGroupKind(group, kind)}

	for _, item := range p.list(n.Get("variables")) {
		variable := p.variable(item)
		if slices.ContainsFunc(check.Variables, func(v Variable) bool { return v.Name == variable.Name }) {
			p.fail(item.Get("name"), "the variable %q is defined twice", variable.Name)
		}
		check.Variables = append(check.Variables, variable)
	}

	rules := p.list(n.Get("rules"))
	if len(rules) == 0 {
		p.fail(n.Get("rules"), "a check needs at least one entry under rules")
	}
	for i, item := range rules {
		check.Rules = append(check.Rules, p.rule(item, i == len(rules)-1))
	}

	if ignore := n.Get("ignoreDifferences"); !ignore.IsNull() {
		p.fields(ignore, "ignoreDifferences", "jsonPointers")
		for _, item := range p.list(ignore.Get("jsonPointers")) {
			if !strings.HasPrefix(item.Text(), "/") {
				p.fail(item, "%q is not a JSON pointer such as /spec/replicas", item.Text())
			}
			check.IgnoreDifferences = append(check.IgnoreDifferences, item.Text())
		}
	}
	return check
}

func (p *parser) variable(n *yamlfile.Node) Variable {
	p.fields(n, "a variable", "name", "expression")
	v := Variable{
		Name:       p.match(n.Get("name"), namePattern, "a name of letters, digits and underscores"),
		Expression: p.expression(n.Get("expression")),
	}
	if v.Expression.Text == "" {
		p.fail(n, "a variable needs an expression")
	}
	return v
}

func (p *parser) rule(n *yamlfile.Node, last bool) Rule {
	p.fields(n, "a rule", "description", "when", "status", "message", "messageExpression")
	rule := Rule{
		Description:       p.text(n.Get("description")),
		When:              p.expression(n.Get("when")),
		Status:            Status(p.text(n.Get("status"))),
		Message:           p.text(n.Get("message")),
		MessageExpression: p.expression(n.Get("messageExpression")),
	}
	switch {
	case !rule.Status.Valid():
		p.fail(n.Get("status"), "unknown status %q; %s", rule.Status, suggest.From(rule.Status, Statuses()))
	case last && rule.When.Text != "":
		p.fail(n.Get("when"), "the last rule must have no when, so that every object gets a status; add a rule with only a status")
	case !last && rule.When.Text == "":
		p.fail(n, "this rule has no when, so the rules after it would never run; give it one, or move it to the end")
	}
	return rule
}

func (p *parser) expression(n *yamlfile.Node) Expression {
	if n.IsTagged() {
		p.fail(n, "YAML reads a leading ! as a tag; put the expression in quotes")
	}
	return Expression{Text: p.text(n), node: n}
}

func (p *parser) match(n *yamlfile.Node, pattern *regexp.Regexp, want string) string {
	text := p.text(n)
	if !pattern.MatchString(text) {
		p.fail(n, "%s is %q; want %s", n.Key(), text, want)
	}
	return text
}

func (p *parser) text(n *yamlfile.Node) string {
	if n.IsMap() || n.IsList() {
		p.fail(n, "%s must be a string; put it in quotes", n.Key())
	}
	return n.Text()
}

func (p *parser) list(n *yamlfile.Node) []*yamlfile.Node {
	if !n.IsNull() && !n.IsList() {
		p.fail(n, "%s must be a list", n.Key())
	}
	return n.Items()
}

func (p *parser) fields(n *yamlfile.Node, what string, known ...string) {
	if !n.IsMap() {
		p.fail(n, "%s must be a mapping of %s", what, strings.Join(known, ", "))
	}
	for _, field := range n.Fields() {
		if !slices.Contains(known, field.Key()) {
			p.fail(field, "unknown field %q in %s; %s", field.Key(), what, suggest.From(field.Key(), known))
		}
	}
}

func (p *parser) fail(n *yamlfile.Node, format string, args ...any) {
	if p.err == nil {
		p.err = n.Pos().Errorf(format, args...)
	}
}
