package compiler

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"pgregory.net/rapid"

	"github.com/hookhealth/hookhealth/health"
)

// Objects and rules draw on the same few names and values, so that they meet.
var (
	fieldNames = []string{"a", "b", "end"}
	texts      = []string{"", "a", "ab", "b", "é\"\\\n]]\x001", "😀"}
	scalars    = []any{nil, true, false, 0.0, 1.0, 2.0, -1.0, 1.5, 1234567.5, 1e7, 1e30}
)

func randomObject(t *rapid.T) map[string]any {
	return map[string]any{"status": randomMap(t, 2), "spec": randomValue(t, 2)}
}

func randomMap(t *rapid.T, depth int) map[string]any {
	fields := map[string]any{}
	for _, name := range fieldNames {
		fields[name] = randomValue(t, depth)
	}
	return fields
}

func randomValue(t *rapid.T, depth int) any {
	switch choice := uniform(t, 2+2*min(depth, 1)); choice {
	case 0:
		return pick(t, scalars)
	case 1:
		return pick(t, texts)
	case 2:
		return randomMap(t, depth-1)
	}
	items := make([]any, uniform(t, 4))
	for i := range items {
		items[i] = randomValue(t, depth-1)
	}
	return items
}

// uniform draws below n. Rapid's own ranges lean to small values, which would
// starve the later productions of the grammar.
func uniform(t *rapid.T, n int) int {
	return int(rapid.Custom(func(t *rapid.T) uint64 { return rapid.Uint64().Draw(t, "") * 0x9e3779b97f4a7c15 >> 32 }).Draw(t, "") % uint64(n))
}

func pick[T any](t *rapid.T, from []T) T { return from[uniform(t, len(from))] }

// The grammar of the compiled subset. <X> expands X; {X} expands it with a new
// loop variable in scope, which @ names. At the depth limit only the first
// production is used. A filter's result is indexed only on the way to a field:
// over a map, its order is random in cel-go and in Argo CD alike.
var grammar = map[string][]string{
	"bool": {
		"<path> == <literal>", "<path> != <literal>", "<path>", "true", "false", "has(<path>.<name>)", "<path>.?<name>.<name>.hasValue()",
		"<path>.?<name>.hasValue()", "!(<bool>)", "!(<bool>)", "(<bool> && <bool>)", "(<bool> || <bool>)",
		"(<bool> ? <bool> : <bool>)", "<path> <relation> <any>", "<any> <relation> <path>", "<string> <relation> <string>",
		"<number> <relation> <path>", "(<bool>) <relation> (<bool>)", "<path> in [<any>, <any>]", "<any> in <path>", "<path> in <list>",
		"<range>.exists(@, {bool})", "<range>.all(@, {bool})", "<range>.exists(@, {item})", "<range>.all(@, {item})",
		"size(<sized>) <relation> 0", "0 <relation> size(<sized>)", "<sized>.size() >= 1", "size(<sized>) < 1",
		"<string>.startsWith(<string>)", "<path>.startsWith(<path>)", "<path>.?<name>.orValue(false)", "variables.flag",
		"type(<root>.<name>) == int", "type(<path>.<name>) != int",
	},
	"item":   {"<own>.<name> == <literal>", "<own> != <literal>", "has(<own>.<name>)", "(<item> || <item>)", "(<item> && <item>)", "!(<item>)"},
	"string": {"<text>", "string(<any>)", "(<string> + <string>)", "(<path> + <string>)", "(<bool> ? <string> : <string>)", "variables.text"},
	"number": {"1", "0", "2", "-1", "1.5", "2.0", "size(<list>)"},
	"list":   {"['a', <path>]", "<range>.filter(@, {bool})", "<range>.filter(@, {item})", "<range>.filter(@, {item})", "variables.list"},
	"range":  {"<root>.<name>", "<path>", "<path>", "<list>", "<path>.?<name>.orValue([])"},
	"sized":  {"<path>", "<string>", "<range>"},
	"any":    {"<literal>", "<path>", "<path>", "<string>", "<number>", "(<bool>)"},
	"path": {
		"<root>.<name>", "<root>.<name>", "<root>.<name>", "<root>", "<path>.<name>", "<path>[0]", "<path>[1]", "<path>['a']", "<path>[<path>]",
		"<path>[<string>]", "<list>[0].<name>", "(<bool> ? <path> : <any>)", "<path>.?<name>.orValue(<any>)",
		"<path>.?<name>.<name>.orValue({})", "variables.field",
	},
	"relation": {"==", "!=", "<", "<=", ">", ">="},
	"literal":  {"<text>", "<text>", "1", "0", "1.5", "true", "false"},
	"name":     fieldNames,
}

var symbol = regexp.MustCompile(`<\w+>|\{\w+\}|@|variables\.\w+`)

type writer struct {
	t         *rapid.T
	variables map[string]string // what to write for each, until it is defined
	bound     []string
}

func (w writer) expand(name string, depth int) string {
	switch name {
	case "text":
		return strconv.Quote(pick(w.t, texts))
	case "root":
		return pick(w.t, slices.Concat([]string{"status", "status", "spec", "object.status", "data"}, w.bound, w.bound))
	case "own":
		return w.bound[len(w.bound)-1]
	}
	production := grammar[name][0]
	if depth > 0 || name == "relation" || name == "literal" || name == "name" {
		production = pick(w.t, grammar[name])
	}
	loopVariable := pick(w.t, []string{"c", "d", "item", "spec"})
	return symbol.ReplaceAllStringFunc(production, func(s string) string {
		inner := w
		switch s[0] {
		case '@':
			return loopVariable
		case 'v':
			if standIn, undefined := w.variables[s]; undefined {
				return standIn
			}
			return s
		case '{':
			inner.bound = append(slices.Clip(w.bound), loopVariable)
		}
		return inner.expand(s[1:len(s)-1], depth-1-uniform(w.t, 2))
	})
}

// expression draws until CEL's type checker accepts the result, which it does
// not where, say, a loop variable is known to be a string and is selected from.
func (w writer) expression(name string, c *compiler) health.Expression {
	for {
		text := w.expand(name, 4)
		if _, issues := c.env.Compile(text); issues.Err() == nil {
			w.t.Log(text)
			return health.Expression{Text: text}
		}
	}
}

const rulesPerCheck = 4

func randomCheck(t *rapid.T) health.Check {
	env, err := baseEnv()
	if err != nil {
		t.Fatal(err)
	}
	c := newCompiler(env)
	w := writer{t: t, variables: map[string]string{
		"variables.field": "spec", "variables.list": "[spec]", "variables.flag": "true", "variables.text": "'a'",
	}}
	var check health.Check
	for _, v := range [][2]string{{"field", "path"}, {"list", "list"}, {"flag", "bool"}, {"text", "string"}} {
		variable := health.Variable{Name: v[0], Expression: w.expression(v[1], c)}
		if err := c.declare(variable); err != nil {
			t.Fatal(err)
		}
		check.Variables = append(check.Variables, variable)
		delete(w.variables, "variables."+v[0])
	}
	for i, status := range health.Statuses()[:rulesPerCheck] {
		rule := health.Rule{
			Status: status, Description: pick(t, texts), Message: fmt.Sprint(i, pick(t, texts)),
			MessageExpression: w.expression(pick(t, []string{"string", "path"}), c),
		}
		if i < rulesPerCheck-1 {
			rule.When, rule.MatchErrors = w.expression("bool", c), uniform(t, 8) == 0
		}
		check.Rules = append(check.Rules, rule)
	}
	return check
}
