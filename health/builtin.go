package health

import (
	"embed"
	"io/fs"
)

//go:embed checks
var ruleFiles embed.FS

// Builtin returns the checks that every bundle holds by default.
func Builtin() []Check { return embedded("checks/*.yaml") }

// Optional returns the checks that a bundle holds only on request.
func Optional() []Check { return embedded("checks/optional/*.yaml") }

// embedded panics on a bad rule file, which no build that passed its tests has.
func embedded(pattern string) []Check {
	var checks []Check
	for _, name := range must(fs.Glob(ruleFiles, pattern)) {
		checks = append(checks, must(Parse(name, must(ruleFiles.ReadFile(name))))...)
	}
	return checks
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
