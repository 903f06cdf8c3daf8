// Package luaast parses Lua with gopher-lua's parser and walks the tree, which
// that library leaves to its users.
package luaast

import (
	"errors"
	"fmt"
	"strings"

	"github.com/yuin/gopher-lua/ast"
	"github.com/yuin/gopher-lua/parse"
)

// A script is limited in size and depth, because gopher-lua's compiler recurses
// without bound and takes time quadratic in the number of constants.
const (
	maxSource = 256 << 10
	maxDepth  = 2000
)

// Parse parses a chunk. The name is used in errors.
func Parse(source, name string) ([]ast.Stmt, error) {
	if len(source) > maxSource {
		return nil, fmt.Errorf("the script is larger than the limit of %d KiB", maxSource>>10)
	}
	chunk, err := parse.Parse(strings.NewReader(source), name)
	if err != nil {
		return nil, err
	}
	w := walker{}
	w.block(chunk)
	if w.tooDeep {
		return nil, errors.New("the script is nested too deeply")
	}
	return chunk, nil
}

// Path returns the names in a.b.c, or nil for any other expression.
func Path(expr ast.Expr) []string {
	switch e := expr.(type) {
	case *ast.IdentExpr:
		return []string{e.Value}
	case *ast.AttrGetExpr:
		if key, ok := e.Key.(*ast.StringExpr); ok {
			parent := Path(e.Object)
			if parent != nil {
				return append(parent, key.Value)
			}
		}
	}
	return nil
}
