package compiler

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/google/cel-go/common/ast"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/health/celrules"
)

// Objects and rules draw on the same few names and values, so that they meet.
var (
	fieldNames = []string{"a", "b", "end"}
	texts      = []string{"", "a", "ab", "b", "é\"\\\n]]\x001", "😀", " Ab,É\u00a0", "12", "-07", "1.5", "2 "}
	scalars    = []any{nil, true, false, 0.0, 1.0, 2.0, -1.0, -7.0, 1.5, 0.5, -2.5, 1234567.5, 1e7, 1e30}
)

func randomObject(t *rapid.T) map[string]any {
	status := randomMap(t, 2)
	status["conditions"] = randomConditions(t)
	return map[string]any{"status": status, "spec": randomValue(t, 2)}
}

func randomConditions(t *rapid.T) any {
	if uniform(t, 6) == 0 {
		return randomValue(t, 1)
	}
	conditions := make([]any, uniform(t, 4))
	for i := range conditions {
		words := []any{"a", "a", "b", "b", nil, false}
		conditions[i] = map[string]any{"type": pick(t, words), "status": pick(t, words), "a": randomValue(t, 0)}
		if uniform(t, 8) == 0 {
			conditions[i] = randomValue(t, 1)
		}
	}
	return conditions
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

// The grammar of what compiles. <X> expands X; {X} expands it with a new name in
// scope, which @ stands for. At the depth limit only the first production is used.
var grammar = map[string][]string{
	"bool": {
		"<path> == <literal>", "<path> != <literal>", "<path>", "true", "false", "has(<path>.<name>)", "<optional>.hasValue()",
		"!(<bool>)", "!(<bool>)", "(<bool> && <bool>)", "(<bool> || <bool>)", "(<bool> ? <bool> : <bool>)",
		"<path> <relation> <any>", "<any> <relation> <path>", "<string> <relation> <string>", "<number> <relation> <path>",
		"<number> <relation> <number>", "(<bool>) <relation> (<bool>)", "<path> in [<any>, <any>]", "<any> in <path>", "<path> in <list>",
		"<range>.exists(@, {bool})", "<range>.all(@, {bool})", "<range>.exists(@, {item})", "<range>.all(@, {item})",
		"<range>.exists_one(@, {item})", "<conditions>.exists(@, @.type == <word> && @.status == <word>)",
		"size(<sized>) <relation> 0", "0 <relation> size(<sized>)", "<sized>.size() >= 1", "size(<sized>) < 1",
		"<string>.startsWith(<string>)", "<path>.startsWith(<path>)", "<textual>.endsWith(<textual>)", "<textual>.contains(<textual>)",
		"<optional>.orValue(false)", "type(<path>) == <type>", "type(<any>) != <type>", "cel.bind(@, <any>, {bool})",
		"(has(<root>.<name>) && <root>.<name> <relation> <any>)", "(!has(<root>.<name>) || <root>.<name> <relation> <any>)",
		"<path> in [<literal>, <literal>]", "<path> <relation> <literal>", "<optional>.orValue(<literal>) <relation> <literal>",
		"<path> == ['a', <path>]", "<textual> in <map>", "<string> in conditions", "variables.flag", "<again>", "<again>",
	},
	"item": {
		"<own>.<name> == <literal>", "<own> != <literal>", "has(<own>.<name>)", "(<item> || <item>)", "(<item> && <item>)", "!(<item>)",
		"<own> == ['a', 'b'][<position>]", "<own>.<name> == <path>",
	},
	"string": {
		"<text>", "string(<any>)", "string(<number>)", "(<string> + <string>)", "(<path> + <string>)", "(<bool> ? <string> : <string>)",
		"<list>.join(<textual>)", "<range>.map(@, string({any})).join('/')", "<path>.join()", "<textual>.lowerAscii()", "<textual>.trim()",
		"<textual>.split(<textual>).join('|')", "['a', 'b'][<position>]", "variables.text",
	},
	"textual": {"<text>", "<path>", "<string>"},
	"number": {
		"1", "0", "2", "-1", "1.5", "2.0", "3000000.0", "size(<sized>)", "(<numeric> <operator> <numeric>)", "(<numeric> <operator> <numeric>)",
		"(<numeric> <operator> <numeric>)", "-(<numeric>)", "int(<numeric>)", "int(<textual>)", "double(<numeric>)",
		"(<bool> ? <number> : <number>)", "<optional>.orValue(<number>)", "variables.number",
	},
	"numeric": {"<root>.<name>", "<root>.<name>", "<number>", "<number>", "<path>"},
	"list": {
		"['a', <path>]", "[]", "<range>.filter(@, {bool})", "<range>.filter(@, {item})", "<range>.filter(@, {item})", "<range>.map(@, {any})",
		"<range>.map(@, {item}, {path})", "<range>.map(@, {list})", "(<list> + <range>)", "(<range> + <range>)",
		"<textual>.split(<textual>)", "variables.list",
	},
	"map":        {"{'a': <any>}", "{'a': <path>, 'end': <path>}", "{'b': <list>}", "{}"},
	"range":      {"<root>.<name>", "<path>", "<path>", "<list>", "<optional>.orValue([])", "<conditions>"},
	"conditions": {"status.conditions", "status.conditions", "<path>", "conditions"},
	"sized":      {"<path>", "<string>", "<range>", "<map>"},
	"any":        {"<literal>", "<path>", "<path>", "<string>", "<number>", "(<bool>)"},
	"optional": {
		"<path>.?<name>", "<path>.?<name>", "<optional>.<name>", "<optional>.?<name>", "<range>[?<position>]", "<optional>[<position>]",
		"<path>[?<any>]", "<map>[?<textual>]", "<optional>.optMap(@, {any})", "<optional>.optFlatMap(@, {optional})", "variables.optional",
		"<optional>.or(<optional>)", "conditions.?<name>",
	},
	"path": {
		"<root>.<name>", "<root>.<name>", "<root>.<name>", "<root>", "<path>.<name>", "<path>[<position>]", "<path>['a']", "<path>[<path>]",
		"<path>[<string>]", "<path>[<number>]", "<list>[0]", "<list>[0].<name>", "(<bool> ? <path> : <any>)", "<optional>.orValue(<any>)",
		"<optional>.orValue({})", "<optional>.value()", "<map>[<textual>]", "(<path> + <path>)", "cel.bind(@, <path>, {path})",
		"conditions.<name>.status", "variables.field",
	},
	"relation": {"==", "!=", "<", "<=", ">", ">="},
	"operator": {"+", "+", "-", "*", "/", "%"},
	"type":     {"int", "int", "double", "string", "bool", "list", "map"},
	"literal":  {"<text>", "<text>", "1", "0", "1.5", "true", "false"},
	"position": {"0", "1"},
	"word":     {"'a'", "'b'"},
	"name":     fieldNames,
}

// words are the symbols that cost no depth.
var words = []string{"relation", "operator", "type", "literal", "position", "word", "name"}

var symbol = regexp.MustCompile(`<[a-z]+>|\{[a-z]+\}|@|variables\.\w+`)

type writer struct {
	t         *rapid.T
	variables map[string]string // what to write for each, until it is defined
	bound     []string
	// earlier has the conditions of earlier rules, so that rules share loops and constants.
	earlier []string
}

func (w writer) expand(name string, depth int) string {
	switch name {
	case "text":
		return strconv.Quote(pick(w.t, texts))
	case "root":
		return pick(w.t, slices.Concat([]string{"status", "status", "spec", "object.status", "data"}, w.bound, w.bound))
	case "again":
		return "(" + pick(w.t, append([]string{"true"}, w.earlier...)) + ")"
	case "own":
		return w.bound[len(w.bound)-1]
	}
	production := grammar[name][0]
	if depth > 0 || slices.Contains(words, name) {
		production = pick(w.t, grammar[name])
	}
	loopVariable := pick(w.t, []string{"c", "d", "item", "spec", "tbl", "obj"})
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

// excuses are the refusals that the grammar cannot steer clear of.
var excuses = regexp.MustCompile(`invalid CEL|must give|needs Lua's string library|list that may be empty|` +
	`may be a whole double|double\(\) of a string`)

// draw expands a symbol until the check that add makes of it compiles. CEL's type
// checker refuses some, as where a loop variable is a string and is selected from.
func (w writer) draw(name string, add func(health.Expression) health.Check) health.Expression {
	for {
		e := health.Expression{Text: w.expand(name, 4)}
		_, err := Compile(withoutUnusedVariables(add(e), e))
		if err == nil {
			w.t.Log(e.Text)
			return e
		}
		require.Regexp(w.t, excuses, err.Error())
	}
}

// withoutUnusedVariables saves most of the time that a trial takes.
func withoutUnusedVariables(check health.Check, e health.Expression) health.Check {
	if !strings.Contains(e.Text, "variables.") {
		isOther := func(v health.Variable) bool { return v.Expression.Text != e.Text }
		check.Variables = slices.DeleteFunc(slices.Clone(check.Variables), isOther)
	}
	return check
}

const rulesPerCheck = 4

// Healthy comes often, since the rules before it are then read a second time.
var statuses = []health.Status{health.Healthy, health.Healthy, health.Degraded, health.Suspended, health.Missing}

// randomCheck returns a check and its Lua, and notes the functions that it uses.
func randomCheck(t *rapid.T, used map[string]bool) (health.Check, string) {
	w := writer{t: t, variables: map[string]string{
		"variables.field": "spec", "variables.list": "[spec]", "variables.flag": "true", "variables.text": "'a'",
		"variables.number": "1", "variables.optional": "spec.?a",
	}}
	check := health.Check{OpenLibs: uniform(t, 2) == 0, Flux: uniform(t, 8) == 0}
	last := health.Rule{Status: health.Healthy}
	with := func(variable *health.Variable, rules ...health.Rule) health.Check {
		trial := check
		trial.Rules = slices.Concat(rules, []health.Rule{last})
		if variable != nil {
			trial.Variables = append(slices.Clip(check.Variables), *variable)
		}
		return trial
	}

	for _, v := range [][2]string{{"field", "path"}, {"list", "list"}, {"optional", "optional"}, {"number", "number"}, {"flag", "bool"}, {"text", "string"}} {
		e := w.draw(v[1], func(e health.Expression) health.Check { return with(&health.Variable{Name: v[0], Expression: e}) })
		check.Variables = append(check.Variables, health.Variable{Name: v[0], Expression: e})
		delete(w.variables, "variables."+v[0])
	}
	for i := range rulesPerCheck {
		status := pick(t, statuses)
		rule := health.Rule{Status: status, Description: pick(t, texts), Message: pick(t, []string{"", fmt.Sprint(i, pick(t, texts))})}
		rule.MessageExpression = w.draw(pick(t, []string{"string", "string", "path"}), func(e health.Expression) health.Check {
			return with(nil, health.Rule{Status: status, MessageExpression: e})
		})
		if i < rulesPerCheck-1 {
			rule.When = w.draw("bool", func(e health.Expression) health.Check { return with(nil, health.Rule{Status: status, When: e}) })
			rule.MatchErrors = uniform(t, 8) == 0
			w.earlier = append(w.earlier, rule.When.Text)
		}
		check.Rules = append(check.Rules, rule)
	}

	source, err := Compile(check)
	require.NoError(t, err)
	noteFunctions(t, check, used)
	return check, source
}

func noteFunctions(t *rapid.T, check health.Check, used map[string]bool) {
	parsed, err := celrules.Parse(check)
	require.NoError(t, err)
	for _, rule := range parsed.Rules {
		for _, e := range []*celrules.Expression{rule.When, rule.Message} {
			if e != nil {
				ast.PreOrderVisit(e.Tree.Expr(), ast.NewExprVisitor(func(n ast.Expr) { used[n.AsCall().FunctionName()] = true }))
			}
		}
	}
}
