package script

import (
	"strings"

	"github.com/yuin/gopher-lua/ast"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/lua/luaast"
)

// specFields returns the path of each field under spec that a script names, such
// as [spec replicas]. A field comes after those that lead to it.
func specFields(chunk []ast.Stmt) [][]string {
	var fields [][]string
	luaast.Walk(chunk, luaast.Visitor{Expr: func(expr ast.Expr) ast.Expr {
		path := luaast.Path(expr)
		if len(path) > 2 && path[0] == "obj" && path[1] == "spec" {
			fields = append(fields, path[1:])
		}
		return expr
	}})
	return fields
}

// newObject makes up an object with no status. It has a value in each of the
// fields, so that the script gets as far as reading the status.
func newObject(gk health.GroupKind, fields [][]string, value any) map[string]any {
	group, kind := health.GroupKind(strings.ReplaceAll(string(gk), "*", "x")).Split()
	object := map[string]any{
		"apiVersion": strings.TrimPrefix(group+"/v1", "/"),
		"kind":       kind,
		"metadata": map[string]any{
			"name":              "new",
			"namespace":         "default",
			"uid":               "0",
			"generation":        1,
			"creationTimestamp": "2026-01-01T00:00:00Z",
			"labels":            map[string]any{},
			"annotations":       map[string]any{},
		},
		"spec": map[string]any{},
	}
	for _, path := range fields {
		fill(object, path, value)
	}
	return object
}

// fill puts a value at a path unless one is there, and makes the maps on the way.
func fill(fields map[string]any, path []string, value any) {
	last := len(path) - 1
	for _, key := range path[:last] {
		inner, _ := fields[key].(map[string]any)
		// An empty map may be the value itself, which all the fields share.
		if len(inner) == 0 {
			inner = map[string]any{}
			fields[key] = inner
		}
		fields = inner
	}
	if fields[path[last]] == nil {
		fields[path[last]] = value
	}
}

// emptyStatus is the least status that the API server stores for a kind.
func emptyStatus(gk health.GroupKind) map[string]any {
	_, kind := gk.Split()
	if kind == "Ingress" || kind == "Service" {
		return map[string]any{"loadBalancer": map[string]any{}}
	}
	return map[string]any{}
}
