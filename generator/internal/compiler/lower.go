package compiler

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/types"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/health/celrules"
)

// A lowerer lowers the expressions of one check, in one reading.
type lowerer struct {
	*compilation
	reading celrules.Reading
	// doubt is set for the reading Zeroed, which has a lowerer for each rule.
	doubt *celrules.Doubt
	// variables and nodes have what has been lowered.
	variables map[string]value
	nodes     map[ast.Expr]value
}

// A compilation is what the lowerers of one check share.
type compilation struct {
	check       *celrules.Check
	functions   map[string]row
	definitions map[string]celrules.Variable
	faults      []error
}

func (c *compilation) lowerer(reading celrules.Reading, doubt *celrules.Doubt) *lowerer {
	return &lowerer{compilation: c, reading: reading, doubt: doubt, variables: map[string]value{}, nodes: map[ast.Expr]value{}}
}

// lower is the second pass.
func lower(check *celrules.Check) (*script, error) {
	c := &compilation{check: check, functions: functions(), definitions: map[string]celrules.Variable{}}
	lowerers := map[celrules.Reading]*lowerer{
		celrules.Strict:  c.lowerer(celrules.Strict, nil),
		celrules.Lenient: c.lowerer(celrules.Lenient, nil),
	}
	for _, v := range check.Variables {
		// One that no rule uses is checked too.
		c.definitions[celrules.VariablePrefix+v.Name] = v
		lowerers[celrules.Strict].variable(celrules.VariablePrefix + v.Name)
	}

	s := &script{}
	var missing *node
	sinceHealthy := 0
	for i, r := range check.Rules {
		l := lowerers[r.Reading()]
		lowered := rule{description: r.Source.Description, status: r.Source.Status}
		if i < len(check.Rules)-1 {
			lowered.when = l.when(r)
		}
		lowered.message = l.message(r)
		if r.Source.Status == health.Healthy {
			missing, sinceHealthy = c.missingField(missing, check.Rules[sinceHealthy:i]), i
			s.rules = append(s.rules, holdBack(lowered, missing)...)
		}
		s.rules = append(s.rules, lowered)
	}
	return s, errors.Join(c.faults...)
}

// variable takes a name with its prefix.
func (l *lowerer) variable(name string) (value, bool) {
	definition, isDefined := l.definitions[name]
	if _, isLowered := l.variables[name]; isDefined && !isLowered {
		l.variables[name] = asVariable(l.expression(definition.Expression), definition.Name)
	}
	return l.variables[name], isDefined
}

// asVariable has the Lua call a value by the name that the user gave it.
func asVariable(v value, name string) value {
	v = v.settled()
	mark := func(n *node, name string) {
		if !n.isVariable && len(n.args) > 0 {
			n.name = name
			n.isVariable = true
		}
	}
	if v.kind == boolKind && v.yes != v.code {
		mark(v.yes, name)
		mark(v.no, "not"+strings.ToUpper(name[:1])+name[1:])
	} else {
		mark(v.code, name)
	}
	return v
}

func (l *lowerer) when(r celrules.Rule) *node {
	if r.When == nil {
		return boolean(true)
	}
	when := l.plain(r.When)
	if r.Source.MatchErrors {
		// Whatever is not certainly false is true or an error.
		return not(when.isFalse())
	}
	return when.isTrue()
}

func (l *lowerer) message(r celrules.Rule) *node {
	fallback := text(r.Source.Message)
	if r.Message == nil {
		return fallback
	}
	v := l.plain(r.Message)
	if v.kind == dynKind && v.narrow == nil {
		return or(strHelper.call(v.code), fallback)
	}
	v = v.as(stringKind)
	if v.filled || r.Source.Message == "" {
		return or(v.orFalse(), fallback)
	}
	return or(strHelper.call(v.orFalse()), fallback)
}

// expression goes on with an error in place of one that is invalid.
func (l *lowerer) expression(e *celrules.Expression) value {
	if e.Err != nil {
		l.fail(e.Err)
		return failure()
	}
	return place{lowerer: l, source: e}.anyValue(e.Tree.Expr())
}

// plain is expression where an optional would be of no use.
func (l *lowerer) plain(e *celrules.Expression) value {
	v := l.expression(e)
	if v.none != nil {
		return place{lowerer: l, source: e}.refuseOptional(e.Tree.Expr())
	}
	return v
}

func (c *compilation) fail(err error) {
	// Flux's expressions stand in several rules.
	isRepeat := slices.ContainsFunc(c.faults, func(fault error) bool { return fault.Error() == err.Error() })
	if !isRepeat {
		c.faults = append(c.faults, err)
	}
}

// A place is where in an expression a node is lowered.
type place struct {
	*lowerer
	source *celrules.Expression
	// bound has the names that the enclosing macros define.
	bound map[string]value
	// depth counts the enclosing loops.
	depth int
}

func (p place) bind(name string, v value) place {
	p.bound = maps.Collect(maps.All(p.bound))
	p.bound[name] = v
	return p
}

// refuse records that e cannot be compiled, and returns an error in its place. The fix
// may be empty.
func (p place) refuse(e ast.Expr, problem, fix string) value {
	p.fail(p.source.FaultAt(p.source.Offset(e), problem, fix))
	return failure()
}

func (p place) refuseOptional(e ast.Expr) value {
	return p.refuse(e, "this optional value is not supported here", "end it with .orValue(...) or .hasValue()")
}

// value lowers an expression that must not be an optional.
func (p place) value(e ast.Expr) value {
	v := p.anyValue(e)
	if v.none != nil {
		return p.refuseOptional(e)
	}
	return v
}

func (p place) anyValue(e ast.Expr) value {
	v := p.orZero(e, p.asWritten(e))
	if p.source.Stores(e) {
		v.hidden.wholeDouble, v.hidden.largeDouble = false, false
	}
	return v
}

// asWritten lowers a node once, though the other side of an operator may ask too.
func (p place) asWritten(e ast.Expr) value {
	if _, ok := p.nodes[e]; !ok {
		p.nodes[e] = p.byKind(e)
	}
	return p.nodes[e]
}

func (p place) byKind(e ast.Expr) value {
	switch e.Kind() {
	case ast.LiteralKind:
		return p.literal(e)
	case ast.IdentKind:
		return p.ident(e)
	case ast.SelectKind:
		return p.selection(e)
	case ast.ListKind:
		return p.list(e)
	case ast.MapKind:
		return p.mapLiteral(e)
	case ast.ComprehensionKind:
		return p.macro(e)
	case ast.CallKind:
		return p.call(e)
	default:
		return p.refuse(e, "this construct is not supported", celrules.SeeManual)
	}
}

// maxExactInt is the last int that no other shares a Lua number with.
const maxExactInt = 1 << 53

func (p place) literal(e ast.Expr) value {
	switch literal := e.AsLiteral().(type) {
	case types.Bool:
		v := constant(boolKind, boolean(bool(literal)))
		v.yes = boolean(bool(literal))
		v.no = boolean(!bool(literal))
		return v
	case types.String:
		return stringConstant(string(literal))
	case types.Int:
		if literal > maxExactInt || literal < -maxExactInt {
			return p.refuse(e, fmt.Sprintf("%d is not supported", int64(literal)), "Lua's numbers are exact only up to 2^53")
		}
		return constant(intKind, number(float64(literal)))
	case types.Double:
		f := float64(literal)
		if f == 0 && math.Signbit(f) {
			return p.refuse(e, "the double -0.0 is not supported", "write 0.0")
		}
		v := constant(doubleKind, number(f))
		v.hidden.wholeDouble = f == math.Trunc(f)
		v.hidden.largeDouble = v.hidden.wholeDouble && math.Abs(f) >= 1e6
		return v
	case types.Null:
		return p.refuse(e, "null is not supported, because Lua sees a null field as absent", "use has()")
	default:
		return p.refuse(e, "a "+literal.Type().TypeName()+" literal is not supported", "use an int, a double, a string or a bool")
	}
}

func stringConstant(s string) value {
	v := constant(stringKind, text(s))
	v.filled = s != ""
	return v
}

func (p place) ident(e ast.Expr) value {
	if v, ok := p.bound[e.AsIdent()]; ok {
		return v
	}
	// A leading dot reaches past the names that macros define.
	name := strings.TrimPrefix(e.AsIdent(), ".")
	if v, ok := p.variable(name); ok {
		return v
	}
	switch {
	case p.source.Tree.GetType(e.ID()).Kind() == types.TypeKind:
		return p.refuse(e, "the type name "+name+" is supported only as in type(x) == int", "")
	case name == celrules.WholeObject || (name == celrules.Conditions && !p.check.Source.Flux):
		return fieldAt(name)
	}
	return fieldAt(celrules.WholeObject, name)
}

// fieldAt takes what [celrules.Field.Keys] gives.
func fieldAt(keys ...string) value {
	v := constant(mapKind, global("obj"))
	if keys[0] == celrules.Conditions {
		v = constant(mapKind, conditionsHelper.ref())
	}
	for _, key := range keys[1:] {
		v = element(v, stringConstant(key))
	}
	return v
}

func (p place) list(e ast.Expr) value {
	if len(e.AsList().OptionalIndices()) > 0 {
		return p.refuse(e, "an optional item is not supported in a list", "use filter()")
	}
	if e.AsList().Size() == 0 {
		v := constant(listKind, emptyListHelper.ref())
		v.hidden.emptyList = true
		return v
	}
	return container(listKind, listOf, p.values(e.AsList().Elements()))
}

func (p place) mapLiteral(e ast.Expr) value {
	var keysAndValues []ast.Expr
	seen := map[types.String]bool{}
	for _, entry := range e.AsMap().Entries() {
		pair := entry.AsMapEntry()
		key, isString := pair.Key().AsLiteral().(types.String)
		switch {
		case !isString || pair.IsOptional():
			return p.refuse(pair.Key(), "this key is not supported", "write a map's keys as plain strings")
		case seen[key]:
			return p.refuse(pair.Key(), fmt.Sprintf("the key %q is in this map twice", string(key)), "")
		}
		seen[key] = true
		keysAndValues = append(keysAndValues, pair.Key(), pair.Value())
	}
	return container(mapKind, mapOf, p.values(keysAndValues))
}

func (p place) values(expressions []ast.Expr) []value {
	values := make([]value, len(expressions))
	for i, e := range expressions {
		values[i] = p.value(e)
	}
	return values
}

// container is a list or map, which is an error if any of its parts is.
func container(k kind, build func(...*node) *node, parts []value) value {
	v := typed(k, build(codesOf(parts)...), allOK(parts))
	for _, part := range parts {
		v.hidden = v.hidden.or(part.hidden.ofContainer())
	}
	return v
}

func codesOf(values []value) []*node {
	codes := make([]*node, len(values))
	for i, v := range values {
		codes[i] = v.code
	}
	return codes
}

func allOK(values []value) *node {
	oks := make([]*node, len(values))
	for i, v := range values {
		oks[i] = v.ok
	}
	return and(oks...)
}
