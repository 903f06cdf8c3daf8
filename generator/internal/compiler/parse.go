package compiler

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"

	"github.com/hookhealth/hookhealth/health"
	"github.com/hookhealth/hookhealth/internal/suggest"
)

const (
	wholeObject    = "object"
	variablePrefix = "variables."

	// maxSteps stops expressions whose Lua doubles at each level of nesting.
	maxSteps = 50_000

	subset = "rules can use has, in, exists, all, filter, size, startsWith, string, orValue, hasValue, comparisons, !, &&, ||, ?: and + on strings"
)

var topLevelFields = []string{"apiVersion", "kind", "metadata", "spec", "status", "data"}

var baseEnv = sync.OnceValues(func() (*cel.Env, error) {
	options := []cel.EnvOption{
		cel.OptionalTypes(), cel.EnableIdentifierEscapeSyntax(), cel.CrossTypeNumericComparisons(true),
		cel.EnableMacroCallTracking(), cel.Variable(wholeObject, cel.DynType),
	}
	for _, name := range topLevelFields {
		options = append(options, cel.Variable(name, cel.DynType))
	}
	return cel.NewEnv(options...)
})

// A translator translates one expression, at one place in the Lua.
type translator struct {
	*compiler
	source health.Expression
	tree   *ast.AST
	name   string // of the variable that the expression defines
	block  *block
	bound  map[string]value // by the enclosing comprehensions
}

// parse type-checks an expression. A nil want allows any type.
func (c *compiler) parse(source health.Expression, want *cel.Type) (translator, error) {
	t := translator{compiler: c, source: source, block: c.top}
	checked, issues := c.env.Compile(source.Text)
	if issues.Err() != nil {
		issue := issues.Errors()[0]
		offset := byteOffset(source.Text, issue.Location.Line(), issue.Location.Column())
		return t, source.ErrorAt(offset, c.reword(issue.Message, source.Text[offset:]))
	}
	if got := checked.OutputType(); want != nil && !got.IsExactType(want) && !got.IsExactType(cel.DynType) {
		return t, source.ErrorAt(0, fmt.Sprintf("the expression gives %s, and must give %s", got, want))
	}
	t.tree = checked.NativeRep()
	return t, nil
}

var (
	undeclared = regexp.MustCompile(`^undeclared reference to '([^']*)'`)
	selected   = regexp.MustCompile(`^variables\.(\w+)`)
)

// reword says what would work in place of a name that CEL does not know.
func (c *compiler) reword(message, rest string) string {
	m := undeclared.FindStringSubmatch(message)
	switch variable := selected.FindStringSubmatch(rest); {
	case m == nil:
		return "invalid CEL: " + message
	case variable != nil && len(c.variables) == 0:
		return fmt.Sprintf("unknown variable %q; none is defined before this point", variable[1])
	case variable != nil:
		return fmt.Sprintf("unknown variable %q; %s", variable[1], suggest.From(variable[1], slices.Sorted(maps.Keys(c.variables))))
	case strings.HasPrefix(rest, "("):
		return fmt.Sprintf("%s() is not supported; %s", m[1], subset)
	}
	names := slices.Concat(topLevelFields, []string{wholeObject, variablePrefix + "NAME"})
	return fmt.Sprintf("unknown variable %q; %s", m[1], suggest.From(m[1], names))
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

func (t translator) root() ast.Expr { return t.tree.Expr() }

func (t translator) hasType(e ast.Expr, want *cel.Type) bool {
	return t.tree.GetType(e.ID()).TypeName() == want.TypeName()
}

// refuse records that e cannot be compiled, and returns a placeholder.
func (t translator) refuse(e ast.Expr, format string, args ...any) value {
	if t.err == nil {
		at := t.tree.SourceInfo().GetStartLocation(e.ID())
		t.err = t.source.ErrorAt(byteOffset(t.source.Text, at.Line(), at.Column()), fmt.Sprintf(format, args...))
	}
	return dynamic(atom("nil"), "")
}

func (t translator) stopped(e ast.Expr) bool {
	if t.steps++; t.steps > maxSteps {
		t.refuse(e, "the check is too large to compile; move nested conditions into variables")
	}
	return t.err != nil
}
