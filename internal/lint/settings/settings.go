// Package settings holds lint's rules about settings that do nothing: the options and
// annotations of any object, and the fields of an Application or of an ApplicationSet's template.
//
// [Check] runs them on one object. Each rule is in a file named rule_*.go.
package settings

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// Family lists the rules of this package.
var Family = rule.Family{
	Title: "Settings that do nothing",
	Doc:   "Argo CD passes over these faults, and says nothing.",
	Rules: []rule.Any{
		deadOptionRule, optionNotAStringRule, misspeltAnnotationRule, deadFieldRule, emptyFieldRule, waveOnSetTemplateRule,
	},
}

type object struct {
	rule.Context
	kube.Object
	// applications has the object itself if it is an Application, and the templates of an ApplicationSet.
	applications []*yamlfile.Node
}

// Check runs the rules on an object.
func Check(ctx rule.Context, manifest kube.Object) []finding.Finding {
	// What a controller made is in no Git repository.
	if manifest.IsOwned() {
		return nil
	}
	o := object{Context: ctx, Object: manifest}
	switch {
	case o.isApplication():
		o.applications = []*yamlfile.Node{o.Node}
	case o.isSet():
		o.applications = argocd.TemplatesOf(o.Node.Get("spec"))
	}
	return rule.Check(Family, o)
}

func (o object) isApplication() bool { return o.Kind == argocd.ApplicationKind }

func (o object) isSet() bool { return o.Kind == argocd.ApplicationSetKind }

func annotationsOf(node *yamlfile.Node) *yamlfile.Node { return node.Get("metadata", "annotations") }

// isUnfilled reports whether a value is still to be filled in. Without quotes, YAML takes a placeholder for a mapping.
func (o object) isUnfilled(node *yamlfile.Node) bool {
	return rule.HasPlaceholder(node.Text()) || node.IsMap() && rule.HasPlaceholder(o.SourceLine(node.Pos().Line))
}

// steps leads from the object to one of its nodes, which need not exist.
func (o object) steps(node *yamlfile.Node) []string {
	if node == o.Node {
		return nil
	}
	step, parent := node.Key(), node.Parent()
	if parent.IsList() {
		step = strconv.Itoa(slices.IndexFunc(parent.Items(), func(item *yamlfile.Node) bool { return item.Pos() == node.Pos() }))
	}
	return append(o.steps(parent), step)
}

var index = regexp.MustCompile(`\.(\d+)\b`)

// pathOf names a node, as in spec.sources[0].helm.
func (o object) pathOf(node *yamlfile.Node) string {
	return index.ReplaceAllString(strings.Join(o.steps(node), "."), "[$1]")
}
