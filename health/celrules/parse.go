// Package celrules parses a check's CEL, and says what it means.
//
// [Parse] is the first of the compiler's four passes, and lint reads its trees
// too. [Reference] runs the same rules in cel-go, which is the meaning that the
// compiled Lua must match.
//
// A rule file's meaning differs from plain CEL's so that a missing field never makes
// an object Healthy. Start at [Reading] for that.
package celrules

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/ext"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/suggest"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// The names that an expression can use besides the object's top-level fields.
const (
	WholeObject = "object"
	// Conditions maps each type in status.conditions to its first condition.
	Conditions = "conditions"
	// VariablePrefix comes before the name of each of a check's variables.
	VariablePrefix = "variables."
)

var topLevelFields = []string{"apiVersion", "kind", "metadata", "spec", "status", "data"}

// A Check is a [health.Check] whose expressions have been parsed.
type Check struct {
	Source    health.Check
	Variables []Variable
	Rules     []Rule
}

// A Variable is a named expression.
type Variable struct {
	Name string
	*Expression
}

// A Rule has a nil expression for each that is not set.
type Rule struct {
	Source        health.Rule
	When, Message *Expression
	Doubt         Doubt

	isFlux bool
}

// An Expression is CEL that has been parsed and type-checked.
type Expression struct {
	Source health.Expression
	// Err says why it is invalid, and Tree is then nil.
	Err  error
	Tree *ast.AST

	env     *cel.Env
	checked *cel.Ast
	isFlux  bool
	// variables has the check's valid ones, by their names with the prefix.
	variables map[string]*Expression

	// These are by the ID of a node, and are empty in Flux's format.
	origins  map[int64]origin
	operands map[int64]Operand
	stored   map[int64]bool
}

// variable returns the definition of the variable that a node names, or nil.
func (e *Expression) variable(node ast.Expr) *Expression {
	return e.variables[strings.TrimPrefix(node.AsIdent(), ".")]
}

var baseEnv = sync.OnceValues(func() (*cel.Env, error) {
	options := []cel.EnvOption{
		cel.OptionalTypes(),
		cel.EnableIdentifierEscapeSyntax(),
		cel.CrossTypeNumericComparisons(true),
		cel.EnableMacroCallTracking(),
		ext.Bindings(),
		ext.Strings(),
		cel.Variable(WholeObject, cel.DynType),
	}
	for _, name := range topLevelFields {
		options = append(options, cel.Variable(name, cel.DynType))
	}
	return cel.NewEnv(options...)
})

// ruleFileEnv is kept, since an environment is slow to check with at first.
var ruleFileEnv = sync.OnceValues(func() (*cel.Env, error) {
	env, err := baseEnv()
	if err != nil {
		return nil, err
	}
	// With its type, a condition that is mistaken for its status is refused.
	condition := cel.MapType(cel.StringType, cel.DynType)
	return env.Extend(append(mixedArithmetic(), cel.Variable(Conditions, cel.MapType(cel.StringType, condition)))...)
})

// Parse parses every expression of a check. A fault in one is in its Err, so that
// a caller can report them all.
func Parse(check health.Check) (*Check, error) {
	newEnv := ruleFileEnv
	if check.Flux {
		newEnv = baseEnv
	}
	env, err := newEnv()
	if err != nil {
		return nil, err
	}

	p := &parser{env: env, isFlux: check.Flux, defined: map[string]*Expression{}}
	parsed := &Check{Source: check}
	for _, v := range check.Variables {
		expression := p.parse(v.Expression, nil)
		parsed.Variables = append(parsed.Variables, Variable{Name: v.Name, Expression: expression})
		if err := p.declare(v.Name, expression); err != nil {
			return nil, err
		}
	}
	for _, rule := range check.Rules {
		r := Rule{Source: rule, isFlux: check.Flux}
		if rule.When.Text != "" {
			r.When = p.parse(rule.When, cel.BoolType)
		}
		if rule.MessageExpression.Text != "" {
			r.Message = p.parse(rule.MessageExpression, cel.StringType)
		}
		parsed.Rules = append(parsed.Rules, r)
	}
	if !check.Flux {
		findDoubts(parsed.Rules)
	}
	return parsed, nil
}

// A parser knows the variables that have been defined so far.
type parser struct {
	env       *cel.Env
	isFlux    bool
	variables []string
	defined   map[string]*Expression
}

// declare takes an invalid variable too, so that its uses are no further faults.
func (p *parser) declare(name string, e *Expression) (err error) {
	t := cel.DynType
	if e.Err == nil {
		t = e.checked.OutputType()
		p.defined[VariablePrefix+name] = e
	}
	p.variables = append(p.variables, name)
	p.env, err = p.env.Extend(cel.Variable(VariablePrefix+name, t))
	return err
}

// parse allows any type if want is nil.
func (p *parser) parse(source health.Expression, want *cel.Type) *Expression {
	e := &Expression{Source: source, env: p.env, isFlux: p.isFlux, variables: p.defined}
	if p.isFlux {
		e.env, e.Err = withAnyField(p.env, source.Text)
		if e.Err != nil {
			return e
		}
	}
	checked, issues := e.env.Compile(source.Text)
	if issues.Err() != nil {
		// Later issues in one expression mostly follow from the first.
		issue := issues.Errors()[0]
		offset := byteOffset(source.Text, issue.Location.Line(), issue.Location.Column())
		problem, fix := p.reword(issue.Message, source.Text[offset:])
		e.Err = e.FaultAt(offset, problem, p.withHint(fix, source.Text))
		return e
	}
	got := checked.OutputType()
	fits := want == nil || got.IsExactType(want) || got.IsExactType(cel.DynType)
	if !fits {
		e.Err = e.FaultAt(0, fmt.Sprintf("the expression gives %s, and must give %s", got, want), p.withHint("", source.Text))
		return e
	}
	e.checked = checked
	e.Tree = checked.NativeRep()
	if !p.isFlux {
		e.findOperands(want)
	}
	return e
}

// withAnyField declares each name in an expression that means nothing yet, since
// Flux puts all of an object's top-level fields in scope.
func withAnyField(env *cel.Env, text string) (*cel.Env, error) {
	parsed, issues := env.Parse(text)
	if issues.Err() != nil {
		return env, nil //nolint:nilerr // Compiling it reports the fault.
	}
	var fields []cel.EnvOption
	for _, ident := range ast.MatchDescendants(ast.NavigateAST(parsed.NativeRep()), ast.KindMatcher(ast.IdentKind)) {
		name := strings.TrimPrefix(ident.AsIdent(), ".")
		_, isType := env.CELTypeProvider().FindIdent(name)
		if !isType {
			fields = append(fields, cel.Variable(name, cel.DynType))
		}
	}
	return env.Extend(fields...)
}

var (
	undeclared = regexp.MustCompile(`^undeclared reference to '([^']*)'`)
	selected   = regexp.MustCompile(`^variables\.(\w+)`)
)

// loops are macros, which cel-go calls undeclared if they get other arguments.
var loops = []string{"exists", "all", "exists_one", "filter", "map"}

// reword says what would work in place of something that CEL does not know. Rest is
// the expression from the fault onwards. An issue from cel-go has no type or
// code, so this is the one place that reads its text.
func (p *parser) reword(message, rest string) (problem, fix string) {
	m := undeclared.FindStringSubmatch(message)
	variable := selected.FindStringSubmatch(rest)
	switch {
	case message == "invalid argument to has() macro":
		return "has() needs a field after a dot", "write has(object.status) for a top-level field, or a[?0].hasValue() for an index"
	case m == nil:
		return "invalid CEL: " + message, ""
	case variable != nil && len(p.variables) == 0:
		return fmt.Sprintf("unknown variable %q", variable[1]), "none is defined before this point"
	case variable != nil:
		return fmt.Sprintf("unknown variable %q", variable[1]), suggest.From(variable[1], p.variables)
	case strings.HasPrefix(rest, "(") && slices.Contains(loops, m[1]):
		return m[1] + "() takes one variable and an expression", "over a map the variable is the key, so read the value as in m[key]"
	case strings.HasPrefix(rest, "("):
		return m[1] + "() is not supported", SeeManual
	case m[1] == "True" || m[1] == "False":
		return fmt.Sprintf("unknown variable %q", m[1]),
			fmt.Sprintf("write '%s' for a condition's status, or %s for a bool", m[1], strings.ToLower(m[1]))
	}
	names := slices.Concat(topLevelFields, []string{Conditions, WholeObject, VariablePrefix + "NAME"})
	return fmt.Sprintf("unknown variable %q", m[1]), suggest.From(m[1], names)
}

// misusedConditions matches a use of conditions that goes on to no field of a
// condition, or that takes it for a list.
var misusedConditions = regexp.MustCompile(`(?:^|[^.\w])conditions\.\w+(?:$|[^.\w\[])`)

// withHint adds to a fix how conditions is used, if that may be what went wrong.
func (p *parser) withHint(fix, text string) string {
	if p.isFlux || !misusedConditions.MatchString(text) {
		return fix
	}
	if fix != "" {
		fix += "; "
	}
	return fix + "conditions is a map by type, so write conditions.Ready.status == 'True', " +
		"or conditions['In-Progress'].status for a type that is no plain name"
}

// SeeManual is the fix for a construct that has no plain replacement.
const SeeManual = "the manual lists what compiles"

// FaultAt returns an error about the byte at offset in the text. The fix may be empty.
func (e *Expression) FaultAt(offset int, problem, fix string) error {
	err := e.Source.ErrorAt(offset, problem)
	if fault, isInFile := errors.AsType[*yamlfile.Error](err); isInFile {
		return fault.Pos.Fault(problem, fix)
	}
	if fix == "" {
		return err
	}
	return fmt.Errorf("%w; %s", err, fix)
}

// Offset returns where a node of the tree is in the text, in bytes.
func (e *Expression) Offset(node ast.Expr) int {
	at := e.Tree.SourceInfo().GetStartLocation(node.ID())
	return byteOffset(e.Source.Text, at.Line(), at.Column())
}

// Macro returns the name of the macro, such as "filter", that a node came from.
func (e *Expression) Macro(node ast.Expr) string {
	call, ok := e.Tree.SourceInfo().GetMacroCall(node.ID())
	if !ok {
		return ""
	}
	return call.AsCall().FunctionName()
}

// byteOffset converts CEL's line, from 1, and column in characters, from 0.
func byteOffset(text string, line, column int) int {
	offset := 0
	for ; line > 1; line-- {
		offset += strings.IndexByte(text[offset:], '\n') + 1
	}
	for ; column > 0 && offset < len(text); column-- {
		_, size := utf8.DecodeRuneInString(text[offset:])
		offset += size
	}
	return offset
}

// Faults takes apart an error from parsing or compiling rules, which joins one
// error for each fault. It returns nil for nil.
func Faults(err error) []error {
	if err == nil {
		return nil
	}
	joined, isJoined := err.(interface{ Unwrap() []error })
	if !isJoined {
		return []error{err}
	}
	var faults []error
	for _, part := range joined.Unwrap() {
		faults = append(faults, Faults(part)...)
	}
	return faults
}

// Arguments returns a call's arguments, the receiver first.
func Arguments(call ast.Expr) []ast.Expr {
	c := call.AsCall()
	if c.IsMemberFunction() {
		return append([]ast.Expr{c.Target()}, c.Args()...)
	}
	return c.Args()
}

// Children returns the parts of a node that is no macro. Those of a map are its values.
func Children(node ast.Expr) []ast.Expr {
	switch node.Kind() {
	case ast.SelectKind:
		return []ast.Expr{node.AsSelect().Operand()}
	case ast.ListKind:
		return node.AsList().Elements()
	case ast.MapKind:
		var values []ast.Expr
		for _, entry := range node.AsMap().Entries() {
			values = append(values, entry.AsMapEntry().Value())
		}
		return values
	default:
		return Arguments(node)
	}
}

// IsBinding reports whether a macro only names a value, as cel.bind and optMap do
// by way of a loop that never runs.
func IsBinding(c ast.ComprehensionExpr) bool { return c.LoopCondition().AsLiteral() == types.False }
