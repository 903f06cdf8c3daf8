package keys

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/internal/argocd/ignore"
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

// A query is a jq expression of an ignore list, and what came of trying it.
type query struct {
	node       *yamlfile.Node
	compileErr error
	// runErr is set only for a failure that would happen on any object.
	runErr error
}

// tryQuery runs an expression on an empty object.
func tryQuery(node *yamlfile.Node) query {
	compiled, err := ignore.Compile(node.Text())
	if err != nil {
		return query{node: node, compileErr: err}
	}
	_, err = compiled.Delete(map[string]any{})
	if err == nil {
		return query{node: node}
	}
	// gojq does not export the type of this error, so only its text tells it apart.
	givesNoPath := strings.Contains(err.Error(), "invalid path")
	if givesNoPath || errors.Is(err, context.DeadlineExceeded) || errors.Is(err, ignore.ErrTooLarge) {
		return query{node: node, runErr: err}
	}
	return query{node: node}
}
