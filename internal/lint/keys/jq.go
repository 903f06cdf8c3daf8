package keys

import (
	"context"
	"errors"
	"strings"

	"github.com/hookhealth/hookhealth/internal/argocd/ignore"
	"github.com/hookhealth/hookhealth/internal/machine/memory"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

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
	if givesNoPath || errors.Is(err, context.DeadlineExceeded) || errors.Is(err, memory.ErrGrowth) {
		return query{node: node, runErr: err}
	}
	return query{node: node}
}
