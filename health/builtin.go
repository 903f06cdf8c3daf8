package health

import (
	"embed"
	"io/fs"
	"slices"
	"sync"
)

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
