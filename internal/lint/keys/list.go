package keys

import (
	"slices"

	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// An ignoreList is the paths that one setting, or one entry of an Application, ignores.
type ignoreList struct {
	rule.Context
	// name is what a message calls it.
	name     string
	pointers []*yamlfile.Node
	queries  []query
}

func readIgnoreList(ctx rule.Context, name string, node *yamlfile.Node) ignoreList {
	list := ignoreList{Context: ctx, name: name, pointers: node.GetFold("jsonPointers").Items()}
	for _, expression := range node.GetFold("jqPathExpressions").Items() {
		list.queries = append(list.queries, tryQuery(expression))
	}
	return list
}

// dropTemplates leaves out the paths that are not yet what Argo CD will see, and
// those that are no strings, which bad-ignore-entry reports.
func (l *ignoreList) dropTemplates() {
	isUnknown := func(path *yamlfile.Node) bool { return isTemplate(path) || !path.IsString() }
	l.pointers = slices.DeleteFunc(l.pointers, isUnknown)
	l.queries = slices.DeleteFunc(l.queries, func(q query) bool { return isUnknown(q.node) })
}
