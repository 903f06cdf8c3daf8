package health

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// fluxEntries finds healthCheckExprs in a Flux resource, in a fragment of one, or
// as a bare list. It reports false for a document in hookhealth's own format.
func (p *parser) fluxEntries(root *yamlfile.Node) ([]*yamlfile.Node, bool) {
	const key = "healthCheckExprs"
	switch {
	case root.IsList():
		if items := root.Items(); len(items) > 0 && items[0].Get("rules").Exists() {
			p.fail(root, "this is a list of checks; separate them with --- instead")
		}
		return root.Items(), true
	case root.Get("kind").Text() == "List" && root.Get("items").IsList():
		var entries []*yamlfile.Node
		for _, item := range root.Get("items").Items() {
			entries = append(entries, p.list(item.Get("spec", key))...)
		}
		return entries, true
	case root.Get(key).Exists():
		return p.list(root.Get(key)), true
	}
	// Other Kubernetes objects may share a file with those that have them.
	hasOurRules := slices.ContainsFunc(root.Get("rules").Items(), func(n *yamlfile.Node) bool { return n.Get("status").Exists() })
	isObject := root.Get("apiVersion").Exists() && !hasOurRules
	return p.list(root.Get("spec", key)), isObject || root.Get("spec", key).Exists()
}

// flux gives an entry Flux's meaning, in which an error stops the evaluation.
func (p *parser) flux(n *yamlfile.Node) Check {
	p.fields(n, "a health check of Flux's", "apiVersion", "kind", "inProgress", "failed", "current")
	apiVersion := p.text(n.Get("apiVersion"))
	group, _, hasGroup := strings.Cut(apiVersion, "/")
	if !hasGroup {
		group = ""
	}
	kind := cmp.Or(p.text(n.Get("kind")), "*")
	switch {
	case !hasGroup && apiVersion != "v1" || !groupPattern.MatchString(group):
		p.fail(n.Get("apiVersion"), "apiVersion is %q; want one such as cert-manager.io/v1", apiVersion)
	case !kindPattern.MatchString(kind):
		p.fail(n.Get("kind"), "kind is %q; want a kind such as Certificate", kind)
	case group == "" && kind == "*":
		p.fail(n, "Argo CD has no wildcard for the core group alone; name a kind")
	}

	rules := []Rule{{
		When: Expression{Text: "type(status.observedGeneration) == int && type(metadata.generation) == int && " +
			"status.observedGeneration != metadata.generation"},
		Status: Progressing, Message: "Waiting for the controller to observe this generation",
	}}
	if e := p.expression(n.Get("inProgress")); e.Text != "" {
		rules = append(rules, Rule{When: e, MatchErrors: true, Status: Progressing, Message: "In progress"})
	}
	if e := p.expression(n.Get("failed")); e.Text != "" {
		rules = append(rules,
			Rule{When: e, Status: Degraded, Message: "Failed"},
			Rule{When: e, MatchErrors: true, Status: Progressing, Message: "In progress"})
	}
	current := p.expression(n.Get("current"))
	if current.Text == "" {
		p.fail(n, "a health check of Flux's needs a current expression")
	}
	rules = append(rules, Rule{When: current, Status: Healthy}, Rule{Status: Progressing, Message: "In progress"})
	return Check{GroupKind: NewGroupKind(group, kind), Rules: rules}
}
