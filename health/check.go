package health

import (
	"embed"
	"fmt"
	"io/fs"
	"slices"
	"sync"

	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// A Check decides the health of one kind.
type Check struct {
	GroupKind GroupKind
	// Variables are named expressions. Each can use those before it, as
	// variables.NAME, and the rules can use them all.
	Variables []Variable
	// Rules are tried in order. The last has no condition.
	Rules []Rule
	// IgnoreDifferences lists JSON pointers that Argo CD should leave out when
	// it compares an object of this kind with Git.
	IgnoreDifferences []string
	// OpenLibs allows the functions that need Lua's string library, and has Argo CD
	// run the script with useOpenLibs.
	OpenLibs bool
	// Flux gives the expressions Flux's scope: they can name any top-level field
	// of the object, and "conditions" is one like any other.
	Flux bool
	// Shipped is set for the checks of [Builtin] and [Optional].
	Shipped bool
}

// A Variable is a named expression.
type Variable struct {
	Name       string
	Expression Expression
}

// A Rule gives a status when its condition is true. A condition that CEL ends
// with an error, as on a missing field, does not match. But if it would be true with
// its missing fields read as zero values, no later rule answers Healthy: the object
// is then Progressing.
type Rule struct {
	// Description becomes a comment in the Lua.
	Description string
	When        Expression
	// MatchErrors makes the rule match if When ends with an error, too.
	MatchErrors bool
	Status      Status
	// Message is used when MessageExpression is unset, fails or is empty.
	Message           string
	MessageExpression Expression

	// File and Line say where the rule is written, if it came from [Parse].
	File string
	Line int
	// FluxField is "inProgress", "failed" or "current" for a rule that tests that
	// expression of Flux's.
	FluxField string
}

// at returns the rule as written at a node.
func (r Rule) at(n *yamlfile.Node) Rule {
	pos := n.Pos()
	r.File, r.Line = pos.File, pos.Line
	return r
}

// An Expression is CEL source text.
type Expression struct {
	Text string

	node *yamlfile.Node // where it is written, if in a file
}

// ErrorAt returns an error about the byte at offset in the text. It names the
// file, line and column if the expression came from [Parse].
func (e Expression) ErrorAt(offset int, message string) error {
	if e.node == nil {
		return fmt.Errorf("column %d of %q: %s", offset+1, e.Text, message)
	}
	return e.node.PosAt(offset).Errorf("%s", message)
}

//go:embed checks
var ruleFiles embed.FS

var (
	builtin  = sync.OnceValue(func() []Check { return embedded("checks/*.yaml") })
	optional = sync.OnceValue(func() []Check { return embedded("checks/optional/*.yaml") })
)

// Builtin returns the checks that every bundle holds by default.
func Builtin() []Check { return slices.Clone(builtin()) }

// Optional returns the checks that a bundle holds only on request, in the order
// of their files' names. The Application check is the first.
func Optional() []Check { return slices.Clone(optional()) }

// IsBuiltin reports whether one of the [Builtin] checks is for a kind.
func IsBuiltin(gk GroupKind) bool { return slices.ContainsFunc(builtin(), gk.has) }

// IsOptional reports whether one of the [Optional] checks is for a kind.
func IsOptional(gk GroupKind) bool { return slices.ContainsFunc(optional(), gk.has) }

func (gk GroupKind) has(c Check) bool { return c.GroupKind == gk }

// embedded panics on a bad rule file, which no build that passed its tests has.
func embedded(pattern string) []Check {
	var checks []Check
	for _, name := range must(fs.Glob(ruleFiles, pattern)) {
		content := must(ruleFiles.ReadFile(name))
		// The longer name cannot be taken for a file of the user's.
		for _, check := range must(Parse("hookhealth/health/"+name, content)) {
			check.Shipped = true
			checks = append(checks, check)
		}
	}
	return checks
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
