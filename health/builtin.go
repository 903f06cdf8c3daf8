package health

import (
	"embed"
	"io/fs"
)

//go:embed checks
var ruleFiles embed.FS

// Builtin returns the checks that every bundle holds by default.
func Builtin() []Check { return embedded("checks/*.yaml") }

// Optional returns the checks that a bundle holds only on request, in the order
// of their files' names. The Application check is the first.
func Optional() []Check { return embedded("checks/optional/*.yaml") }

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
