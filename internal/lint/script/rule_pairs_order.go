package script

import (
	"slices"
	"strings"

	"github.com/yuin/gopher-lua/ast"

	"github.com/hookhealth/hookhealth/internal/kube/fieldpath"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
	"github.com/hookhealth/hookhealth/lua"
	"github.com/hookhealth/hookhealth/lua/luaast"
)

const pairsOrder = "pairs-order"

var pairsOrderRule = rule.Rule[*program]{
	ID:       pairsOrder,
	Severity: finding.Warning,
	Check:    checkPairsOrder,
	Doc:      "A script's status or message depends on the order of `pairs` over one of the object's maps, which is random in Argo CD.",
}

func checkPairsOrder(p *program) []rule.Problem {
	probe := newProbe(p)
	var problems []rule.Problem
	for _, loop := range probe.loops {
		// This is a list, for which pairs keeps the order.
		if strings.HasSuffix(strings.ToLower(loop.field()), "conditions") {
			continue
		}
		field := strings.Join(loop.path, ".")
		part := probe.changedByOrder(loop)
		if part == "" && probe.isSpent() {
			problems = append(problems, probe.unfinished(pairsOrder, "results that depend on the order of "+field))
		}
		if part == "" {
			continue
		}
		problem := rule.Problem{
			At: p.atLine(loop.Line()),
			Message: p.sayf("pairs gives the keys of %s in random order, so with two of them the %s can change "+
				"while the object does not", field, part),
			Fix: "put the keys in a list, sort it with table.sort, and loop over that with ipairs",
		}
		if !loop.isOverAMap() {
			problem.Severity = finding.Note
			problem.Message = p.sayf("if %s is a map, pairs gives its keys in random order, and the %s can change "+
				"while the object does not", field, part)
			problem.Fix = "if it is a list, write ipairs; otherwise " + problem.Fix
		}
		problems = append(problems, problem)
	}
	return problems
}

var (
	knownMaps  = strings.Fields("labels annotations data matchLabels")
	indexNames = strings.Fields("i j n idx index pos position")
)

func (l mapLoop) field() string { return l.path[len(l.path)-1] }

// isOverAMap goes by names, since the object's schema is not known. A loop over a list
// has no use for its keys, but to count or to find the item.
func (l mapLoop) isOverAMap() bool {
	key := l.Names[0]
	uses := 0
	luaast.Walk(l.Stmts, luaast.Visitor{Expr: func(expr ast.Expr) ast.Expr {
		if slices.Equal(luaast.Path(expr), []string{key}) {
			uses++
		}
		lookup, ok := expr.(*ast.AttrGetExpr)
		if ok && slices.Equal(luaast.Path(lookup.Key), []string{key}) {
			uses--
		}
		return expr
	}})
	return slices.Contains(knownMaps, l.field()) || (uses > 0 && !slices.Contains(indexNames, key))
}

// changedByOrder returns "status" or "message" if the two orders of some map with two
// keys change that, and otherwise "".
func (p *probe) changedByOrder(loop mapLoop) string {
	firsts, seconds := p.itemsFor(loop, "a"), p.itemsFor(loop, "b")
	part := ""
	for _, background := range p.backgrounds() {
		for i, first := range firsts {
			for _, second := range seconds[i:] {
				if p.isSpent() {
					return part
				}
				fields := map[string]any{"a": first, "b": second}
				inOrder := func(keys ...string) run {
					return p.run(fieldpath.With(background, loop.path, lua.OrderedMap{Fields: fields, Keys: keys}))
				}
				one, other := inOrder("a", "b"), inOrder("b", "a")
				switch {
				case one.failure != nil || other.failure != nil || one.result == other.result:
				case inOrder("a", "b").result != one.result: // It holds the time, and changes in any order.
				case one.result.Status != other.result.Status:
					return "status"
				default:
					part = "message"
				}
			}
		}
	}
	return part
}

// itemsFor makes up values for a loop's map: plain ones of each type, and one for each
// constant that the loop compares an item with.
func (p *probe) itemsFor(loop mapLoop, text string) []any {
	if len(loop.Names) < 2 {
		return []any{text}
	}
	names := loop.Names[1:2]
	if p.fieldsOf(names...) == nil && p.comparisonsOf(names...) == nil {
		// The loop may hand each item to a function.
		names = p.params
	}
	fields := p.fieldsOf(names...)
	filledWith := func(value any) any {
		if len(fields) == 0 {
			return value
		}
		item := map[string]any{}
		for _, path := range fields {
			fill(item, path, value)
		}
		return item
	}

	items := []any{filledWith(text), filledWith(0), filledWith(1), filledWith(false)}
	for _, c := range p.comparisonsOf(names...) {
		if len(c.path) == 0 {
			items = append(items, c.value)
		} else {
			item, _ := filledWith(text).(map[string]any)
			items = append(items, fieldpath.With(item, c.path, c.value))
		}
	}
	return items
}
