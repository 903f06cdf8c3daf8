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

// Parse reads a rule file: one check in each YAML document, or Flux's
// healthCheckExprs. It checks the file's shape; the CEL in it is checked when it
// is compiled. The name is used in errors.
//
// The error joins one for each fault. The checks of the documents that have none
// are returned with it, so that their CEL can be checked in the same run.
func Parse(name string, data []byte) ([]Check, error) {
	file, err := yamlfile.Parse(name, data)
	if err != nil {
		return nil, err
	}
	if len(file.Roots()) == 0 {
		return nil, yamlfile.Pos{File: name}.Fault("the file is empty", "a check needs a kind and rules")
	}
	var checks []Check
	var faults []error
	for _, root := range file.Roots() {
		p := parser{blamed: map[yamlfile.Pos]bool{}}
		found := p.document(root)
		if len(p.faults) == 0 {
			checks = append(checks, found...)
		}
		faults = append(faults, p.faults...)
	}
	return checks, errors.Join(faults...)
}

func (p *parser) document(root *yamlfile.Node) []Check {
	entries, isFlux := p.fluxEntries(root)
	if !isFlux {
		return []Check{p.check(root)}
	}
	var checks []Check
	for _, entry := range entries {
		checks = append(checks, p.flux(entry))
	}
	return checks
}

var (
	groupPattern = regexp.MustCompile(`^[a-z0-9.*-]*$`)
	kindPattern  = regexp.MustCompile(`^[A-Za-z*][A-Za-z0-9*-]*$`)
	namePattern  = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)
)

func (p *parser) check(n *yamlfile.Node) Check {
	p.fields(n, "a check", "group", "kind", "openLibs", "variables", "rules", "ignoreDifferences")
	const wantGroup = `an API group without its version, such as batch, or "" for core kinds`
	group := p.match(n.Get("group"), groupPattern, wantGroup)
	kind := p.match(n.Get("kind"), kindPattern, "a kind such as Job")
	check := Check{GroupKind: NewGroupKind(group, kind), OpenLibs: p.boolean(n.Get("openLibs"))}

	for _, item := range p.list(n.Get("variables")) {
		variable := p.variable(item)
		hasSameName := func(v Variable) bool { return v.Name == variable.Name }
		if slices.ContainsFunc(check.Variables, hasSameName) {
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

	check.IgnoreDifferences = p.ignoreDifferences(n.Get("ignoreDifferences"))
	return check
}

func (p *parser) ignoreDifferences(n *yamlfile.Node) []string {
	if n.IsNull() {
		return nil
	}
	p.fields(n, "ignoreDifferences", "jsonPointers")
	var pointers []string
	for _, item := range p.list(n.Get("jsonPointers")) {
		if !strings.HasPrefix(item.Text(), "/") {
			p.fail(item, "%q is not a JSON pointer such as /spec/replicas", item.Text())
		}
		pointers = append(pointers, item.Text())
	}
	return pointers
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
		p.failWithFix(n.Get("status"), fmt.Sprintf("unknown status %q", rule.Status),
			suggest.From(rule.Status, Statuses()))
	case last && rule.When.Text != "":
		p.failWithFix(n.Get("when"), "the last rule must have no when, so that every object gets a status",
			"add a rule with only a status")
	case !last && rule.When.Text == "":
		p.failWithFix(n, "this rule has no when, so the rules after it would never run",
			"give it one, or move it to the end")
	}
	return rule.at(n)
}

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
