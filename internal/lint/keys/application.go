package keys

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/argocdcm"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

const ignoreDifferencesField = "ignoreDifferences"

var (
	// differenceFields are those of an entry in an Application's ignoreDifferences.
	differenceFields = slices.Concat([]string{"group", "kind", "name", "namespace"}, ignoreListFields)
	// setDifferenceFields are those of an entry in an ApplicationSet's ignoreApplicationDifferences.
	setDifferenceFields = []string{"name", "jsonPointers", "jqPathExpressions"}
)

// An application is the facts about the ignore lists of an Application or an ApplicationSet.
type application struct {
	rule.Context
	root *yamlfile.Node
	// name is its kind and its name.
	name string
	// specs has an Application's spec, or that of each template of a set, the main one
	// first. specPath leads to that one.
	specs    []*yamlfile.Node
	specPath string
	// lists has each list that Argo CD reads, and entries the items of them all.
	lists   []*yamlfile.Node
	entries []record
}

func readApplication(ctx rule.Context, root *yamlfile.Node) (*application, bool) {
	kind, apiVersion := root.Get("kind").Text(), root.Get("apiVersion").Text()
	isArgoCDs := strings.HasPrefix(apiVersion, "argoproj.io/")
	if !isArgoCDs || (kind != "Application" && kind != "ApplicationSet") {
		return nil, false
	}
	spec := root.Get("spec")
	app := &application{Context: ctx, root: root, specs: []*yamlfile.Node{spec}, specPath: "spec"}
	app.name = strings.TrimSpace(kind + " " + root.Get("metadata", "name").Text())
	if kind == "ApplicationSet" {
		app.specs, app.specPath = nil, "spec.template.spec"
		for _, template := range argocd.TemplatesOf(spec) {
			app.specs = append(app.specs, template.Get("spec"))
		}
		app.addList(spec.Get("ignoreApplicationDifferences"), setDifferenceFields)
	}
	for _, s := range app.specs {
		app.addList(s.Get(ignoreDifferencesField), differenceFields)
	}
	return app, true
}

func (a *application) addList(list *yamlfile.Node, fields []string) {
	a.lists = append(a.lists, list)
	for _, item := range list.Items() {
		if isTemplate(item) {
			continue
		}
		name := fmt.Sprintf("the %s of %s", list.Key(), a.name)
		if item.Get("kind").Text() != "" {
			name += " for " + string(argocdcm.KindOfItem(item))
		}
		a.entries = append(a.entries, record{name: name, node: item, fields: fields, isExact: true})
	}
}

// differences returns the entries that are about the objects in an Application.
func (a *application) differences() []record {
	return slices.DeleteFunc(slices.Clone(a.entries), func(e record) bool { return !slices.Contains(e.fields, "kind") })
}

func isTemplate(node *yamlfile.Node) bool { return rule.HasPlaceholder(node.Text()) }
