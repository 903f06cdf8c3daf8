package health

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/internal/suggest"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// fluxKey is the field of a Flux resource that lists its health checks.
const fluxKey = "healthCheckExprs"

// fluxEntries finds healthCheckExprs in a Flux resource, in a fragment of one, or
// as a bare list. It reports false for a document in hookhealth's own format.
func (p *parser) fluxEntries(root *yamlfile.Node) ([]*yamlfile.Node, bool) {
	p.distinctKeysAbove(root)
	switch {
	case p.misspellsFluxKey(root):
		return nil, true
	case root.IsList():
		items := root.Items()
		if len(items) > 0 && items[0].Get("rules").Exists() {
			p.failWithFix(root, "this is a list of checks", "separate them with --- instead")
			return nil, true
		}
		return items, true
	case root.Get("kind").Text() == "List" && root.Get("items").IsList():
		var entries []*yamlfile.Node
		for _, item := range root.Get("items").Items() {
			p.distinctKeysAbove(item)
			p.misspellsFluxKey(item)
			entries = append(entries, p.list(item.Get("spec", fluxKey))...)
		}
		return entries, true
	case root.Get(fluxKey).Exists():
		return p.list(root.Get(fluxKey)), true
	}
	// Any Kubernetes object may share a file with Flux's, and gives no checks. A
	// Role has rules too, but only ours have a status.
	hasStatus := func(rule *yamlfile.Node) bool { return rule.Get("status").Exists() }
	hasOurRules := slices.ContainsFunc(root.Get("rules").Items(), hasStatus)
	isObject := root.Get("apiVersion").Exists() && !hasOurRules
	entries := root.Get("spec", fluxKey)
	return p.list(entries), isObject || entries.Exists()
}

// distinctKeysAbove fails a resource in which a repeated key may hide healthCheckExprs.
func (p *parser) distinctKeysAbove(resource *yamlfile.Node) {
	p.distinctKeys(resource)
	p.distinctKeys(resource.Get("spec"))
}

// misspellsFluxKey fails a Flux resource, or a fragment of one, whose checks would be
// lost to a slip in the name of their field. Other kinds may name their fields as they like.
func (p *parser) misspellsFluxKey(resource *yamlfile.Node) bool {
	apiVersion := resource.Get("apiVersion").Text()
	hasFluxKind := slices.Contains([]string{"Kustomization", "HelmRelease"}, resource.Get("kind").Text())
	if apiVersion != "" && !hasFluxKind {
		return false
	}
	for _, field := range slices.Concat(resource.Fields(), resource.Get("spec").Fields()) {
		if isNearFluxKey(field.Key()) {
			p.failWithFix(field, fmt.Sprintf("unknown field %q", field.Key()), "did you mean "+fluxKey+"?")
			return true
		}
	}
	return false
}

// isNearFluxKey is false for healthChecks, which is another field of Flux's.
func isNearFluxKey(key string) bool {
	_, isSlip := suggest.Closest(key, []string{fluxKey})
	isSpeltOut := strings.EqualFold(key, "healthCheckExpressions") || strings.EqualFold(key, "healthCheckExpression")
	return key != fluxKey && (isSlip || isSpeltOut)
}

// flux reads one entry of healthCheckExprs.
func (p *parser) flux(n *yamlfile.Node) Check {
	p.fields(n, "a health check of Flux's", "apiVersion", "kind", "inProgress", "failed", "current")
	return Check{GroupKind: p.fluxGroupKind(n), Rules: p.fluxRules(n), Flux: true}
}

func (p *parser) fluxGroupKind(n *yamlfile.Node) GroupKind {
	apiVersion := p.text(n.Get("apiVersion"))
	group, _, hasGroup := strings.Cut(apiVersion, "/")
	if !hasGroup {
		group = ""
	}
	isCore := apiVersion == "v1"
	hasValidGroup := hasGroup && groupPattern.MatchString(group)
	kind := cmp.Or(p.text(n.Get("kind")), "*")
	switch {
	case !isCore && !hasValidGroup:
		problem := fmt.Sprintf("apiVersion is %q", apiVersion)
		p.failWithFix(n.Get("apiVersion"), problem, "want one such as cert-manager.io/v1")
	case !kindPattern.MatchString(kind):
		p.failWithFix(n.Get("kind"), fmt.Sprintf("kind is %q", kind), "want a kind such as Certificate")
	case group == "" && kind == "*":
		p.failWithFix(n, "Argo CD has no wildcard for the core group alone", "name a kind")
	}
	return NewGroupKind(group, kind)
}

// staleGeneration is the test that Flux makes before any of the user's.
const staleGeneration = "type(status.observedGeneration) == int && type(metadata.generation) == int && " +
	"status.observedGeneration != metadata.generation"

// fluxRules gives an entry Flux's meaning, in which an expression that ends with
// an error stops the evaluation and leaves the object in progress.
func (p *parser) fluxRules(n *yamlfile.Node) []Rule {
	const stillGoing = "In progress"
	rules := []Rule{{
		When:    Expression{Text: staleGeneration},
		Status:  Progressing,
		Message: "Waiting for the controller to observe this generation",
	}}

	inProgress := p.expression(n.Get("inProgress"))
	if inProgress.Text != "" {
		rules = append(rules, Rule{When: inProgress, MatchErrors: true, Status: Progressing, Message: stillGoing})
	}

	failed := p.expression(n.Get("failed"))
	if failed.Text != "" {
		// The second rule is reached only if the first is false or ends with an
		// error, so it matches just the error.
		rules = append(rules,
			Rule{When: failed, Status: Degraded, Message: "Failed"},
			Rule{When: failed, MatchErrors: true, Status: Progressing, Message: stillGoing})
	}

	current := p.expression(n.Get("current"))
	if current.Text == "" {
		p.fail(n, "a health check of Flux's needs a current expression")
	}
	rules = append(rules, Rule{When: current, Status: Healthy}, Rule{Status: Progressing, Message: stillGoing})
	for i, rule := range rules {
		rules[i] = placeInFlux(rule, n)
	}
	return rules
}

// placeInFlux puts a rule at its expression, or at the entry if Flux implies it.
func placeInFlux(rule Rule, entry *yamlfile.Node) Rule {
	written := rule.When.node
	if written == nil {
		return rule.at(entry)
	}
	rule.FluxField = written.Key()
	return rule.at(written)
}
