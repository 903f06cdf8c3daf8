// Package seeded makes property tests repeatable. A test file imports it for
// its effect; -rapid.seed and -rapid.checks still override it.
package seeded

import (
	"flag"

	_ "pgregory.net/rapid" // defines the flags
)

func init() {
	defaults := map[string]string{
		"rapid.seed":       "1",
		"rapid.checks":     "1000",
		"rapid.nofailfile": "true",
	}
	for name, value := range defaults {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
}
