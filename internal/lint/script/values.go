package script

import (
	"slices"
	"strings"

	"github.com/yuin/gopher-lua/ast"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/kube/crd"
	"github.com/hookhealth/hookhealth/internal/kube/fieldpath"
	"github.com/hookhealth/hookhealth/lua/luaast"
)

// hints is what a script's text shows of the values that its fields take. It goes by
// a field's last name alone, since a wrong guess only costs a run.
type hints struct {
	*resolver
	// types has those that the uses of a name ask for, and constants what it is compared with.
	types     map[string][]crd.Type
	constants map[string][]any
	// tested has the names that are used as a condition.
	tested map[string]bool
	// loose has the strings that some field may be compared with by way of a function or a table.
	loose []any
	// isCut is set if some values could not be tried.
	isCut bool
}

// maxConstants is how many values are tried in one field.
const maxConstants = 48

func readHints(p *program) *hints {
	h := &hints{resolver: p.resolver, types: map[string][]crd.Type{}, constants: map[string][]any{}, tested: map[string]bool{}}
	luaast.Walk(p.chunk, luaast.Visitor{Expr: h.readExpr, Stmt: func(stmt ast.Stmt) []ast.Stmt {
		if s, ok := stmt.(*ast.IfStmt); ok {
			h.test(s.Condition)
		}
		return []ast.Stmt{stmt}
	}})
	return h
}

// hintName is the key of a path in the hints.
func hintName(path []string) string {
	last := len(path) - 1
	switch {
	case last < 0:
		return ""
	case path[last] == fieldpath.Item:
		return hintName(path[:last]) + fieldpath.Item
	}
	return path[last]
}

func (h *hints) nameOf(expr ast.Expr) string {
	if path := h.resolve(expr).path; path != nil {
		return hintName(path)
	}
	if read, ok := expr.(*ast.AttrGetExpr); ok {
		name, _ := constantOf(read.Key).(string)
		return name
	}
	return ""
}

func (h *hints) use(t crd.Type, exprs ...ast.Expr) {
	for _, expr := range exprs {
		if name := h.nameOf(expr); !slices.Contains(h.types[name], t) {
			h.types[name] = append(h.types[name], t)
		}
	}
}

func (h *hints) test(expr ast.Expr) {
	switch e := expr.(type) {
	case *ast.LogicalOpExpr:
		h.test(e.Lhs)
		h.test(e.Rhs)
	case *ast.UnaryNotOpExpr:
		h.test(e.Expr)
	default:
		h.tested[h.nameOf(expr)] = true
	}
}

func (h *hints) readExpr(expr ast.Expr) ast.Expr {
	switch e := expr.(type) {
	case *ast.AttrGetExpr:
		if _, isName := e.Key.(*ast.StringExpr); isName {
			h.use(crd.Object, e.Object)
		} else {
			h.use(crd.Array, e.Object)
		}
	case *ast.UnaryLenOpExpr:
		h.use(crd.Array, e.Expr)
	case *ast.ArithmeticOpExpr:
		h.use(crd.Number, e.Lhs, e.Rhs)
	case *ast.RelationalOpExpr:
		h.compare(e.Operator, e.Lhs, e.Rhs)
		h.compare(e.Operator, e.Rhs, e.Lhs)
	case *ast.FuncCallExpr:
		if isCallOf(e, "ipairs") || isCallOf(e, "pairs") {
			h.use(crd.Array, e.Args...)
		}
		if isCallOf(e, "tonumber") {
			h.use(crd.Number, e.Args...)
		}
		h.addLoose(e.Args...)
	case *ast.TableExpr:
		for _, f := range e.Fields {
			if key := constantOf(f.Key); key != "status" && key != "message" {
				h.addLoose(f.Key, f.Value)
			}
		}
	}
	return expr
}

func (h *hints) compare(operator string, side, other ast.Expr) {
	name, constant := h.nameOf(side), constantOf(other)
	// It is most likely the generation, which a new object has at 1.
	if call, ok := other.(*ast.FuncCallExpr); ok && isCallOf(call, "tostring") {
		constant = "1"
	}
	switch {
	case name == "":
		h.addLoose(other)
	case constant != nil:
		h.use(crd.TypeOf(constant), side)
		h.constants[name] = h.with(h.constants[name], constant)
	case operator != "==" && operator != "~=":
		h.use(crd.Number, side)
	}
}

func (h *hints) addLoose(exprs ...ast.Expr) {
	for _, expr := range exprs {
		if text, ok := constantOf(expr).(string); ok && !strings.ContainsAny(text, " %") {
			h.loose = h.with(h.loose, text)
		}
	}
}

func (h *hints) with(values []any, value any) []any {
	if slices.Contains(values, value) {
		return values
	}
	if len(values) == maxConstants {
		h.isCut = true
		return values
	}
	return append(values, value)
}

// typesFor returns the types to try in a field that has no schema, the likeliest first.
func (h *hints) typesFor(path []string) []crd.Type {
	name := hintName(path)
	switch lower := strings.ToLower(name); {
	case h.types[name] != nil:
		return h.types[name]
	case len(path) == 1 && name == "status":
		return []crd.Type{crd.Object}
	case path[len(path)-1] == fieldpath.Item:
		return []crd.Type{crd.String, crd.Object}
	case strings.HasSuffix(lower, "generation") || strings.HasSuffix(lower, "replicas"):
		return []crd.Type{crd.Number}
	case h.tested[name] && lower != "message" && lower != "reason":
		return []crd.Type{crd.Boolean, crd.String, crd.Object, crd.Array}
	}
	return []crd.Type{crd.String, crd.Number, crd.Object, crd.Array}
}

// isOfCondition reports whether a path leads to the type or the status of a condition,
// which every condition has by convention.
func isOfCondition(path []string) bool {
	last := len(path) - 1
	return last >= 2 && path[last-2] == "conditions" && path[last-1] == fieldpath.Item && (path[last] == "type" || path[last] == "status")
}

// plainText stands for any string that the script does not name.
const plainText = "text"

// valuesFor makes up what a field may hold, the plainest first. Its path has [fieldpath.Item]
// for each index, and root is the schema of the whole object.
func (h *hints) valuesFor(root crd.Field, path []string) []any {
	field, name := root.At(path...), hintName(path)
	types := field.Types()
	if types == nil {
		types = h.typesFor(path)
	}
	var values []any
	if isOfCondition(path) && name == "status" && field.Enum() == nil {
		values = []any{"True", "False", "Unknown"}
		types = slices.DeleteFunc(slices.Clone(types), func(t crd.Type) bool { return t != crd.Boolean || h.types[name] == nil })
	}
	for _, t := range types {
		switch t {
		case crd.String:
			values = append(values, h.stringsFor(field, name)...)
		case crd.Number:
			values = append(values, h.numbersFor(field, name)...)
		case crd.Boolean:
			values = append(values, true, false)
		case crd.Object, crd.Array:
			values = append(values, h.containersFor(root, path, t)...)
		}
	}
	if fallback := field.Default(); fallback != nil {
		values = slices.Insert(values, 0, fallback)
	}
	return values
}

func (h *hints) stringsFor(field crd.Field, name string) []any {
	named := ofType(crd.String, h.constants[name])
	if named == nil {
		named = h.loose
	}
	switch {
	case field.Enum() == nil && slices.Contains(h.types[name], crd.Number):
		return []any{"1", "0", "2"}
	case field.Enum() == nil:
		return append([]any{plainText}, named...)
	}
	// Those that the script does not name all take the same way through it, unless it passes a status on.
	var values []any
	hasOther := false
	for _, listed := range field.Enum() {
		isNamed := slices.Contains(named, any(listed)) || slices.Contains(health.Statuses(), health.Status(listed))
		if isNamed || !hasOther {
			values, hasOther = append(values, listed), hasOther || !isNamed
		}
	}
	return values
}

func (h *hints) numbersFor(field crd.Field, name string) []any {
	values := []any{1.0, 0.0, 2.0, 100.0}
	for _, edge := range field.Edges() {
		values = h.with(values, edge)
	}
	for _, constant := range ofType(crd.Number, h.constants[name]) {
		number, _ := constant.(float64)
		values = h.with(h.with(values, number), number+1)
	}
	return slices.DeleteFunc(values, func(value any) bool {
		number, _ := value.(float64)
		return !field.Allows(number)
	})
}

// containersFor makes up an empty list or map, and one for each type of item.
func (h *hints) containersFor(root crd.Field, path []string, t crd.Type) []any {
	field := root.At(path...)
	var values []any
	switch {
	case t == crd.Object:
		values = append(values, map[string]any{})
	case field.Allows(0):
		values = append(values, []any{})
	}
	// A map needs an item of its own only if the script loops over it.
	if t == crd.Object && (!field.IsMap() || !slices.Contains(h.types[hintName(path)], crd.Array)) {
		return values
	}
	for _, item := range h.valuesFor(root, append(slices.Clip(path), fieldpath.Item)) {
		if t == crd.Object {
			values = append(values, map[string]any{plainText: item})
		} else if length := shortestList(field); length > 0 {
			values = append(values, slices.Repeat([]any{item}, length))
		}
	}
	return values
}

// shortestList returns the least length that a list with items may have, or 0 if that is too long to try.
func shortestList(field crd.Field) int {
	const longest = 10
	for length := 1; length <= longest; length++ {
		if field.Allows(float64(length)) {
			return length
		}
	}
	return 0
}

func ofType(t crd.Type, values []any) []any {
	var kept []any
	for _, value := range values {
		if crd.TypeOf(value) == t {
			kept = append(kept, value)
		}
	}
	return kept
}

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
